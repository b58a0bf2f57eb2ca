package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// companionUser has the named companions on, and a make that fails while the file "broken" exists.
func companionUser(t *testing.T, names string, opts ...harness.Option) *harness.Home {
	t.Helper()
	home := harness.NewHome(t, append([]harness.Option{harness.Allow("Bash(make:*)", "Bash(touch:*)", "Edit", "Write")}, opts...)...)
	home.Tool("make", `[ -e broken ] || exit 0; echo 'cart.c:4:2: error: expected expression'; exit 2`)
	home.Install()
	home.Must("buildtrim", append([]string{"enable"}, strings.Fields(names)...)...)
	return home
}

func writeCall(path, content string) *harness.Call {
	return harness.Tool("Write", map[string]any{"file_path": path, "content": content})
}

// standInNotifier takes the place of the desktop's notifier, and returns a function that waits for a notification
// with this text and returns all so far, one on each line.
func standInNotifier(t *testing.T, home *harness.Home) func(text string) string {
	t.Helper()
	home.Write("notified", "")
	for _, program := range []string{"notify-send", "osascript"} {
		home.Tool(program, `printf '%s\n' "$*" >> "`+home.Path("notified")+`"`)
	}
	return func(text string) string {
		t.Helper()
		harness.Eventually(t, "a notification says "+text, func() bool { return strings.Contains(home.Read("notified"), text) })
		return home.Read("notified")
	}
}

// TestGuard uses only calls that do no harm if they run.
func TestGuard(t *testing.T) {
	t.Parallel()
	home := companionUser(t, "guard")
	home.Must("buildtrim", "config", "set", "guard.deny_commands", "^touch forbidden")
	command, edit := harness.Bash("make && touch forbidden"), writeCall(home.Path(".env"), "A=1")
	inSubagent := harness.Bash("touch forbidden")
	unapproved := harness.Bash("mkfifo unapproved")
	chat := home.Chat()
	chat.Play(command, edit, harness.Subagent(inSubagent), writeCall(home.Path(".env.example"), "A="), harness.Bash("touch fine"), unapproved)

	harness.Contains(t, command.Text, "buildtrim guard", "user-pattern")
	harness.Contains(t, inSubagent.Text, "buildtrim guard", "user-pattern")
	harness.Contains(t, edit.Text, "buildtrim guard", "protected-file")
	harness.Lacks(t, unapproved.Text, "buildtrim")
	for file, want := range map[string]bool{"forbidden": false, ".env": false, "unapproved": false, ".env.example": true, "fine": true} {
		if home.Exists(file) != want {
			t.Errorf("%s exists: %v, want %v", file, !want, want)
		}
	}

	home.Must("buildtrim", "disable", "guard")
	if call := chat.Resume().Bash("touch forbidden"); call.Failed {
		t.Errorf("with guard off: %s", call.Text)
	}
}

func TestMemoryWatch(t *testing.T) {
	t.Parallel()
	home := companionUser(t, "memory-watch")
	short, long := writeCall(home.Path("a/memory/MEMORY.md"), "- a fact\n"), writeCall(home.Path("b/memory/MEMORY.md"), strings.Repeat("- a fact\n", 31))
	home.Chat().Play(short, long)
	harness.Lacks(t, short.Context, "a/memory")
	harness.Contains(t, long.Context, "31 lines", "first 200", "topic files")
}

func TestNudge(t *testing.T) {
	t.Parallel()
	for name, opts := range map[string][]harness.Option{
		"plain":   nil,
		"sandbox": {harness.Setting("sandbox", map[string]any{"enabled": true})},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chat := companionUser(t, "nudge", opts...).Chat()
			count := func(text string, want int) {
				t.Helper()
				if got := strings.Count(chat.Conversation(), text); got != want {
					t.Errorf("the agent read %q %d times, want %d", text, got, want)
				}
			}

			second, third := harness.Bash("make"), harness.Bash("make")
			chat.Play(harness.Bash("make"), harness.Bash("touch broken"), harness.Bash("make"), harness.Reply("It is done."),
				second, third, harness.Reply("It fails. Want me to look into it?"))
			harness.Lacks(t, second.Context, "nudge")
			harness.Contains(t, third.Context, "failed the same way 3 times")
			harness.Contains(t, chat.Conversation(), "still failing: `make`")
			count("open offer", 0)

			after := harness.Bash("touch continued")
			chat.Play(harness.Reply("Want me to go on?"), after, harness.Reply("Want me to go on?"), harness.Bash("touch twice"))
			harness.Contains(t, chat.Conversation(), "open offer", after.Text)
			count("Stop hook feedback", 2)
		})
	}
}

func TestNotify(t *testing.T) {
	t.Parallel()
	home := companionUser(t, "notify nudge")
	home.Must("buildtrim", "config", "set", "notify.after_seconds", "0")
	await := standInNotifier(t, home)
	home.Write("broken", "")
	home.Chat().Play(harness.Bash("make"), harness.Reply("Want me to go on?"), harness.Reply("All $(touch injected) done"))

	await("FAILED make")
	all := await("All $(touch injected) done")
	harness.Contains(t, all, "Claude Code: project", "Finished after")
	if strings.Count(all, "\n") != 2 || home.Exists("injected") {
		t.Errorf("want one notification for the build and one for the turn's real end, got:\n%s", all)
	}
}

// TestInteractiveClient covers what only a terminal has: the prompt for approval and the status line.
func TestInteractiveClient(t *testing.T) {
	t.Parallel()
	home := companionUser(t, "notify status")
	await := standInNotifier(t, home)
	home.Write("broken", "")
	terminal := home.Terminal()
	terminal.Await("context ░░░░░░░░░░ 0%")

	terminal.Play(harness.Bash("make"), harness.Bash("mkfifo unapproved"))
	await("needs your permission")
	terminal.Enter()
	screen := terminal.Await("3 in, 3 out") // the scripted model reports one token each way for a request
	if !regexp.MustCompile(`make failed \(\w+\) · turn \w+, 3 in, 3 out · context ░+ 0%`).MatchString(screen) {
		t.Errorf("no status line on the screen:\n%s", screen)
	}
}
