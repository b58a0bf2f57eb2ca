package harness_test

import (
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestChatReportsWhatTheModelGot(t *testing.T) {
	say := func(event string) any {
		reply := harness.JSON(map[string]any{
			"hookSpecificOutput": map[string]string{"hookEventName": event, "additionalContext": "from " + event},
		})
		return []any{map[string]any{"hooks": []any{map[string]string{"type": "command", "command": "echo '" + reply + "'"}}}}
	}
	home := harness.NewHome(t, harness.Shell("zsh"), harness.Allow("Bash"),
		harness.Setting("hooks", map[string]any{"SessionStart": say("SessionStart"), "PostToolUseFailure": say("PostToolUseFailure")}))
	home.Commit()
	chat := home.Chat()

	failed := chat.Bash(`echo "in ${ZSH_VERSION:+zsh}"; exit 3`)
	if failed.Exit() != 3 || failed.Text != "Exit code 3\nin zsh" || failed.Context != "from PostToolUseFailure" {
		t.Errorf("got %+v", failed)
	}
	harness.Contains(t, chat.Conversation(), "from SessionStart")

	// Each subagent waits for the other, so they finish only if they run in parallel.
	first := harness.Bash(`touch ~/a; until [ -e ~/b ]; do sleep 0.1; done; echo first`)
	second := harness.Bash(`touch ~/b; until [ -e ~/a ]; do sleep 0.1; done; false`)
	where := harness.Bash("pwd")
	chat.Play(harness.Together(harness.Subagent(first), harness.Subagent(second)), harness.Subagent(where).With("isolation", "worktree"))
	if first.Text != "first" || first.Context != "" || second.Context != "from PostToolUseFailure" {
		t.Errorf("got %+v and %+v", first, second)
	}
	harness.Contains(t, where.Text, "worktrees")

	chat.Say("/compact")
	chat.Play(harness.Bash("echo compacted"), harness.Reply("that is all"))
	harness.Lacks(t, chat.Conversation(), "in zsh")

	chat = chat.Resume()
	chat.Bash("echo resumed")
	harness.Contains(t, chat.Conversation(), "compacted", "that is all", "resumed")
}
