package browser

import (
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// TestActivityOfARealConversation reads a transcript that the real client wrote. The call that the guard denies
// would do no harm if it ran.
func TestActivityOfARealConversation(t *testing.T) {
	home := harness.NewHome(t, harness.Allow("Bash", "Write"))
	home.Tool("make", failing)
	home.Env["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1" // the client has no task list otherwise
	home.Install()
	home.Must("buildtrim", "enable", "activity", "archive", "guard")
	home.Must("buildtrim", "config", "set", "guard.deny_commands", "^touch forbidden")
	chat := home.Chat()
	chat.Ask("mend the <cart>",
		harness.Tool("TaskCreate", map[string]any{"subject": "Declare the total", "description": "It is missing."}),
		harness.Tool("Write", map[string]any{"file_path": home.Path("cart.c"), "content": "int total;\n"}),
		harness.Subagent(harness.Bash("echo looking")), harness.Bash("make cart"), harness.Bash("touch forbidden"))
	chat.Say("/compact")
	chat.Ask("carry on")

	tab := newBrowser(t, serve(t, home)).signedIn()
	tab.click("tr.row")
	tab.click(`#summary [href^="/activity/"]`)
	tab.isAt("/activity/" + chat.Session)
	tab.sees("h1", "mend the <cart>")
	for card, text := range map[string]string{
		"Turns": "carry on", "Builds": "make cart", "Tools": "3 calls", "Files touched": "cart.c", "Tasks": "Declare the total",
		"Subagents": "scripted work", "Blocked by the guard": "touch forbidden", "Compactions and archives": chat.Session + ".md",
		"Context use": "Turn 2",
	} {
		tab.until(`[...document.querySelectorAll("h2")].find((h) => h.innerText == %q).closest(".card").textContent.includes(%q)`, card, text)
	}

	chat.Ask("and the tax", harness.Bash("make tax"))
	tab.sees("tr.row", "make tax") // without a reload
	tab.press("4")
	tab.sees(".conversation", "mend the <cart>")
}
