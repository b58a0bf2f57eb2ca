package shell

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		`cd ~/a && A=1 env -iC b timeout -k1 5 make "$X" $'\e' 2>&1 | tail # c`,
		"cat <<E |& sh -ec 'eval \"a $(b)\"' &\n`c` ${d:-e}\nE",
		`f() { pushd a; }; for i in {1..2}; do time f; done; case a in b) popd;; esac; export A=(1) B[1]=2`,
		`() { noglob ls *(.) ${(f)"$(a)"} =(b) ${c[(r)d]:h} } &!`,
		`if [[ a =~ b ]]; then ((c++)); let d=1; else coproc e { f; }; fi`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, err := Split(text)
		if err != nil {
			return
		}
		for _, c := range line.Commands {
			if len(c.Argv) == 0 || len(c.Dynamic) != len(c.Argv) || c.Stage >= c.Stages || !c.DirKnown && c.Dir != "" {
				t.Fatalf("inconsistent command %+v", c)
			}
		}
	})
}

func FuzzQuote(f *testing.F) {
	f.Add("make", "it's", "$(a) *")
	f.Add("A=1", "", "\\\n")
	f.Add("let", "a", "b")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		// The parser takes only UTF-8, and drops NUL and the CR of CRLF.
		if all := a + " " + b + " " + c; !utf8.ValidString(all) || strings.ContainsAny(all, "\x00\r") {
			return
		}
		argv := []string{a, b, c}
		if _, script := Script(argv); script || a == "eval" || b == "eval" {
			return
		}
		line, err := Split(Quote(argv...))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, w := range line.Commands[0].Wrappers {
			got = append(got, w.Argv...)
		}
		if got = append(got, line.Commands[0].Argv...); !slices.Equal(got, argv) {
			t.Fatalf("%q came back as %q", argv, got)
		}
	})
}
