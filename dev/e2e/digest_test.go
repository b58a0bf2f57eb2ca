package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestRealGoTest(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		cache, err := exec.Command("go", "env", "GOCACHE").Output()
		harness.Check(t, err)
		home.Env["GOCACHE"] = strings.TrimSpace(string(cache))
		home.Write("go.mod", "module shop\n\ngo 1.22\n")
		home.Write("cart_test.go", `package shop

import "testing"

func TestItems(t *testing.T) {
	for range 500 {
		t.Run("item", func(t *testing.T) {})
	}
}

func TestTotal(t *testing.T) { t.Errorf("total is 41, want 42") }
`)
		home.Commit()
		chat := home.Chat()

		call := chat.Bash("go test -v ./...")
		harness.Contains(t, call.Text, "FAILED go test", "TestTotal", "cart_test.go:11", "total is 41, want 42")
		if call.Exit() != 1 || len(call.Text) > 1500 || call.Context != "" {
			t.Errorf("got %+v", call)
		}
		harness.Contains(t, home.Read(submatch(t, logPath, call.Text)), "=== RUN   TestItems\n", "TestItems/item#499", "FAIL\tshop")
		want := listedBuild{
			ID: submatch(t, showCommand, call.Text), Command: "go test -v ./...", Dir: home.Project, Branch: "main",
			Session: chat.Session, Verdict: "failed", Exit: 1,
		}
		if builds := history(t, home); len(builds) != 1 || builds[0] != want {
			t.Errorf("the history has %+v, want %+v", builds, want)
		}
	})
}

func TestLongXcodebuildLog(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell, harness.Allow("Bash(xcodebuild:*)"))
		chat := home.Chat()

		call := chat.Bash("xcodebuild build")
		wantDigest(t, call, "Shop")
		wantWholeLog(t, home.Read(submatch(t, logPath, call.Text)))
		if !home.Exists(home.Root("logs", "index.db")) {
			t.Error("the hook did not index the build")
		}

		// The agent can follow the digest's pointer with no rule of the user's, and no buildtrim on the PATH.
		more := chat.Bash("buildtrim show " + submatch(t, showCommand, call.Text) + " --grep File777")
		harness.Contains(t, more.Text, "File777.swift")

		passed := chat.Bash("xcodebuild build -scheme Green")
		harness.Contains(t, passed.Text, "PASSED")
		if passed.Failed || len(passed.Text) > 500 || passed.Context != "" {
			t.Errorf("got %+v", passed)
		}
		wantVerdicts(t, home, "failed", "passed")

		intro := submatch(t, regexp.MustCompile(`SessionStart\S* hook additional context: (.*)`), chat.Conversation())
		harness.Contains(t, intro, "buildtrim show")
		if len(intro) >= 300 {
			t.Errorf("the introduction has %d characters", len(intro))
		}
	})
}

func TestPermissionRulesDecideAsBefore(t *testing.T) {
	rules := map[string]struct {
		permissions map[string][]string
		want        string
	}{
		"allow": {map[string][]string{"allow": {"Bash(xcodebuild:*)"}}, causeIn("Shop")},
		"none":  {map[string][]string{}, "approval"},
		"deny":  {map[string][]string{"allow": {"Bash"}, "deny": {"Bash(xcodebuild:*)"}}, "denied"},
	}
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		for name, rule := range rules {
			t.Run(name, func(t *testing.T) {
				home := newXcodeUser(t, shell, harness.Setting("permissions", rule.permissions))
				home.Write("go-on", "")
				home.Env["STALL"] = "go-on" // leaves go-on.pids, which shows that the tool ran
				harness.Contains(t, home.Chat().Bash("xcodebuild build").Text, rule.want)
				if ran := home.Exists("go-on.pids"); ran != (name == "allow") {
					t.Errorf("the build ran: %v", ran)
				}
			})
		}
	})
}

func TestOtherOutputIsUntouched(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		raw := strings.Repeat("a line of the tool's own output\n", 200)
		home.Write("raw.txt", raw)
		home.Tool("xcodebuild", "cat raw.txt")
		chat := home.Chat()

		for _, line := range []string{"xcodebuild build # no-trim", "xcodebuild -list"} {
			if call := chat.Bash(line); call.Text != strings.TrimSpace(raw) || call.Context != "" {
				t.Errorf("%s gave:\n%s\n%s", line, harness.Excerpt(call.Text), call.Context)
			}
		}
		wantVerdicts(t, home)

		home.Tool("xcodebuild", fakeXcodebuild)
		text := chat.Bash("cat raw.txt && xcodebuild build -scheme Green && cat raw.txt").Text + "\n"
		digest := strings.TrimSuffix(strings.TrimPrefix(text, raw), raw)
		if !strings.HasPrefix(digest, "PASSED") || len(digest) > 500 {
			t.Errorf("between its neighbours, the build gave:\n%s", harness.Excerpt(digest))
		}
	})
}

func TestEveryKindOfConversation(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		home.Commit()
		chat := home.Chat()
		build := func(scheme string) *harness.Call { return harness.Bash("xcodebuild build -scheme " + scheme) }

		inSubagent, inWorktree := build("Subagent"), build("Worktree")
		chat.Play(harness.Subagent(inSubagent), harness.Subagent(inWorktree).With("isolation", "worktree"))
		wantDigest(t, inSubagent, "Subagent")
		wantDigest(t, inWorktree, "Worktree")
		harness.Contains(t, history(t, home)[0].Dir, "worktrees")

		for _, step := range []struct {
			scheme string
			before func()
		}{
			{"Compacted", func() { chat.Say("/compact") }},
			{"Resumed", func() { chat = chat.Resume() }},
			{"Cleared", func() { chat.Say("/clear") }},
		} {
			step.before()
			plain, piped := build(step.scheme), harness.Bash("xcodebuild build -scheme Piped | tail -1")
			ownLine := harness.Bash(`printf %s "$BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING" | grep -c 'prelude[.]sh'`)
			chat.Play(plain, piped, ownLine)
			wantDigest(t, plain, step.scheme)
			harness.Contains(t, piped.Context, causeIn("Piped"))
			harness.Contains(t, chat.Conversation(), "SessionStart")
			if ownLine.Text != "1" {
				t.Errorf("%s: the env file has the prelude on %s lines", step.scheme, ownLine.Text)
			}
		}
		if n := len(history(t, home)); n != 8 {
			t.Errorf("the history has %d builds, want 8", n)
		}
	})
}

func TestMonitorGetsTheLiveStream(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t, harness.Allow("Bash", "Monitor"))
	home.Tool("make", `echo "first of many lines"; while [ ! -e go-on ] && [ -d "$HOME" ]; do sleep 0.1; done`)
	chat := home.Chat()
	chat.Play(
		harness.Tool("ToolSearch", map[string]any{"query": "select:Monitor"}),
		harness.Tool("Monitor", map[string]any{"command": "make", "description": "watch", "timeout_ms": 100000}),
	)
	harness.Eventually(t, "the line arrives", func() bool { return strings.Contains(chat.Conversation(), "first of many lines") })
	home.Write("go-on", "")
	wantVerdicts(t, home)
}

func TestSandbox(t *testing.T) {
	needBubblewrap(t)
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell, harness.Setting("sandbox", map[string]bool{"enabled": true, "failIfUnavailable": true}))
		chat := home.Chat()
		if probe := chat.Bash(`touch "$CLAUDE_CONFIG_DIR/build-trimmer/probe"`); !probe.Failed {
			t.Fatal("the sandbox is not on")
		}

		call := chat.Bash("xcodebuild build")
		wantDigest(t, call, "Shop")
		path := submatch(t, logPath, call.Text)
		wantWholeLog(t, home.Read(path))
		harness.Contains(t, chat.Bash("grep -c SwiftCompile "+path).Text, "2000")
		harness.Contains(t, chat.Bash("buildtrim show "+submatch(t, showCommand, call.Text)+" --grep File777").Text, "File777.swift")
		harness.Contains(t, chat.Bash("buildtrim show").Text, causeIn("Shop"))
		harness.Contains(t, chat.Bash("buildtrim list").Text, submatch(t, showCommand, call.Text))

		harness.Contains(t, chat.Bash("xcodebuild build -scheme Piped 2>&1 | tail -1").Context, causeIn("Piped"))
		harness.Contains(t, chat.Bash("xcodebuild build -scheme Shown > /dev/null; buildtrim show").Text, causeIn("Shown"))
		wantDigest(t, chat.Bash("set -o pipefail; xcodebuild build -scheme Pretty 2>&1 | xcbeautify"), "Pretty")

		chat.Close()
		harness.Check(t, os.RemoveAll(home.Tmp))
		wantVerdicts(t, home, "failed", "failed", "failed", "failed")
		harness.Contains(t, home.Must("buildtrim", "show", submatch(t, showCommand, call.Text), "--grep", "File777"), "File777.swift")
	})
}
