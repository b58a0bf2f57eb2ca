package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

var taskOutput = regexp.MustCompile(`(/\S+\.output)`)

// stalled waits until the stand-in xcodebuild stalls on the file go-on, and returns its process and buildtrim's.
func stalled(t *testing.T, home *harness.Home) (tool, wrapper int) {
	t.Helper()
	harness.Eventually(t, "the build stalls", func() bool { return home.Exists("go-on.pids") })
	_, err := fmt.Sscan(home.Read("go-on.pids"), &tool, &wrapper)
	harness.Check(t, err)
	return tool, wrapper
}

func awaitText(t *testing.T, home *harness.Home, path, text string) {
	t.Helper()
	harness.Eventually(t, path+" says "+text, func() bool { return strings.Contains(home.Read(path), text) })
}

func awaitEnd(t *testing.T, home *harness.Home, pid int) {
	t.Helper()
	harness.Eventually(t, "the process ends", func() bool {
		state := strings.TrimSpace(home.Run("", "ps", "-o", "stat=", "-p", fmt.Sprint(pid)).Stdout)
		return state == "" || state[0] == 'Z'
	})
}

func TestBackgroundBuildEndsWithItsDigest(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		chat := home.Chat()
		call := harness.Bash("STALL=go-on xcodebuild build").With("run_in_background", true)
		chat.Play(call)
		stalled(t, home)
		wantVerdicts(t, home, "running")
		harness.Contains(t, chat.Bash("buildtrim show").Text, causeIn("Shop"))

		home.Write("go-on", "")
		output := submatch(t, taskOutput, call.Text)
		awaitText(t, home, output, "exit 65")
		harness.Contains(t, home.Read(output), "FAILED", causeIn("Shop"))
		harness.Lacks(t, home.Read(output), "SwiftCompile")
		wantVerdicts(t, home, "failed")
	})
}

func TestLongBuildsSpeakUp(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	home.Tool("swift", `cat ~/chatter.log
echo "Test Case 'CartTests.testSlow' started at 2027-01-02 10:00:00.000"
while [ ! -e go-on ] && [ -d "$HOME" ]; do sleep 0.1; done`)
	chat := home.Chat()

	// At its time-out the client moves a command to the background.
	slow := harness.Bash("swift test").With("timeout", 2000)
	failed := harness.Bash("STALL=go-on xcodebuild build").With("timeout", 2000)
	chat.Play(slow, failed)
	slowOutput, failedOutput := submatch(t, taskOutput, slow.Text), submatch(t, taskOutput, failed.Text)

	awaitText(t, home, failedOutput, causeIn("Shop"))
	awaitText(t, home, slowOutput, "buildtrim show")
	harness.Contains(t, chat.Bash("buildtrim show "+submatch(t, showCommand, home.Read(slowOutput))).Text, "testSlow")

	home.Write("go-on", "")
	awaitText(t, home, failedOutput, "exit 65")
	harness.Eventually(t, "both end", func() bool { return history(t, home)[1].Verdict != "running" })
	if text := home.Read(slowOutput); strings.Count(strings.ToLower(text), "still running") != 1 {
		t.Errorf("want one notice in:\n%s", text)
	}
}

// Without 2>&1, the agent still has the build's error output, though not the output that holds the error.
func TestLongBuildsSpeakUpOnceBesideAPipe(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	home.Tool("swift", `cat ~/chatter.log; while [ ! -e go-on ] && [ -d "$HOME" ]; do sleep 0.1; done`)
	lines := map[string]string{
		"swift build | xcbeautify":                  "still running",
		"STALL=go-on xcodebuild build | xcbeautify": causeIn("Shop"),
		"STALL=go-on xcodebuild build | tail -1":    causeIn("Shop"),
	}
	chat := home.Chat()
	outputs := map[string]string{}
	for line := range lines {
		call := harness.Bash(line+"; echo over").With("run_in_background", true)
		chat.Play(call)
		outputs[line] = submatch(t, taskOutput, call.Text)
	}
	for line, want := range lines {
		awaitText(t, home, outputs[line], want)
	}
	home.Write("go-on", "")
	for line, want := range lines {
		awaitText(t, home, outputs[line], "over\n")
		text := home.Read(outputs[line])
		if strings.Count(text, want) != 1 || strings.Count(text, "still running")+strings.Count(text, "RUNNING") != 1 {
			t.Errorf("%s: want one notice, with %q, in:\n%s", line, want, text)
		}
	}
}

func TestBuildKilledAtItsTimeOut(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		home.Env["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"
		call := harness.Bash("STALL=go-on xcodebuild build").With("timeout", 8000)
		home.Chat().Play(call)
		harness.Contains(t, call.Text+call.Context, causeIn("Shop"), "buildtrim show")

		tool, wrapper := stalled(t, home)
		awaitEnd(t, home, tool)
		awaitEnd(t, home, wrapper)
		wantVerdicts(t, home, "interrupted")
	})
}

func TestBuildKilledOutright(t *testing.T) {
	const whenStalled = `(while [ ! -e go-on.pids ] && [ -d ~ ]; do sleep 0.1; done; read tool wrapper < go-on.pids; %s) &
STALL=go-on xcodebuild build`
	kills := map[string]string{
		"the tool":  "kill -KILL $tool",
		"buildtrim": "kill -KILL $wrapper",
		"the group": "kill -KILL 0",
	}
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		for name, kill := range kills {
			t.Run(name, func(t *testing.T) {
				home := newXcodeUser(t, shell)
				call := home.Chat().Bash(fmt.Sprintf(whenStalled, kill))
				harness.Contains(t, call.Text+call.Context, causeIn("Shop"))
				harness.Lacks(t, call.Text, `"role"`) // the ticket, in bash's report of the killed command
				if !call.Failed {
					t.Errorf("it looks like a success: %+v", call)
				}
				wantVerdicts(t, home, "interrupted")
				home.Write("go-on", "")
			})
		}
	})
}

func TestKilledBackgroundBuildDoesNotStayRunning(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	chat := home.Chat()
	chat.Play(harness.Bash("STALL=go-on xcodebuild build").With("run_in_background", true))
	_, wrapper := stalled(t, home)
	harness.Eventually(t, "the error is logged", func() bool { return strings.Contains(home.Must("buildtrim", "show"), causeIn("Shop")) })
	group, err := syscall.Getpgid(wrapper)
	harness.Check(t, err)
	harness.Check(t, syscall.Kill(-group, syscall.SIGKILL))
	awaitEnd(t, home, wrapper)

	chat.Bash("true")
	harness.Contains(t, chat.Conversation(), causeIn("Shop"))
	wantVerdicts(t, home, "interrupted")
}

func TestDaemonOutlivesTheBuild(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		home.Write("gradlew", `#!/bin/sh
(while [ ! -e go-on ] && [ -d "$HOME" ]; do sleep 0.1; done; cat ~/chatter.log && touch survived) &
exec xcodebuild
`)
		wantDigest(t, home.Chat().Bash("./gradlew build"), "Shop")
		wantVerdicts(t, home, "failed")

		home.Write("go-on", "")
		harness.Eventually(t, "the daemon has written", func() bool { return home.Exists("survived") })
		harness.Eventually(t, "no buildtrim is left", func() bool {
			return !strings.Contains(home.Must("ps", "-A", "-ww", "-o", "args="), home.Root())
		})
	})
}

func TestBuildUnderAmpersandIsItselfAndGetsTheChosenXcode(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		home.Tool("swift", `echo "$$ $DEVELOPER_DIR"`)
		home.Must("buildtrim", "config", "set", "developer_dir", "/Xcode-beta.app")
		call := home.Chat().Bash(`nohup swift build > out 2>&1 & echo $!; wait`)
		harness.Contains(t, home.Read("out"), strings.TrimSpace(call.Text)+" /Xcode-beta.app")
		wantVerdicts(t, home)
	})
}
