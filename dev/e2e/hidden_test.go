package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestHiddenFailuresReachTheAgent(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		chat := home.Chat()
		for _, line := range []string{
			"xcodebuild build 2>&1 | tail -30",
			"xcodebuild build 2>&1 | grep -i warning",
			"xcodebuild build 2>&1 | grep BUILD || true",
			"xcodebuild build > build.txt 2>&1",
			"xcodebuild build > /dev/null 2>&1; echo done",
			"xcodebuild build > NUL 2>nul; echo done", // the client gives the shell /dev/null for these
			"out=$(xcodebuild build 2>&1); echo done",
			"seq 1 20000; xcodebuild build",                   // the client keeps nothing past 30,000 characters of a failure
			"seq 1 2000; xcodebuild build; seq 1 2000; false", // and only both ends of the rest
			"seq 1 20000; xcodebuild build || true",           // and only the start of a long success
			"echo 'it'\"'\"'s' \"é\" \\\n && xcodebuild build | tail -1 # a comment\n",
			"cat <<'EOF'\n'quoted' && eval 'x' < /dev/null\nEOF\nxcodebuild build | tail -1",
			"mkdir -p sub && cd sub && xcodebuild build | tail -1",
		} {
			call := chat.Bash(line)
			if strings.Contains(call.Text, causeIn("Shop")) || !strings.Contains(call.Context, causeIn("Shop")) {
				t.Errorf("%s\nshowed: %s\nadded: %s", line, harness.Excerpt(call.Text), call.Context)
				continue
			}
			harness.Contains(t, call.Context, "FAILED", "exit 65", "Cart.swift:42")
			wantWholeLog(t, home.Read(submatch(t, logPath, call.Context)))
		}
		wantWholeLog(t, home.Read("build.txt"))
	})
}

func TestNothingIsAddedWhenNothingIsMissing(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		home.Tool("make", "echo 'main.c:3:1: error: expected a type'; exit 2")
		chat := home.Chat()
		for _, line := range []string{
			"xcodebuild build || true",
			"xcodebuild build -scheme Green 2>&1 | tail -3",
			"xcodebuild build -scheme Green > /dev/null",
			"xcodebuild build 2>&1 | grep -E 'error|BUILD'",
			"make",
			"echo no build",
		} {
			if call := chat.Bash(line); call.Context != "" {
				t.Errorf("%s\nshowed: %s\nadded: %s", line, call.Text, call.Context)
			}
		}
		wantVerdicts(t, home, "failed", "passed", "passed", "failed", "failed")
	})
}

func TestOnlyUnseenProblemsAreAdded(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		chat := home.Chat()

		several := chat.Bash("xcodebuild build -scheme One | tail -1; xcodebuild build -scheme Green > /dev/null; " +
			"xcodebuild build -scheme Two; xcodebuild build -scheme Three > out")
		harness.Contains(t, several.Text, causeIn("Two"))
		harness.Contains(t, several.Context, causeIn("One"), causeIn("Three"))
		harness.Lacks(t, several.Context, causeIn("Two"), "PASSED")

		home.Tool("make", "echo 'a.c:1:1: error: the first fault'; cat ~/chatter.log; echo 'b.c:2:2: error: the second fault'; exit 2")
		partly := chat.Bash("make 2>&1 | tail -1")
		harness.Contains(t, partly.Context, "the first fault")
		harness.Lacks(t, partly.Context, "the second fault")

		// A failure with no line to show for it is still a failure.
		home.Tool("make", "exit 3")
		harness.Contains(t, chat.Bash("make | cat").Context, "FAILED", "exit 3")
		harness.Contains(t, chat.Bash("make || true").Context, "FAILED", "exit 3")
	})
}

func TestLongOutputThroughAFormatterBecomesTheDigest(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		chat := home.Chat()
		for _, stages := range []string{"tee copy.txt", "xcbeautify", "cat", "tee copy.txt | xcbeautify"} {
			wantDigest(t, chat.Bash("set -o pipefail; xcodebuild build 2>&1 | "+stages), "Shop")
		}
		wantWholeLog(t, home.Read("copy.txt"))
		wantVerdicts(t, home, "failed", "failed", "failed", "failed")
	})
}

func TestBuildCutShortByHeadIsNotBlamed(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	home.Tool("make", "exec yes compiling")
	call := home.Chat().Bash("make | head -1")
	harness.Contains(t, call.Context, "cut short")
	harness.Lacks(t, call.Context, "FAILED")
	wantVerdicts(t, home, "interrupted")
}

func TestParallelSubagentsHearOnlyOfTheirOwnBuilds(t *testing.T) {
	// Every build ends before any command does, so each hook finds all three waiting.
	const meet = "#!/bin/sh\n" + `touch ~/met-$$; while [ $(ls ~/met-* | wc -l) -lt 3 ] && [ -d ~ ]; do sleep 0.1; done`
	cases := map[string]func(i int) (line string, isolated bool){
		"different lines": func(i int) (string, bool) {
			return fmt.Sprintf("xcodebuild build -scheme Agent%d | tail -1; echo Agent%[1]d", i), false
		},
		"one line in three worktrees": func(int) (string, bool) { return "./gradlew build | tail -1", true },
		"one line in one folder":      func(int) (string, bool) { return "./gradlew build | tail -1", false },
	}
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		for name, agent := range cases {
			t.Run(name, func(t *testing.T) {
				home := newXcodeUser(t, shell)
				home.Write("gradlew", "#!/bin/sh\nxcodebuild -scheme Agent$$; echo Agent$$; exit 65\n")
				home.Write("meet", meet)
				home.Commit()
				var calls, agents []*harness.Call
				for i := range 3 {
					line, isolated := agent(i)
					calls = append(calls, harness.Bash(line+"; ./meet"))
					agents = append(agents, harness.Subagent(calls[i]))
					if isolated {
						agents[i].With("isolation", "worktree")
					}
				}
				home.Chat().Play(harness.Together(agents...))
				for _, call := range calls {
					own := call.Text[strings.LastIndex(call.Text, "\n")+1:]
					if !strings.Contains(call.Context, causeIn(own)) || strings.Count(call.Context, "cannot find") != 1 {
						t.Errorf("%s heard:\n%s", own, call.Context)
					}
				}
			})
		}
	})
}
