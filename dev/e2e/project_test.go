package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// fakeXcodebuild replays a long log with one error, far from both ends, that names the scheme.
// The scheme Green passes. With $STALL set it stops after the error until that file exists.
const fakeXcodebuild = `scheme=Shop
while [ $# -gt 0 ]; do [ "$1" = -scheme ] && scheme=$2; shift; done
cat "$HOME/chatter.log"
if [ "$scheme" = Green ]; then echo '** BUILD SUCCEEDED **'; exit 0; fi
echo "$PWD/Sources/Cart.swift:42:9: error: cannot find '$scheme' in scope"
cat "$HOME/chatter.log"
if [ -n "$STALL" ]; then
	echo $$ $PPID > "$STALL.tmp" && mv "$STALL.tmp" "$STALL.pids"
	while [ ! -e "$STALL" ] && [ -d "$HOME" ]; do sleep 0.1; done
fi
echo '** BUILD FAILED **'
exit 65`

const chatterLines = 1000

// causeIn is the error in the log of a scheme.
func causeIn(scheme string) string { return "cannot find '" + scheme + "' in scope" }

// newXcodeUser has the stand-in xcodebuild, and a client that may run any command unless opts say otherwise.
func newXcodeUser(t *testing.T, opts ...harness.Option) *harness.Home {
	t.Helper()
	home := harness.NewHome(t, append([]harness.Option{harness.Allow("Bash")}, opts...)...)
	var chatter strings.Builder
	for i := range chatterLines {
		fmt.Fprintf(&chatter, "SwiftCompile normal arm64 /src/Shop/Sources/File%d.swift (in target 'Shop' from project 'Shop')\n", i)
	}
	home.Write(filepath.Join(home.Dir, "chatter.log"), chatter.String())
	home.Tool("xcodebuild", fakeXcodebuild)
	home.Tool("xcbeautify", `exec sed 's/^/[pretty] /'`)
	home.Install()
	return home
}

// inBothShells runs a test in bash and in zsh, in parallel with other tests.
func inBothShells(t *testing.T, test func(t *testing.T, shell harness.Option)) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(t, harness.Shell(shell))
		})
	}
}

// needBubblewrap skips a test where the sandbox's helpers are missing or may not run.
func needBubblewrap(t *testing.T) {
	t.Helper()
	if out, err := exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-all", "socat", "-V").CombinedOutput(); err != nil {
		t.Skipf("bubblewrap and socat do not run here: %v\n%s", err, out)
	}
}

// listedBuild is an entry of list --json.
type listedBuild struct {
	ID, Command, Dir, Branch, Session string
	Verdict                           string
	Exit                              int
}

// history returns the builds in the index, newest first.
func history(t *testing.T, home *harness.Home) []listedBuild {
	t.Helper()
	var builds []listedBuild
	harness.Check(t, json.Unmarshal([]byte(home.Must("buildtrim", "list", "--json")), &builds))
	return builds
}

// wantVerdicts checks the whole history, oldest first.
func wantVerdicts(t *testing.T, home *harness.Home, want ...string) {
	t.Helper()
	var got []string
	for _, build := range history(t, home) {
		got = append([]string{build.Verdict}, got...)
	}
	if strings.Join(got, " ") != strings.Join(want, " ") {
		t.Errorf("the history has %q, want %q", got, want)
	}
}

var (
	showCommand = regexp.MustCompile(`buildtrim show (\w+)`)
	logPath     = regexp.MustCompile(`buildtrim show \w+, (/.*\.log)`)
)

// submatch returns the first group of a pattern that text must match.
func submatch(t *testing.T, pattern *regexp.Regexp, text string) string {
	t.Helper()
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("want %v in:\n%s", pattern, harness.Excerpt(text))
	}
	return match[1]
}

// wantDigest checks that the agent got the failure of a scheme as a digest, with nothing added.
func wantDigest(t *testing.T, call *harness.Call, scheme string) {
	t.Helper()
	harness.Contains(t, call.Text, "FAILED", "Cart.swift:42", causeIn(scheme), "buildtrim show")
	if call.Exit() != 65 || len(call.Text) > 1500 || call.Context != "" {
		t.Errorf("%v: exit %d, %d characters, context %q", call.Input, call.Exit(), len(call.Text), call.Context)
	}
}

// wantWholeLog checks the log of a failing build of the stand-in.
func wantWholeLog(t *testing.T, log string) {
	t.Helper()
	if lines := strings.Count(log, "\n"); lines != 2*chatterLines+2 || !strings.HasSuffix(log, "** BUILD FAILED **\n") {
		t.Errorf("the log has %d lines:\n%s", lines, harness.Excerpt(log))
	}
}
