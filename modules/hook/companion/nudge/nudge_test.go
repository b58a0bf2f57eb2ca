package nudge

import (
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/internal/rig"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// play acts out a conversation and returns the steps, counted from 1, at which nudge spoke. The steps are
// prompt, edit, ls, stop, offer (a stop on an open offer), and builds: pass, cut (interrupted), or the letters of the
// problems that it fails on, where ? is an unexplained failure, E the machine's fault and F a flaky test.
// lint: before a build makes it another one, and other: puts it in another conversation.
func play(tb testing.TB, env companion.Env, script string) (spoke []int, said string) {
	tb.Helper()
	for i, step := range strings.Fields(script) {
		event := &claude.Event{Name: claude.PostToolUse, SessionID: rig.Session, ToolName: "Bash"}
		switch step {
		case "prompt":
			event.Name, event.ToolName = claude.UserPromptSubmit, ""
		case "edit":
			event.ToolName = "Edit"
		case "stop":
			event.Name, event.ToolName, event.LastAssistantMessage = claude.Stop, "", "Done."
		case "offer":
			event.Name, event.ToolName, event.LastAssistantMessage = claude.Stop, "", "Want me to go on?"
		case "ls":
		default:
			session, command := rig.Session, "make test"
			if rest, ok := strings.CutPrefix(step, "other:"); ok {
				session, step = "other", rest
			}
			if rest, ok := strings.CutPrefix(step, "lint:"); ok {
				command, step = "make lint", rest
			}
			rig.Build(tb, env, session, command, 0, report(step))
		}
		if reply := rig.Handle(tb, Companion{}, env, event); reply != (claude.Reply{}) {
			spoke, said = append(spoke, i+1), reply.Context+reply.Continue
		}
	}
	return spoke, said
}

func report(step string) *trim.Report {
	switch step {
	case "pass":
		return &trim.Report{Verdict: trim.Passed}
	case "cut":
		return &trim.Report{Verdict: trim.Interrupted}
	}
	r := &trim.Report{Verdict: trim.Failed}
	for _, letter := range strings.Trim(step, "?") {
		p := trim.Problem{Kind: trim.KindError, Fingerprint: string(letter), Flaky: letter == 'F'}
		if letter == 'E' {
			p.Kind = trim.KindEnvironment
		}
		r.Problems = append(r.Problems, p)
	}
	return r
}

func TestConversations(t *testing.T) {
	for script, want := range map[string][]int{
		// The same failure again and again.
		"a a":                {},
		"a a a ls ls":        {3},
		"a a a a":            {3, 4},
		"a a b a":            {},
		"a a pass a a":       {},
		"a lint:a a lint:a":  {},
		"a lint:pass a ls a": {5},

		// A build that it broke.
		"prompt pass a stop":                    {4},
		"prompt pass ? stop":                    {4},
		"prompt edit a stop":                    {4},
		"prompt a ab stop":                      {4},
		"prompt pass a cut lint:pass stop":      {6},
		"prompt pass stop prompt a stop":        {6},
		"other:pass prompt edit a stop":         {5},
		"other:a prompt edit ab stop":           {5},
		"prompt pass a stop stop":               {4},
		"prompt pass a stop b stop":             {4},
		"prompt pass a stop stop prompt a stop": {4},

		// One that it did not.
		"prompt pass a pass stop":     {},
		"prompt a stop":               {},
		"prompt a edit a stop":        {},
		"prompt ab edit a stop":       {},
		"prompt a ab a stop":          {},
		"other:pass prompt a stop":    {},
		"other:a prompt edit a stop":  {},
		"prompt pass other:a stop":    {},
		"prompt pass E stop":          {},
		"prompt pass F stop":          {},
		"prompt pass cut stop":        {},
		"pass a prompt stop":          {},
		"prompt edit prompt a stop":   {},
		"other:? prompt edit ? stop ": {},

		// An open offer.
		"prompt offer offer":              {2},
		"prompt offer offer prompt offer": {2, 5},
		"prompt pass a stop offer":        {4},
	} {
		if got, _ := play(t, rig.Env(t), script); !slices.Equal(got, want) {
			t.Errorf("%s: spoke at %v, want %v", script, got, want)
		}
	}
}

func TestAnotherBuildShowsATestFixed(t *testing.T) {
	const ok = "ok  \tshop/cart\t0.01s\n"
	for _, c := range []struct {
		command, output string
		fixed           bool
	}{
		{"go test ./...", ok, true},
		{"go test ./cart", ok, true},
		{"go test -race -count=1 ./...", ok, true},
		{"go test -short ./...", ok, false},
		{"go test -v -run T ./cart", "=== RUN   TestTotal\n--- PASS: TestTotal (0.00s)\nPASS\n" + ok, true},
		{"go test ./sync", "ok  \tshop/sync\t0.01s\n", false},
		{"go vet ./...", "", false},
	} {
		env := rig.Env(t)
		run := func(command, output string, exit int) {
			trimmer := trim.New(trim.Options{Argv: strings.Fields(command)})
			_, _ = trimmer.Write([]byte(output))
			rig.Build(t, env, rig.Session, command, 0, trimmer.Finish(trim.Exit{Code: exit}))
		}
		play(t, env, "prompt edit")
		run("go test -run Total ./cart", "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 41\nFAIL\nFAIL\tshop/cart\t0.01s\n", 1)
		run(c.command, c.output, 0)
		if _, said := play(t, env, "stop"); (said == "") != c.fixed {
			t.Errorf("after %s it said %q", c.command, said)
		}
	}
}

func TestWhatItSays(t *testing.T) {
	for script, want := range map[string][]string{
		"a a a":                   {"buildtrim", "`make test`", "3 times", "buildtrim show "},
		"edit a lint:a stop":      {"still failing", "`make test`", "`make lint`"},
		"prompt lint:pass  offer": {"buildtrim", "do it now"},
	} {
		_, said := play(t, rig.Env(t), script)
		rig.Contains(t, said, want...)
	}
}

func TestYieldsToAnotherHookThatSentTheTurnBack(t *testing.T) {
	event := &claude.Event{Name: claude.Stop, StopHookActive: true, LastAssistantMessage: "Want me to go on?"}
	if reply := rig.Handle(t, Companion{}, rig.Env(t), event); reply.Continue != "" {
		t.Errorf("sent back twice in a row: %s", reply.Continue)
	}
}

func TestVagueOffer(t *testing.T) {
	for want, messages := range map[bool][]string{
		true: {
			"Want me to continue?", "I found the cause. Want me to fix it?\n", "**Would you like me to add tests?**",
			"Two files are done.\r\n\r\nShall I do the rest?\r\n", "Should I go ahead?", "Do you want me to update main.go too? Just say so.",
			"I removed A or B. That leaves C — want me to keep going?",
		},
		false: {
			"", "Done.", "Want me to continue? I went ahead anyway, and all of the tests pass now.", "Want me to go on?\n\nAll done.",
			"Should I use Postgres or SQLite?", "Which account should I use?", "Want me to push this?", "Shall I delete the old tables?",
			"What is the API's address?", `The dialog now says "Want me to save?"`, "It prints `Should I retry?`", "> Want me to help?",
			"```\nShould I retry?\n```",
		},
	} {
		for _, message := range messages {
			if vagueOffer(message) != want {
				t.Errorf("vagueOffer(%q) = %v", message, !want)
			}
		}
	}
}

func BenchmarkHandle(b *testing.B) {
	env := rig.Env(b)
	play(b, env, "prompt "+strings.Repeat("abcdefgh pass ", 50))
	for _, step := range []string{"ls", "stop"} {
		b.Run(step, func(b *testing.B) {
			for b.Loop() {
				play(b, env, step)
			}
		})
	}
}
