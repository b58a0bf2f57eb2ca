package companion_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/internal/rig"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// fake subscribes to Stop, and to PreToolUse for Bash and Edit.
type fake struct {
	name   string
	handle func(companion.Env) (claude.Reply, error)
}

func (f fake) About() companion.About {
	return companion.About{Name: f.name, Events: []claude.Subscription{{Event: claude.Stop}, {Event: claude.PreToolUse, Matcher: "Bash|Edit"}}}
}

func (f fake) Handle(env companion.Env, _ *claude.Event) (claude.Reply, error) { return f.handle(env) }

func TestHandlers(t *testing.T) {
	all := []companion.Companion{
		fake{"panics", func(companion.Env) (claude.Reply, error) { panic("oops") }},
		fake{"fails", func(companion.Env) (claude.Reply, error) { return claude.Reply{}, errors.New("full") }},
		fake{"sends-back", func(companion.Env) (claude.Reply, error) { return claude.Reply{Continue: "go on"}, nil }},
		fake{"listens", func(env companion.Env) (claude.Reply, error) {
			if env.SentBack {
				return claude.Reply{User: "sent back"}, nil
			}
			return claude.Reply{User: "heard"}, nil
		}},
	}
	const stop, heard = `{"hook_event_name":"Stop"}`, `{"systemMessage":"heard"}`
	for _, c := range []struct{ on, event, want, faults string }{
		{"", stop, "", ""},
		{"Listens", stop, heard, ""},
		{"listens", `{"hook_event_name":"PreToolUse","tool_name":"Edit"}`, heard, ""},
		{"listens", `{"hook_event_name":"PreToolUse","tool_name":"MultiEdit"}`, "", ""},
		{"listens", `{"hook_event_name":"PostToolUse","tool_name":"Edit"}`, "", ""},
		{"listens sends_back", stop, `{"decision":"block","reason":"go on","systemMessage":"sent back"}`, ""},
		{"panics fails listens", stop, heard, "Stop hook: panic: oops;Stop hook: fails: full;"},
	} {
		var env companion.Env
		env.Config.Companions = strings.Fields(c.on)
		var out bytes.Buffer
		faults := ""
		claude.Dispatch(strings.NewReader(c.event), &out, func(err error) { faults += err.Error() + ";" }, companion.Handlers(env, all)...)
		if got := strings.TrimSpace(out.String()); got != c.want || faults != c.faults {
			t.Errorf("%s with %q on: got %s with faults %q", c.event, c.on, got, faults)
		}
	}
}

func TestState(t *testing.T) {
	env := rig.Env(t)
	dir := env.Root.Join("companions", "state")
	rig.Check(t, companion.Save(env, "a", "idle", 1))
	rig.Age(t, filepath.Join(dir, "a-idle.json"), 8*24*time.Hour)
	rig.Check(t, companion.Save(env, "a", "../../odd", 2))
	rig.OwnerOnly(t, string(env.Root))
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder holds %v, want only the new file", files)
	}
	rig.Write(t, filepath.Join(dir, "a-damaged.json"), "3x")
	for session, want := range map[string]int{"../../odd": 2, "idle": 0, "damaged": 0} {
		if got := companion.Load[int](env, "a", session); got != want {
			t.Errorf("%s: got %d, want %d", session, got, want)
		}
	}
}

func TestCursor(t *testing.T) {
	env := rig.Env(t)
	var cursor companion.Cursor
	expect := func(want string) {
		t.Helper()
		builds, err := cursor.Next(env, rig.Session)
		got := ""
		for _, b := range builds {
			got += b.Command
		}
		if got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	run := func(commands string) {
		for _, command := range commands {
			rig.Build(t, env, rig.Session, string(command), 0, &trim.Report{Verdict: trim.Passed})
		}
	}
	expect("")
	run("a")
	expect("a")
	expect("")

	background := &history.Build{Command: "&", Dir: t.TempDir(), Session: rig.Session}
	recording, err := history.Open(env.Root, env.Config).Begin(background)
	rig.Check(t, err)
	run("bcde")
	expect("bcde")
	background.Report = &trim.Report{Verdict: trim.Passed}
	rig.Check(t, recording.Finish(background))
	run("f")
	expect("&f")
	expect("")
}

func TestBrief(t *testing.T) {
	if got := companion.Brief(" a\r\n\tb\x00\x1bc "); got != "a b c" {
		t.Errorf("got %q", got)
	}
	got := companion.Brief(strings.Repeat("é", 180) + " ghp_" + strings.Repeat("aB3x", 9) + strings.Repeat(" é", 5000))
	if strings.Contains(got, "aB3x") || utf8.RuneCountInString(got) != 200 || !strings.HasSuffix(got, "…") {
		t.Errorf("got %q", got)
	}
}
