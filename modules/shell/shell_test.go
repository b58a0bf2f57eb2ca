package shell

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustSplit(t *testing.T, line string) *Line {
	t.Helper()
	split, err := Split(line)
	if err != nil {
		t.Fatalf("Split(%q): %v", line, err)
	}
	return split
}

// check compares one aspect of each line's commands, joined by "; ", with what the table wants.
func check(t *testing.T, aspect func(Command) string, table [][2]string) {
	t.Helper()
	for _, row := range table {
		var got []string
		for _, c := range mustSplit(t, row[0]).Commands {
			if text := aspect(c); text != "" {
				got = append(got, text)
			}
		}
		if text := strings.Join(got, "; "); text != row[1] {
			t.Errorf("%s\n got: %s\nwant: %s", row[0], text, row[1])
		}
	}
}

func argv(c Command) string { return strings.Join(c.Argv, ",") }

func TestCommands(t *testing.T) {
	check(t, argv, [][2]string{
		{"", ""},
		{"X=1; >f", ""},
		{"git diff && swift build || echo no; ls", "git,diff; swift,build; echo,no; ls"},
		{"go test \\\n  ./...\nls\r\n", "go,test,./...; ls"},
		{`a 'b c' "d \"e\" \x" f\ g '' \make`, `a,b c,d "e" \x,f g,,make`},
		{`a $'b\tc\'\x41\u00e9\e\q\"'`, "a,b\tc'Aé\x1b\\q\""},
		{`"$SDK"/swift "${A:-x y}"`, "$SDK/swift,${A:-x y}"},
		{`git commit -m "fix; go test && make"`, "git,commit,-m,fix; go test && make"},
		{`echo '$(make)' "\$(make)"`, "echo,$(make),$(make)"},
		{"cat <<EOF\nmake\nEOF\nls", "cat; ls"},
		{"bash <<'EOF'\n$(make)\nEOF", "bash"},
		{"cat <<EOF\n$(make)\nEOF", "make; cat"},
		{"if a; then b; elif c; then d; else e; fi", "a; b; c; d; e"},
		{"while a; do b; done; until c; do d; done", "a; b; c; d"},
		{"for x in $(a); do b; done; for ((i=$(c);;)); do d; done", "a; b; c; d"},
		{"case $(a) in $(b)) c;; *) d;; esac", "a; b; c; d"},
		{"! a; [[ -n $(b) ]]; (( $(c) )); x=($(d))", "a; b; c; d"},
		{`export A=1 B "C=2" D+=3 E=(x) -p`, "export,A=1,B,C=2,D+=3,E=(x),-p"},
		{"time; time a", "a"},
	})
}

func TestZsh(t *testing.T) {
	check(t, argv, [][2]string{
		{"ls **/*.swift(.) && make", "ls,**/*.swift(.); make"},
		{"make ${(s: :)flags} ${file:h} ${=x}", "make,${(s: :)flags},${file:h},${=x}"},
		{"diff =(a) =(b)", "a; b; diff,=(a),=(b)"},
		{"() { make }", "make"},
		{"{ make }", "make"},
		{"make &!", "make"},
		{"repeat 3 swift test", "swift,test"},
		{"noglob nocorrect make a*", "make,a*"},
		{"make | tail; echo $pipestatus[1]", "make; tail; echo,$pipestatus[1]"},
	})
}

func TestDynamic(t *testing.T) {
	check(t, func(c Command) string {
		var words []string
		for i, dynamic := range c.Dynamic {
			if dynamic {
				words = append(words, c.Argv[i])
			}
		}
		return strings.Join(words, ",")
	}, [][2]string{
		{`timeout $T "$SWIFT" a$b $((1)) *.go x? [ab] {a,b} {1..3} @(a)`, "$SWIFT,a$b,$((1)),*.go,x?,[ab],{a,b},{1..3},@(a)"},
		{`[ '$a' "*" \* \$a {} ~/x "{a,b}" ]`, ""},
	})
}

func TestInterpreters(t *testing.T) {
	check(t, func(c Command) string { return strings.Join(append(slices.Clone(c.Via), c.Argv[0]), ">") }, [][2]string{
		{`eval 'a; b' c`, "eval; eval>a; eval>b"},
		{`command eval -- a`, "eval; eval>a"},
		{`/bin/zsh -lc 'a && sh -c "eval b"'`, "/bin/zsh; zsh>a; zsh>sh; zsh>sh>eval; zsh>sh>eval>b"},
		{`timeout 5 bash -euo pipefail -c a name b`, "bash; bash>a"},
		{`bash --login -O extglob +o posix -c -e -- a`, "bash; bash>a"},
		{`bash --rcfile f -c "cd $X && a"`, "bash; bash>cd; bash>a"},
		{`eval "$(a)"`, "a; eval; eval>$(a)"},
		{`eval '$(a)'`, "eval; eval>a; eval>$(a)"},
		{`bash test.sh -c a; bash -c; bash -nc a; bash --version -c a`, "bash; bash; bash; bash"},
		{`python -c a; ssh host a; env eval a`, "python; ssh; eval"},
	})
}

func TestDir(t *testing.T) {
	check(t, func(c Command) string {
		switch {
		case c.Argv[0] != "m":
			return ""
		case !c.DirKnown:
			return "?" + c.Dir
		}
		return "[" + c.Dir + "]"
	}, [][2]string{
		{"m; cd a && m; cd 'b c'/ && m; cd ../.. && m; cd ..; m", "[]; [a]; [a/b c]; []; [..]"},
		{"cd a; cd -P -- /x/./y; m; cd -; m", "[/x/y]; [a]"},
		{`cd; m; cd ~/a; m; cd ../..; m; cd "$HOME/b"; m; cd ${HOME}; m`, "[~]; [~/a]; [~/..]; [~/b]; [~]"},
		{`cd '~'; m; cd a; m`, "[./~]; [./~/a]"},
		{`cd ~bob; m; cd /; cd $HOME/$X; m; cd /; cd ${HOME}x; m`, "?; ?; ?"},
		{`cd "$X"; m; cd a; m; cd /a; m; cd b*; m`, "?; ?; [/a]; ?"},
		{"cd -; m", "?"},
		{"pushd a; m; pushd /b; m; popd; m; popd; m; popd; m", "[a]; [/b]; [a]; []; ?"},
		{"pushd a; pushd +1; m; popd; m", "?; ?"},
		{"(cd a; m); m; { cd b; }; m", "[a]; []; [b]"},
		{"cd a | m; cd b & m; x=$(cd c; m); m", "[]; []; [c]; []"},
		{"cd a; bash -c 'm; cd b; m'; m; eval cd c; m", "[a]; [a/b]; [a]; [a/c]"},
		{"builtin cd a; command cd b; time cd c; sudo cd d; m", "[a/b/c]"},
		{"cd a; env -C b m; env --chdir=/c m; sudo -D$X m; env -Cd sh -c m; m", "[a/b]; [/c]; ?; [a/d]; [a]"},
		{"cd a || exit; m; x || cd b; m", "[a]; ?"},
		{"if cd a; then m; fi; m", "[a]; [a]"},
		{"if x; then cd a; m; else m; fi; m", "[a]; []; ?"},
		{"case x in a) cd a; m;; b) m;; esac; m", "[a]; []; ?"},
		{"for i in 1 2; do cd a; m; cd ..; done; m", "[a]; []"},
		{"while x; do m; cd /a; m; done; m", "?; [/a]; ?"},
		{"f() { m; }; f; m; g() { cd a; }; m; g; m", "?; []; []; ?"},
	})
}

func TestRedirects(t *testing.T) {
	check(t, func(c Command) string {
		text := c.Argv[0]
		for _, r := range c.Redirects {
			text += " "
			if r.Inherited {
				text += "^"
			}
			text += fmt.Sprint(r.Fd, r.Op, r.Target)
			if r.Body != "" {
				text += fmt.Sprintf("%q", r.Body)
			}
		}
		return text
	}, [][2]string{
		{`a >"x y" 2>&1 <in 3>>$f &>all {fd}>z <<<hi`, "a 1>x y 2>&1 0<in 3>>$f 1&>all -1>z 0<<<hi"},
		{"a <<E\nb $c\nE", `a 0<<E"b $c\n"`},
		{"a >f |& b | c 2>g", "a 1>f 2>&1; b; c 2>g"},
		{"({ a >x; b; } 2>y) <z; c", "a ^0<z ^2>y 1>x; b ^0<z ^2>y; c"},
		{"{ a; } |& b", "a ^2>&1; b"},
		{"for i in 1; do a; done >f", "a ^1>f"},
		{"sh -c 'a 2>&1' >f", "sh 1>f; a ^1>f 2>&1"},
		{"{ a $(b); } >f", "b; a ^1>f"},
		{"exec >f", "exec 1>f"},
		{"time a >f", "a 1>f"},
	})
}

func TestPipelines(t *testing.T) {
	check(t, func(c Command) string {
		return fmt.Sprintf("%s %d:%d/%d", c.Argv[0], c.Pipeline, c.Stage, c.Stages)
	}, [][2]string{
		{"a; b", "a 1:0/1; b 2:0/1"},
		{"a | b |& c && d | e", "a 1:0/3; b 1:1/3; c 1:2/3; d 2:0/2; e 2:1/2"},
		{"{ a; b; } | c", "a 1:0/2; b 1:0/2; c 1:1/2"},
		{"(a | b) | c", "a 2:0/2; b 2:1/2; c 1:1/2"},
		{"a $(b) | c", "b 2:0/1; a 1:0/2; c 1:1/2"},
		{"sh -c a | b", "sh 1:0/2; a 1:0/2; b 1:1/2"},
	})
}

func TestContext(t *testing.T) {
	check(t, func(c Command) string {
		text := c.Argv[0]
		if c.Background {
			text += "&"
		}
		if c.Substituted {
			text += "$"
		}
		if c.Function != "" {
			text += "@" + c.Function
		}
		return text
	}, [][2]string{
		{"a && b | c & d", "a&; b&; c&; d"},
		{"coproc { a; }", "a&"},
		{"a &|", "a&"},
		{"sh -c a &", "sh&; a&"},
		{"X=$(a) b `c` <(d) > >(e)", "e$; a$; c$; d$; b"},
		{`a "${x:-$(sh -c b)}" &`, "sh&$; b&$; a&"},
		{"f() { a $(b); }; function g { c; }; f", "b$@f; a@f; c@g; f"},
	})
}

func TestCommentsAndFunctions(t *testing.T) {
	line := mustSplit(t, "# one\nf() { a 'b # c' d#e; } # two\ncat <<E |\n# body\nE\nsh -c 'g() { :; } #three'")
	if want := []string{" one", " two", "three"}; !slices.Equal(line.Comments, want) {
		t.Errorf("Comments = %q, want %q", line.Comments, want)
	}
	if want := []string{"f", "g"}; !slices.Equal(line.Functions, want) {
		t.Errorf("Functions = %q, want %q", line.Functions, want)
	}
	for _, text := range []string{
		"a # c", "# c", "a | b # c", "a && # c\nb", "(a) # c", "(\na # c\n)", "(a\n# c\n)", "a & # c", "time a # c", "x=$(a # c\n)",
		"if a; then b # c\nfi", "if a; then b\n# c\nelse d; fi", "if a\n# c\nthen b; fi", "for i in 1; do # c\na; done",
		"case x in # c\nx) a;; esac", "case x in x) a;; # c\nesac", "cat <<E # c\nE", "a ${(f)b} # c", "f() # c\n{ a; }",
		"a && time b | d # c", "cat <<E && a # c\nE", "cat <<E\nE\na # c", "if a; then b; fi >f # c", "a \\\n b # c\n\n", "a;# c",
		"for i in 1 # c\ndo a; done", "while a # c\ndo b; done", "time (a) # c", "a 2>&1 | # c\nb", "export A=1 # c", "a # c\r\n",
	} {
		if got := mustSplit(t, text).Comments; !reflect.DeepEqual(got, []string{" c"}) {
			t.Errorf("%q: Comments = %q", text, got)
		}
	}
}

func TestBare(t *testing.T) {
	bare := mustSplit(t, "A=1 B=2; C=3 make; cd a && >f").Bare
	if len(bare) != 2 || !slices.Equal(bare[0].Env, []string{"A=1", "B=2"}) || bare[1].Dir != "a" || bare[1].Redirects[0].Target != "f" {
		t.Errorf("Bare = %+v", bare)
	}
}

func TestUnreadable(t *testing.T) {
	for _, line := range []string{"make 'a", "make &&", "(make", "if a; then", "make; sh -c 'a )'", "eval '\"'"} {
		if split, err := Split(line); err == nil || errors.Is(err, ErrTooComplex) {
			t.Errorf("Split(%q) = %v, %v; want a syntax error", line, split, err)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, shut string, n int) string { return strings.Repeat(open, n) + "a" + strings.Repeat(shut, n) }
	for name, line := range map[string]string{
		"length":        strings.Repeat("a", maxBytes+1),
		"unclosed":      strings.Repeat("(", maxBytes),
		"subshells":     nest("( ", " )", 200),
		"substitutions": nest("$(", ")", 100_000),
		"expansions":    nest("${a:-", "}", 100_000),
		"eval":          nest("eval ", "", 1000),
		"redirections":  nest("", " >a", 1000),
	} {
		if _, err := Split(line); !errors.Is(err, ErrTooComplex) {
			t.Errorf("%s: error is %v, want ErrTooComplex", name, err)
		}
	}
	for line, want := range map[string]int{
		nest("a && ", "", 10_000):                           10_001,
		nest("a | ", "", 10_000):                            10_001,
		nest("cd a;", "", 10_000):                           10_001,
		nest("env ", "", 10_000):                            1,
		"cat <<E\n" + strings.Repeat("((\n", 100_000) + "E": 1,
	} {
		if got := len(mustSplit(t, line).Commands); got != want {
			t.Errorf("%.20q: %d commands, want %d", line, got, want)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	for name, line := range map[string]string{
		"plain":   "go test ./...",
		"usual":   `cd app && timeout 600 xcrun --sdk iphoneos xcodebuild -scheme "My App" test 2>&1 | tail -30 # tests`,
		"heredoc": "cat >a.go <<'EOF'\n" + strings.Repeat("\tfmt.Println(\"go test\", f(x))\n", 1700) + "EOF\ngo build",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				if _, err := Split(line); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
