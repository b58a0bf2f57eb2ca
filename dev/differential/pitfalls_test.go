package differential

import (
	"os"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// Each test here is a known way for a stand-in function or a wrapper process to change a command's meaning.

// awaitStart waits, inside a line, until a recorder with FAKE=hang or FAKE=count-terms is ready for a signal.
const awaitStart = `until [ -e started ]; do sleep 0.02; done`

func TestAliasOfABuildToolStillApplies(t *testing.T) {
	expect{captured: 1, rc: `alias make='make -j8'`}.run(t, `make all`, `\make all`)
}

func TestLazyLoadingFunctionIsKept(t *testing.T) {
	expect{captured: 2, rc: `npm() { unset -f npm; export NVM=loaded; npm "$@"; }`}.run(t, `npm test; npm test; echo $NVM`)
}

func TestLookingAToolUpFindsTheRealOne(t *testing.T) {
	expect{}.run(t,
		`command -v mvn && mvn test`, `command -v swift && swift build`, `$(which swift) build; swift build`, `type make; make`,
		`for t in mvn make; do command -v $t; done; make; false && mvn test`, `if hash mvn 2> /dev/null; then mvn test; fi`,
		`command -V make; make`, `make; builtin type make`, `echo 'command -v mvn || exit 3' > s.sh; . ./s.sh; mvn test`,
	)
	expect{only: "zsh"}.run(t, `whence make; make`, `where make; make`)
}

func TestExecAndCommandKeepTheirMeaning(t *testing.T) {
	expect{captured: 1}.run(t, `exec swift build; echo unreachable`, `command make; command cd link; pwd`, `exec 3> f; exec make`)
}

func TestKillingABackgroundBuildKillsIt(t *testing.T) {
	expect{shown: reworded}.run(t,
		`FAKE=hang swift build & `+awaitStart+`; kill $!; wait $!; echo $?`,
		`FAKE=hang swift build > out 2>&1 & `+awaitStart+`; kill -9 $!; wait $!; echo $?`,
		`make; FAKE=hang make & `+awaitStart+`; kill $!; wait $!; echo $?`,
	)
	expect{}.run(t, `swift build > a 2>&1 & make > b 2>&1 & wait`, `(swift build > a 2>&1; echo $? > b) & wait`)
}

func TestDeletedBinaryCostsOnlyTheTrimming(t *testing.T) {
	remove := func(name ...string) func(*world) {
		return func(w *world) { harness.Check(w.t, os.RemoveAll(w.Root(name...))) }
	}
	lines := []string{`echo hello`, `xcodebuild test`, `xcodebuild test 2>&1 | tee out`}
	expect{sabotage: remove("bin")}.run(t, lines...)
	expect{sabotage: remove()}.run(t, lines...)
	expect{}.run(t, `rm -f "$CLAUDE_CONFIG_DIR/build-trimmer/bin/buildtrim"; xcodebuild test 2>&1 | tee out`)
}

func TestDamagedBinaryCostsOnlyTheTrimming(t *testing.T) {
	for _, text := range []string{"", "\x7fELF cut short", "#!/bin/sh\necho 'unknown command' >&2; echo 'usage: ('; exit 2\n"} {
		expect{sabotage: func(w *world) {
			path := w.Root("bin", "buildtrim")
			harness.Check(w.t, os.Remove(path))
			w.Write(path, text)
			harness.Check(w.t, os.Chmod(path, 0o700))
		}}.run(t, `swift build`)
	}
}

// The Monitor tool reads a command's output live, from sockets.
func TestStreamsAreNotHeldBack(t *testing.T) {
	for _, shell := range shells() {
		w := newWorld(t, shell, "home", "")
		line := executionString(shell, w.private("snapshot.sh"), w.startSession(), "xcodebuild test", w.private("cwd"))
		w.resetProject()
		out := w.Run("", w.Env["SHELL"], "-c", line)
		if lines := strings.Count(out.Stdout, "\n"); out.Exit != 65 || lines != 600 || w.captured() != 0 {
			t.Errorf("%s: exit %d, %d lines, %d captured", shell, out.Exit, lines, w.captured())
		}
	}
}

func TestLaterStagesKeepTheirStatusAndOutput(t *testing.T) {
	expect{captured: 1}.run(t,
		`cargo build 2>&1 | grep -q absent; echo $?`, `xcodebuild test 2>&1 | grep Compiling`, `make; seq 1 3000 | tee out`,
		`make 2>&1 | cat; seq 1 3000 > n; cat n`, `seq 1 3000 > n; make 2>&1 | cat - n`, `make 2>&1 | tee nowhere/out 2> err; echo $?`,
		`{ seq 1 3000; make; } 2>&1 | tee out`, `false && make | tee a; seq 1 3000 | tee b; make`,
	)
	expect{}.run(t, `echo 'seq 1 3000 | tee b' > s.sh; . ./s.sh; make 2>&1 | tee a`)
	expect{captured: 1, rc: `show() { seq 1 3000 | cat; }`}.run(t, `make 2>&1 | cat; show`)
	expect{captured: 1, shown: either}.run(t,
		`xcodebuild test 2>&1 | tee a; seq 1 3000 | tee b`, `xcodebuild test 2>&1 | cat - notes.txt`,
		`(xcodebuild test; cat notes.txt) 2>&1 | tee out`, `xcodebuild test 2>&1 | tee nowhere/out; echo $?`,
		`xcodebuild test 2>&1 | sed 's/.*42.*/& (seen)/; $a\
the end' | cat`,
	)
	expect{}.run(t, `xcodebuild -list 2>&1 | tee out`)
	expect{captured: 1}.run(t, `xcodebuild test 2>&1 | tee --nonsense; echo $?`)
	expect{captured: 1}.run(t, `xcodebuild test > out 2>&1; a=-list; xcodebuild $a 2>&1 | cat`)
}

func TestNoDescriptorOrTrapIsTaken(t *testing.T) {
	expect{captured: 1}.run(t,
		`exec 9> lock; make; echo held >&9`, `exec 3> a 4> b 5< notes.txt 8> c; make`, `trap 'echo cleanup > out' EXIT; swift build`,
	)
}

func TestBothOutputsKeepTheirOrder(t *testing.T) {
	expect{captured: 1}.run(t, `FAKE=interleave make`, `FAKE=interleave make > out 2>&1`, `FAKE=interleave make 2>&1 | cksum`)
}

func TestDaemonIsNeitherAwaitedNorKilled(t *testing.T) {
	const release = `; touch release; until [ -e daemon-survived ]; do sleep 0.02; done`
	expect{captured: 1, shown: reworded}.run(t, `FAKE=daemon ./gradlew test`+release)
	expect{captured: 1}.run(t, `FAKE=daemon ./gradlew test > out 2>&1`+release+`; until grep -q daemon out; do sleep 0.02; done`)
}

func TestProgramsAreFoundAndStartedAsTheShellWould(t *testing.T) {
	expect{captured: 1}.run(t,
		`ln -s ~/bin/make mvn; PATH=. mvn test`, `ln -s ~/bin/make mvn; PATH=:$PATH mvn test`,
		`echo 'echo "no shebang $1"; exit 4' > mvnw; chmod +x mvnw; ./mvnw test`,
		`touch make; PATH=.:$PATH make`, `mkdir make; PATH=.:$PATH make`,
	)
	expect{captured: 1, only: "bash"}.run(t,
		`echo '[[ -n $BASH_VERSION ]] && echo bash' > mvnw; chmod +x mvnw; ./mvnw test`,
	)
	expect{captured: 1, shown: reworded}.run(t,
		`PATH=/nowhere mvn test; echo $?`, `./mvnw test; echo $?`, `touch mvnw; ./mvnw test; echo $?`, `mkdir mvnw; ./mvnw test; echo $?`,
		`touch mvn; PATH=. mvn test; echo $?`, `echo '#!/nowhere' > mvnw; chmod +x mvnw; ./mvnw test || echo failed`,
	)
}

func TestFailureToWriteIsAFailure(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	expect{shown: reworded}.run(t, `make > /dev/full || echo failed`, `cargo build &> /dev/full || echo failed`)
}

func TestSignalIsDeliveredOnce(t *testing.T) {
	expect{captured: 1, shown: reworded}.run(t,
		`trap : TERM; sh -c '`+awaitStart+`; kill -TERM 0' & FAKE=count-terms make > out 2>&1; wait`,
	)
}

func TestDeathBySignalKeepsItsStatus(t *testing.T) {
	expect{captured: 1, shown: reworded}.run(t,
		`ulimit -c 0; FAKE=segv make; echo $?`, `FAKE=kill make; echo $?`, `FAKE=term make; echo $?`, `FAKE=kill make > out; echo $?`,
	)
	expect{captured: 1, shown: reworded}.run(t, `FAKE=hang timeout 1 make; echo $?`)
}

func TestClosedPipeEndsTheBuild(t *testing.T) {
	expect{captured: 1}.run(t, `FAKE=flood make 2>&1 | head -1`, `set -o pipefail; FAKE=flood make 2>&1 | head -1; echo $?`)
}

func TestHugeLines(t *testing.T) {
	heredoc := "cat > out <<'EOF'\n" + strings.Repeat("make it 'so' with \"swift\" $haste\n", 1500) + "EOF\n"
	expect{}.run(t, heredoc)
	expect{captured: 1}.run(t, heredoc+"make")
}

func TestTimeStillReports(t *testing.T) {
	const format = `TIMEFORMAT=timed TIMEFMT=timed; `
	expect{captured: 1}.run(t, format+`time make`, format+`time swift build 2>&1 | tail -1`, format+`time (make)`, format+`time env A=1 make`)
}

func TestTraceShowsNoStandIn(t *testing.T) {
	expect{captured: 1}.run(t, `set -x; make all`, `set -ex; swift build`, `set -o xtrace; A=1 make; set +x`)
}

func TestIgnoredSignalsAreInherited(t *testing.T) {
	expect{}.run(t, `trap '' HUP; make`, `trap '' INT; make`, `trap '' TERM; make`, `trap '' PIPE QUIT USR1; make`, `s=''; trap "$s" TERM; make`,
		`echo "trap '' PIPE" > s.sh; . ./s.sh; make`,
	)
}

func TestToolNamedByAVariable(t *testing.T) {
	expect{captured: 1}.run(t, `SWIFT=swift; "$SWIFT" build`)
	expect{captured: anyNumber}.run(t, `${MAKE:-make} all`)
	expect{captured: 1, rc: `export SWIFT=swift`}.run(t, `"$SWIFT" build`)
}

// These are the differences that docs/promises.md admits. All else about the lines must still be the same.
func TestDocumentedDifferences(t *testing.T) {
	expect{captured: 1, excused: "env SHLVL="}.run(t, `(./gradlew test)`, `(PATH=$PATH; make)`)
	expect{captured: 1, excused: "env SHLVL=", only: "bash"}.run(t, `PATH='~/bin'; make`)
	expect{captured: 1, excused: "ignores signal 3"}.run(t, `cksum < <(xcodebuild test 2>&1)`)
}
