package differential

import (
	"strings"
	"testing"
)

func TestPlainBuilds(t *testing.T) {
	expect{captured: 1}.run(t,
		`make`, `swift build`, `go test ./...`, `npm test`, `pytest`, `./gradlew test`,
		`  make  `, "make\n", "\tmake\tall", `make;`, `make # a comment`, "make \\\n  all",
		`STATUS=3 make`, `STATUS=126 make`, `STATUS=127 make`, `STATUS=255 make`,
		`FAKE=binary make`, `FAKE=reopen make`,
	)
	expect{captured: 1, shown: digested}.run(t,
		`xcodebuild test`, `cargo build`, `xcodebuild -scheme 'My App' -destination 'platform=iOS Simulator,name=iPhone 16' build`,
		`echo before && cargo build && cat notes.txt`, `cat notes.txt; xcodebuild test; echo "status $?"`,
		`seq 1 3000; xcodebuild test; seq 3001 6000`,
	)
}

func TestSpellingsOfTheFirstWord(t *testing.T) {
	expect{captured: 1}.run(t, `\make`, `"make" all`, `'swift' build`, `../bin/make`)
	expect{captured: 1}.run(t, `~/bin/make`, `"$HOME/bin/swift" build`, `link/../gradlew test`, `T=make; $T`)
	expect{}.run(t, `ma""ke`, `$(echo make)`, `{make,all}`, `./grad*w test`, `set -- swift build; "$@"`)
}

func TestArguments(t *testing.T) {
	expect{captured: 1}.run(t,
		`make '' ' ' 'a b' "c'd" 'e"f' '$g' '*' '\' -- -x`, `make $'a\nb' $'\t' $'\xff'`, `make ünïcödé 日本語`,
		`make *.txt`, `make {a,b}{1,2}`, `make "$(echo a b)" $(echo c d)`, `A='x y'; make "$A" $A "${A% *}"`,
		`make -- -x`, `make CFLAGS='-O2 -g' all`, `make $(seq 1 5000)`, `make '# no-trim'`, `make a#b`,
		`set -- p q; make; echo "$# $1"`, `make ~ ~/x`,
	)
}

func TestEnvironment(t *testing.T) {
	expect{captured: 1}.run(t,
		`A=1 B='x y' make; echo "[$A]"`, `export A=1; make`, `A=1; make`, `A=1; A=2 make; echo $A`, `A= make`, `A=$'a\nb\xff' make`,
		`set -a; A=1; make`, `unset LANG; make`, `LC_ALL=C make`, `export LC_ALL=C.UTF-8; make`, `IFS=:; make a:b`,
		`PATH="$PWD:$PATH" make`, `export PATH="$HOME/bin"; make`, `TMPDIR=/nonexistent make`, `GOMAXPROCS=1 GOTRACEBACK=all go build`,
		`umask 027; make > out`, `ulimit -S -n 1000; make`, `DEVELOPER_DIR=/Applications/Xcode.app swift build`,
	)
	expect{captured: 1}.run(t, `unset HOME CLAUDE_CONFIG_DIR; make`, `LC_ALL=missing make`)
	expect{}.run(t,
		`GOGC=1 GODEBUG=gctrace=1 go test`, `GOMEMLIMIT=lots go test`, `declare -x GODEBUG=inittrace=1; make`,
		`unset PATH; ./gradlew test`, `typeset +x PATH; make`, `ulimit -v 500000; make`, `ulimit -n 12; make`,
	)
	expect{rc: `export GODEBUG=inittrace=1`}.run(t, `make`)
}

func TestTheShellIsLeftAsItWas(t *testing.T) {
	expect{captured: 1}.run(t,
		`make; env | sort`, `make all; echo "$_"`, `echo "$? [$LC_ALL] $# $- [$REPLY] $OPTIND"; make`, `make; echo "[$!]"`,
		`trap 'echo bye' EXIT; make`, `make; trap`, `make; umask; alias`, `set +o > before; make; set +o`, `make; jobs; wait`,
		`x=é; make; echo ${#x}`,
	)
	expect{captured: 1, only: "bash"}.run(t, `make; shopt -p`, `swift build 2>&1 | cat; echo "${PIPESTATUS[@]}"`, `make; echo "${BASH_REMATCH[@]}"`)
	expect{captured: 1, only: "zsh"}.run(t, `make; setopt`, `swift build 2>&1 | cat; echo $pipestatus`)
}

func TestDirectories(t *testing.T) {
	expect{captured: 1}.run(t,
		`cd 'sub dir' && make`, `cd link && make`, `cd -P link; make`, `(cd link; make); pwd`, `pushd link >/dev/null; make; popd >/dev/null`,
		`D=link; cd "$D" && make && cd -`, `cd link && ../gradlew test`, `mkdir -p a/b && cd a/b && swift build`, `make -C link`,
	)
	expect{}.run(t, `cd nowhere && make`)
}

func TestStandardInput(t *testing.T) {
	expect{captured: 1}.run(t,
		`make < notes.txt`, `echo hello | make`, `seq 1 100000 | swift build`, `make <<< word`, "make <<EOF\n$HOME\nEOF",
		"make <<'EOF'\nswift build # no-trim\nEOF", `{ read -r first; make; cat; } < notes.txt`,
		`while read -r l; do make "$l"; done < notes.txt`, `make < <(echo late)`,
	)
	expect{}.run(t, `make <&-`)
}

func TestRedirections(t *testing.T) {
	expect{captured: 1}.run(t,
		`xcodebuild test > out 2>&1`, `xcodebuild test &> out`, `xcodebuild test > out 2> err`, `xcodebuild test > out`,
		`xcodebuild test 2>&1 > out`, `xcodebuild test >> notes.txt 2>> notes.txt`, `xcodebuild test > /dev/null 2>&1; echo $?`,
		`{ echo a; xcodebuild test; echo b; } > out 2>&1`, `exec > out 2>&1; xcodebuild test`, `(cargo build) &> out; wc -l out`,
		`xcodebuild test > >(cat > out) 2>&1`, `make 2> /dev/null`, `make >&2`, `make 2> err`, `> out make`, `make >| out`,
		`make 3>&1 1>&2 2>&3`, `FAKE=fd3 make 3> three`, `make <(echo a)`, `make 1<> notes.txt`, `FAKE=binary make > out`,
		`mkfifo pipe; cat pipe > out & xcodebuild test > pipe 2>&1; wait`,
	)
	expect{}.run(t,
		`make >&-; echo $?`, `make 2>&-; echo $?`, `make > nowhere/out; echo $?`, `make 1< notes.txt; echo $?`, `make > out 2> out`,
	)
	expect{captured: 1, shown: either}.run(t, `xcodebuild test 2> err`, `xcodebuild test 2> /dev/null`, `xcodebuild test >&2`)
}

func TestPipes(t *testing.T) {
	expect{captured: 1}.run(t,
		`xcodebuild test 2>&1 | tail -30`, `xcodebuild test 2>&1 | grep error`, `xcodebuild test 2>&1 | grep -c nothing`,
		`xcodebuild test 2>&1 | cksum`, `xcodebuild test 2> err | cksum`, `xcodebuild test 2>&1 | sort | uniq -c | tail -3`,
		`set -o pipefail; xcodebuild test 2>&1 | tail -1`, `xcodebuild test 2>&1 | tee out | tail -2`,
		`xcodebuild test 2>&1 | tee out > /dev/null`, `xcodebuild test 2>&1 | xcbeautify > out`, `make 2>&1 | tee out`, `swift build 2>&1 | cat`,
		`xcodebuild test 2>&1 | while read -r l; do echo "$l" >> out; done`, `xcodebuild test 2>&1 | { sleep 0.2; wc -c; }`,
		`FAKE=flood make 2>&1 | cksum`, `FAKE=binary make 2>&1 | od -c`, `make 2>&1 | cat - notes.txt`,
	)
	expect{captured: 1, shown: digested}.run(t,
		`xcodebuild test 2>&1 | tee out`, `xcodebuild test 2>&1 | cat`, `xcodebuild test 2>&1 | xcbeautify`, `cargo build 2>&1 | tee -a notes.txt out`,
		`set -o pipefail; xcodebuild test 2>&1 | xcbeautify; echo $?`, `xcodebuild test 2>&1 | tee out | xcbeautify`,
	)
	expect{captured: 2}.run(t, `make 2> err | go test ./...`)
}

func TestSubstitutions(t *testing.T) {
	expect{captured: 1}.run(t,
		`out=$(xcodebuild test 2>&1); echo "$? ${#out}"`, "out=`cargo build 2>&1`; echo ${#out}", `echo "$(swift build 2>&1)"`,
		`echo "$(echo "$(make 2>&1)")"`, "cat <<EOF\n$(make 2>&1)\nEOF",
	)
	expect{captured: 1}.run(t, `echo ${X:-$(make 2>&1)}`)
}

func TestControlFlow(t *testing.T) {
	expect{captured: 1}.run(t,
		`swift build || echo failed`, `swift build && echo passed`, `swift build || true`, `! swift build`, `swift build || exit 7`,
		`if swift build; then echo yes; else echo no $?; fi`, `until make; do :; done`, `case a in a) make ;; esac`, `(swift build)`,
		`{ make; }`, `false || make`, `true&&make`, `swift build && make`, `make; exit 4; make`,
	)
	expect{captured: 2}.run(t,
		`make && swift build`, `make; make`, "make\nswift build\n", `for i in 1 2; do swift build -c $i; done`, `f() { make "$@"; }; f a; f b`,
	)
	expect{captured: 3, shown: digested}.run(t, `cargo build; echo one; xcodebuild build; echo two; xcodebuild test`)
	expect{}.run(t, `false && make`, `make 'unclosed`, `if make; then`, `make )`)
}

func TestWrappers(t *testing.T) {
	expect{captured: 1}.run(t,
		`env A=1 make`, `env -u LANG swift build`, `env -i "$HOME/bin/make"`, `/usr/bin/env make`, `timeout 60 swift build`,
		`timeout -s KILL -k 5 60 make`, `nice -n 5 make`, `nohup make`, `xcrun swift build`, `xcrun --sdk iphoneos swift build`,
		`env A=1 timeout 60 nice make`, `eval 'swift build'`, `eval make all`,
	)
	expect{captured: 1, shown: digested}.run(t,
		`env A=1 xcodebuild test; env | sort`, `timeout 60 seq 1 2000; timeout 60 cargo build`, `xcrun xcodebuild test; xcrun seq 1 2000`,
	)
	expect{captured: 1}.run(t,
		`command make`, `command swift build; echo $?`, `A=1 command make; echo "[$A]"`, `exec make`, `bash -c make`, `sh -c 'cd link && make "$@"' sh a b`,
	)
	expect{}.run(t,
		`exec -a other make`, `bash -c 'swift build; echo $?'`, `zsh -c 'make 2>&1 | cat'`, `bash -ec 'swift build; echo no'`,
		`echo a | xargs make`, `echo make > s.sh; . ./s.sh; sh s.sh`, `find notes.txt -exec make {} \;`,
	)
	expect{}.run(t,
		`bash -c 'seq 1 2000; xcodebuild test; cat notes.txt'`, `bash -c 'xcodebuild test > out 2>&1; seq 1 2000'`,
		`sh -c 'xcodebuild test 2>&1 | tail -3'`, `bash -c 'cargo build $(seq 1 2000 >&2)'`,
	)
	expect{captured: 1, shown: digested}.run(t, `bash -c 'seq 1 2000'; bash -c 'cargo build'`, `command xcodebuild test`, `exec xcodebuild test`)
	expect{captured: 1, only: "zsh"}.run(t, `noglob make *`, `nocorrect make`, `repeat 1 make`)
	expect{only: "zsh"}.run(t, `- make`, `ARGV0=other make`)
}

func TestNotCaptured(t *testing.T) {
	expect{}.run(t,
		`xcodebuild test # no-trim`, "# no-trim\nxcodebuild test", `xcodebuild -list`, `xcodebuild -version`, `xcodebuild -showBuildSettings -json`,
		`swift build --show-bin-path`, `swift run`, `cargo run`, `make -n`, `npm run dev`, `go test -json ./...`, `go version`,
		`echo make`, `echo 'swift build'`, "cat <<EOF\nxcodebuild test\nEOF", `# make`, `make=1; echo $make`, `seq 1 5000`, `true`,
	)
	expect{captured: 1, shown: digested}.run(t, `xcodebuild -list > list; xcodebuild test`)
	expect{captured: 1}.run(t, `xcodebuild -list; xcodebuild test > out 2>&1`, `make -n; make`)
	expect{}.run(t, `a=-list; xcodebuild $a`)
}

func TestShellOptions(t *testing.T) {
	expect{captured: 1}.run(t,
		`set -e; swift build; echo unreachable`, `set -e; swift build || echo handled; echo on`, `set -u; make`, `set -f; make *`,
		`set -euo pipefail; swift build 2>&1 | tail -1; echo unreachable`, `set -C; make > out`, `trap 'echo trapped $?' ERR; swift build; true`,
	)
	expect{captured: 1, only: "bash"}.run(t,
		`set -E; trap 'echo trapped' ERR; swift build; true`, `set -e; trap 'echo "failed: $BASH_COMMAND"' ERR; swift build`,
		`set -o posix; A=1 make; echo "[$A]"`, `shopt -s lastpipe; echo a | make`, `set -m; make`, `set -k; make A=1`, `set -v; make`,
	)
	expect{only: "bash"}.run(t, `set -T; trap 'echo debug' DEBUG; make`, `hash -p "$HOME/bin/swift" make; make`)
	expect{rc: `set -a`}.run(t, `swift build`)
	expect{rc: `set -o posix`, only: "bash"}.run(t, `A=1 swift build; echo $A`)
	for _, rc := range []string{`set -u`, `set -f`, `set -C`, `set -o pipefail`, `IFS=,`, `readonly LC_ALL=C`, `line=1 code=2; export line code`} {
		expect{captured: 1, rc: rc}.run(t, `swift build 2>&1 | cat; echo $?`)
	}
	for _, rc := range []string{`shopt -s nullglob failglob`, `shopt -s nocasematch extglob`} {
		expect{captured: 1, rc: rc, only: "bash"}.run(t, `swift build; echo $?`)
	}
	for option := range strings.FieldsSeq(`ksh_arrays sh_word_split rc_quotes extended_glob glob_subst rc_expand_param null_glob
		warn_create_global err_return no_multios posix_builtins no_function_argzero print_exit_value ksh_glob sh_glob
		ignore_braces csh_junkie_quotes no_short_loops auto_cd no_case_glob local_options`) {
		expect{captured: 1, rc: "setopt " + option, only: "zsh"}.run(t, `swift build 'a b' '' '*' || echo $?; true`)
	}
}

func TestZshSyntax(t *testing.T) {
	expect{captured: 1, only: "zsh"}.run(t,
		`xcodebuild test |& tail -3`, `xcodebuild test > a > b 2> /dev/null`, `make ${(U)LANG}`, `a=(x 'y z'); make $a`,
	)
	expect{captured: 1, only: "zsh"}.run(t, `emulate sh; A=1 make; echo "[$A]"`)
	expect{only: "zsh"}.run(t,
		`{ swift build } always { echo always }`, `for i (1 2) make $i`, `() { make $1 } a`, `make *.nothing; echo $?`, `make a[1] || echo failed`,
		`hash make=$HOME/bin/swift; make`, `path=(. $path); ln -s ~/bin/swift make; make`,
	)
}

func TestUsersOwnDefinitions(t *testing.T) {
	// bash 3.2 does not tell the prelude of aliases.
	expect{captured: anyNumber, rc: `alias m=make b='swift build'`}.run(t, `m all`, `b; echo $?`)
	expect{captured: anyNumber, rc: `alias make='swift build'`}.run(t, `make; echo $?`)
	expect{captured: 1, rc: `alias b='swift build'`, only: "zsh"}.run(t, `b`)
	expect{captured: 1, rc: `alias make='echo not a build'`}.run(t, `make; \make`)
	expect{captured: 1, rc: `make() { echo mine; command make -j8 "$@"; cd link; }`}.run(t, `make all; pwd`, `command make`)
	expect{captured: 1, rc: `build() { swift build "$@"; }`}.run(t, `build -c release`)
	expect{rc: `have() { command -v "$1"; }`}.run(t, `have make && make`)
	expect{captured: 1, rc: `tee() { echo mine; command tee "$@"; }`}.run(t, `make 2>&1 | tee out`)
	expect{captured: 1, rc: `alias cat='cat -n' local=false printf=false return=false unset=false`}.run(t, `make 2>&1 | cat`)
	expect{captured: 1, rc: `buildtrim() { echo mine; }`}.run(t, `make; buildtrim`)
	expect{captured: 1, rc: `alias -g G='| grep' L='| wc -l'`, only: "zsh"}.run(t, `xcodebuild test 2>&1 G error`)
	expect{captured: 1}.run(t, `make; make() { echo local; }; make`)
	expect{}.run(t, `make() { echo local; }; make`, `unset -f make 2> /dev/null; make`, `echo 'make() { echo sourced; }' > s.sh; . ./s.sh; make`)
	expect{only: "bash"}.run(t, `f() { make; }; export -f f; bash -c f`, `make; declare -F make`)
}

func TestAwkwardHome(t *testing.T) {
	for _, home := range []string{`my home`, `it's "here"`, "$x `y` \\z; (a) & *é"} {
		expect{captured: 1, home: home}.run(t, `swift build`, `xcodebuild test 2>&1 | tail -3`)
		expect{captured: 1, home: home, shown: digested}.run(t, `xcodebuild test`, `xcodebuild test 2>&1 | tee out`)
	}
}
