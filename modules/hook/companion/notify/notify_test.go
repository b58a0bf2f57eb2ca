package notify

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/internal/rig"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// expect checks that an event calls for one message for each of want, which holds it.
func expect(t *testing.T, env companion.Env, event string, want ...string) {
	t.Helper()
	got, err := due(env, &claude.Event{Name: event, SessionID: rig.Session, LastAssistantMessage: "All done."})
	if err != nil || !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("%s: got %q, %v; want %q", event, got, err, want)
	}
}

func TestTurns(t *testing.T) {
	env := rig.Env(t)
	synctest.Test(t, func(t *testing.T) {
		expect(t, env, claude.Stop) // its start is unknown

		expect(t, env, claude.UserPromptSubmit)
		time.Sleep(30 * time.Second)
		expect(t, env, claude.Stop)

		expect(t, env, claude.UserPromptSubmit)
		time.Sleep(31 * time.Second)
		sentBack := env
		sentBack.SentBack = true
		expect(t, sentBack, claude.Stop)
		expect(t, env, claude.Stop, "Finished after 31s. All done.")

		expect(t, env, claude.UserPromptSubmit)
		time.Sleep(time.Hour)
		expect(t, env, stopFailure, "Stopped on an error after 1h0m0s")
	})
}

func TestBuilds(t *testing.T) {
	env := rig.Env(t)
	build := func(session, command string, seconds time.Duration) {
		rig.Build(t, env, session, command, seconds*time.Second, &trim.Report{Verdict: trim.Failed})
	}
	build(rig.Session, "before it was on", 60)
	expect(t, env, claude.UserPromptSubmit)

	build(rig.Session, "quick", 1)
	build("other", "elsewhere", 60)
	expect(t, env, claude.PostToolUse)

	build(rig.Session, "make one", 31)
	build(rig.Session, "make two", 60)
	expect(t, env, claude.PostToolUseFailure, "FAILED make one", "FAILED make two")
	expect(t, env, claude.PostToolUse)

	build(rig.Session, "in the background", 60)
	expect(t, env, claude.UserPromptSubmit, "in the background")
}

func TestTextIsData(t *testing.T) {
	const title, body = `-t "x"`, `" & (do shell script "id") \n <b>`
	for goos, want := range map[string][]string{
		"darwin": {
			"osascript", "-e", "on run argv", "-e", `display notification (item 2 of argv) with title (item 1 of argv) sound name "Glass"`,
			"-e", "end run", "--", title, body,
		},
		"linux": {
			"notify-send", "--app-name=buildtrim", "--hint=string:sound-name:complete", "--", title,
			`" &amp; (do shell script "id") \\n &lt;b&gt;`,
		},
	} {
		if got := notifier(goos, title, body, true); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", goos, got, want)
		}
		if quiet := strings.Join(notifier(goos, title, body, false), " "); strings.Contains(quiet, "sound") {
			t.Errorf("%s: a sound that was not wanted: %s", goos, quiet)
		}
	}
}

// standIn puts a program alone on the PATH, and returns a function that waits for its arguments.
func standIn(t *testing.T, dir, program string) func() string {
	t.Helper()
	t.Setenv("PATH", dir)
	path := filepath.Join(dir, program)
	rig.Write(t, path, "#!/bin/sh\nprintf '%s\\n' \"$@\" END > \"$0.args\"\n")
	return func() string {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if data, _ := os.ReadFile(path + ".args"); strings.HasSuffix(string(data), "END\n") {
				return string(data)
			}
		}
		t.Fatalf("%s did not run", program)
		return ""
	}
}

func TestApprovalIsShownMaskedWithASound(t *testing.T) {
	env, dir := rig.Env(t), t.TempDir()
	env.Config.Notify.Sound = true
	shown := standIn(t, dir, notifier(runtime.GOOS, "", "", false)[0])
	played := standIn(t, dir, "paplay")
	event := &claude.Event{Name: claude.Notification, Cwd: "/src/shop", Message: "Allow\n$(x) API_TOKEN=hunter2hunter2"}
	if reply := rig.Handle(t, Companion{}, env, event); reply != (claude.Reply{}) {
		t.Errorf("the agent was told %+v", reply)
	}
	rig.Contains(t, shown(), "\nClaude Code: shop\nAllow $(x) API_TOKEN=")
	if strings.Contains(shown(), "hunter2") {
		t.Errorf("a secret was shown: %s", shown())
	}
	if runtime.GOOS != "darwin" {
		rig.Contains(t, played(), ".oga")
	}
}

func TestMissingNotifier(t *testing.T) {
	env := rig.Env(t)
	t.Setenv("PATH", t.TempDir())
	note, _ := Companion{}.Switch(env, true)
	rig.Contains(t, note, "is installed")
	if _, err := (Companion{}).Handle(env, &claude.Event{Name: claude.Notification}); err == nil {
		t.Error("no fault was reported")
	}
}

func BenchmarkHandle(b *testing.B) {
	env := rig.Env(b)
	for range 100 {
		rig.Build(b, env, rig.Session, "make", time.Second, &trim.Report{Verdict: trim.Passed})
	}
	for _, event := range []string{claude.UserPromptSubmit, claude.PostToolUse} {
		b.Run(event, func(b *testing.B) {
			for b.Loop() {
				rig.Handle(b, Companion{}, env, &claude.Event{Name: event, SessionID: rig.Session})
			}
		})
	}
}
