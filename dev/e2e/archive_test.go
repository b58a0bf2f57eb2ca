package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// archiveUser has a make that fails and the named companions on. The agent may run only make and buildtrim.
func archiveUser(t *testing.T, sandbox bool, companions ...string) *harness.Home {
	home := harness.NewHome(t, harness.Allow("Bash(make:*)", "Bash(buildtrim:*)"),
		harness.Setting("sandbox", map[string]any{"enabled": sandbox}))
	home.Tool("make", "echo 'cart.c:3:1: error: total is undeclared'; exit 2")
	home.Install()
	for _, name := range companions {
		home.Must("buildtrim", "enable", name)
	}
	return home
}

func withAndWithoutSandbox(t *testing.T, test func(t *testing.T, sandbox bool)) {
	t.Run("plain", func(t *testing.T) { test(t, false) })
	t.Run("sandbox", func(t *testing.T) { test(t, true) })
}

func TestArchiveOutlivesCompaction(t *testing.T) {
	withAndWithoutSandbox(t, func(t *testing.T, sandbox bool) {
		home := archiveUser(t, sandbox, "archive")
		home.Must("buildtrim", "config", "set", "archive.dir", "~/my archives")
		home.Must("buildtrim", "config", "set", "archive.template", "Saved {session_id} as {export_path}")
		chat := home.Chat()
		chat.Ask("mend the cart with API_TOKEN=Zq8xLm3Vt7Rb2Nw9",
			harness.Subagent(harness.Bash("echo from a subagent")), harness.Bash("make"), harness.Reply("the very last words"))
		chat.Say("/compact")
		chat.Play()

		saved, err := filepath.Glob(filepath.Join(home.Dir, "my archives", "*.md"))
		if err != nil || len(saved) != 1 {
			t.Fatalf("archives: %v, %v", saved, err)
		}
		harness.Contains(t, home.Read(saved[0]),
			"mend the cart", "command: make", "total is undeclared", "the very last words", "echo from a subagent")
		harness.Lacks(t, home.Read(saved[0]), "Zq8x")
		harness.Contains(t, chat.Conversation(),
			"Saved "+chat.Session+" as "+saved[0], "Builds still failing", "- make (buildtrim show ", "total is undeclared")
	})
}

func TestHandoverIsOfferedOnce(t *testing.T) {
	withAndWithoutSandbox(t, func(t *testing.T, sandbox bool) {
		home := archiveUser(t, sandbox, "archive")
		chat := home.Chat()
		chat.Bash("make")
		chat.Ask("/handover the rounding", harness.Reply("# Handover note\n\n## Goal\nRound `total` as {\"mode\": \"even\"} says."))
		harness.Contains(t, chat.Conversation(), "## Key files", "stressed follows: the rounding")

		next := func(chat *harness.Chat) string {
			defer chat.Close()
			chat.Play()
			return chat.Conversation()
		}
		harness.Lacks(t, next(chat.Resume()), "left this handover note")
		harness.Contains(t, next(home.Chat()), "left this handover note", "Round `total`", "total is undeclared")
		harness.Lacks(t, next(home.Chat()), "left this handover note")

		home.Must("buildtrim", "uninstall")
		if home.Exists(filepath.Join(home.Config, "skills", "handover")) {
			t.Error("uninstall left the skill")
		}
	})
}

func TestAgentSearchesMemory(t *testing.T) {
	withAndWithoutSandbox(t, func(t *testing.T, sandbox bool) {
		home := archiveUser(t, sandbox, "archive", "memory")
		home.Write("old.md", "# Obsolete\nRounding was once different.\n")
		home.Must("buildtrim", "memory", "add", "Totals are rounded half to even.")
		chat := home.Chat()
		chat.Ask("why do we round?", harness.Reply("Because of the auditors."))
		harness.Contains(t, chat.Conversation(), "`buildtrim search WORDS`")
		chat.Say("/compact")
		harness.Contains(t, home.Must("buildtrim", "search", "rounding"), "Obsolete")

		home.Must("rm", "old.md")
		home.Write("docs/new.md", "# Fresh\nIt rounds.\n")
		found := chat.Bash("buildtrim search rounding").Text
		harness.Contains(t, found, "why do we round?", "Fresh")
		harness.Lacks(t, found, "Obsolete")
		if !strings.HasPrefix(found, "note") {
			t.Errorf("the note is not first:\n%s", found)
		}
		harness.Contains(t, chat.Bash("buildtrim memory get docs/new.md:1").Text, "It rounds.")
	})
}
