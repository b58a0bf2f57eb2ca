package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const recorded = "../../transcript/testdata/recorded.jsonl"

func newEnv(t testing.TB) companion.Env {
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	return companion.Env{Root: config.Root(filepath.Join(t.TempDir(), "build-trimmer")), Config: config.Default()}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func handle(t *testing.T, env companion.Env, event claude.Event) claude.Reply {
	t.Helper()
	reply, err := Companion{}.Handle(env, &event)
	if err != nil {
		t.Error(err)
	}
	return reply
}

// exchange is a transcript in which text is the prompt, the reply, a tool's argument and its result.
func exchange(text string) string {
	quoted, _ := json.Marshal(text)
	return strings.ReplaceAll(`{"type":"user","message":{"content":TEXT}}
{"type":"assistant","message":{"content":[{"type":"text","text":TEXT},{"type":"tool_use","id":"1","name":"T","input":{"k":TEXT}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":TEXT}]}}
`, "TEXT", string(quoted))
}

func TestEveryFormatKeepsTextAsText(t *testing.T) {
	const markup = "--></title></pre><script>alert(1)</script> & \\n \"q\": \"v\",\n## forged\n<h2>forged</h2>\n{\"title\":\"forged\"}\n```"
	long := strings.Repeat("a long line ", 300_000) + "needle"
	path := writeFile(t, filepath.Join(t.TempDir(), "s.jsonl"),
		exchange(markup)+"{\"torn\n"+exchange("API_TOKEN=Zq8xLm3Vt7Rb2Nw9")+exchange(long))
	for _, format := range formats() {
		t.Run(format.name, func(t *testing.T) {
			file, err := Folder(t.TempDir()).write(path, format.name, Header{Session: "../s", Project: markup})
			check(t, err)
			text := readFile(t, file.Path)
			if strings.Contains(text, "Zq8x") || !strings.Contains(strings.ToLower(text), "unreadable") {
				t.Error("the secret shows, or the torn line is not counted")
			}
			if format.name == "html" && strings.Contains(text, "<script") || format.name == "json" && !json.Valid([]byte(text)) {
				t.Errorf("text became markup: %.2000s", text)
			}
			var bodies []string
			last := 0
			check(t, ReadExchanges(file.Path, func(p history.Passage) bool {
				if p.Line != last {
					bodies, last = append(bodies, ""), p.Line
				}
				bodies[len(bodies)-1] += p.Body
				return true
			}))
			if len(bodies) != 3 || strings.Count(bodies[0], markup) != 4 || strings.Count(bodies[2], long) != 4 {
				t.Errorf("read back as %.300q", bodies)
			}
		})
	}
}

func TestCompaction(t *testing.T) {
	for _, test := range []struct {
		setting, trigger string
		saved            bool
	}{{"both", "auto", true}, {"both", "manual", true}, {"auto", "auto", true}, {"auto", "manual", false}, {"manual", "auto", false}} {
		env, project := newEnv(t), history.Project(t.TempDir())
		env.Config.Archive = config.ArchiveSettings{
			Trigger: test.setting, Format: "markdown", Dir: "{session_id}", Template: "{export_path}|{session_id}|{timestamp}|{other}",
		}
		handle(t, env, claude.Event{Name: claude.PreCompact, SessionID: "s", Cwd: project, Trigger: test.trigger, TranscriptPath: recorded})
		after := claude.Event{Name: claude.SessionStart, SessionID: "s", Cwd: project, Source: "compact"}
		told := handle(t, env, after).Context
		files, err := Folder(filepath.Join(project, "{session_id}")).List()
		check(t, err)
		if (len(files) == 1) != test.saved || (told != "") != test.saved {
			t.Fatalf("%+v: saved %v and told %q", test, files, told)
		}
		if !test.saved {
			continue
		}
		parts := strings.Split(told, "|")
		if _, err := time.Parse(time.RFC3339, parts[2]); err != nil || parts[0] != files[0].Path || parts[1] != "s" || parts[3] != "{other}" {
			t.Errorf("told %q", told)
		}
		for path, want := range map[string]os.FileMode{files[0].Path: 0o600, filepath.Dir(files[0].Path): 0o700} {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
				t.Errorf("%s: %v, %v", path, info.Mode(), err)
			}
		}
		if again := handle(t, env, after).Context; again != "" {
			t.Errorf("a compaction that saved nothing was told %q", again)
		}
	}
}

func TestFailedExportIsToldToTheUser(t *testing.T) {
	env := newEnv(t)
	reply, err := Companion{}.Handle(env, &claude.Event{Name: claude.PreCompact, Trigger: "auto", TranscriptPath: t.TempDir()})
	if err == nil || reply != (claude.Reply{User: "buildtrim could not archive this conversation: " + err.Error()}) {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestCleanDeletesOnlyArchives(t *testing.T) {
	for _, test := range []struct {
		limits Limits
		left   int
	}{{Limits{}, 3}, {Limits{Days: 30}, 2}, {Limits{Count: 1}, 1}, {Limits{Days: 10, Count: 2}, 1}} {
		folder := Folder(t.TempDir())
		age := func(path string, days int) {
			check(t, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days)))
		}
		var ours, theirs []string
		for i, format := range formats() {
			file, err := folder.write(recorded, format.name, Header{Session: fmt.Sprint(i)})
			check(t, err)
			age(file.Path, 20*i)
			ours = append(ours, file.Path)
		}
		for name, text := range map[string]string{
			"notes.md": "mine", "conversation-20200101-000000.000-x.md": "mine", "conversation-copy.md": readFile(t, ours[0]),
			filepath.Join("kept", filepath.Base(ours[0])): readFile(t, ours[0]),
		} {
			theirs = append(theirs, writeFile(t, filepath.Join(string(folder), name), text))
			age(theirs[len(theirs)-1], 99)
		}
		abandoned := writeFile(t, filepath.Join(string(folder), partialPrefix+"1"), "")
		age(abandoned, 1)
		for _, dryRun := range []bool{true, false} {
			if deleted, err := folder.Clean(test.limits, dryRun); err != nil || len(deleted) != 3-test.left {
				t.Errorf("%+v: deleted %v, %v", test.limits, deleted, err)
			}
		}
		for _, path := range slices.Concat(ours, theirs, []string{abandoned}) {
			want := slices.Contains(theirs, path) || slices.Contains(ours[:test.left], path)
			if _, err := os.Stat(path); (err == nil) != want {
				t.Errorf("%+v: %s: %v", test.limits, path, err)
			}
		}
	}
}

func TestStillFailing(t *testing.T) {
	build := func(id, key string, exit int, log string) *history.Build {
		trimmer := trim.New(trim.Options{Argv: []string{"swift", "test"}})
		_, _ = trimmer.Write([]byte(log))
		return &history.Build{ID: id, Key: key, Report: trimmer.Finish(trim.Exit{Code: exit, Interrupted: exit > 128})}
	}
	const started = "Test Case 'A.testOne' started at 2027-01-02 10:00:00.000\n"
	var got []string
	for _, b := range stillFailing([]*history.Build{
		build("stopped", "a", 130, ""),
		build("a2", "a", 1, "no\n"),
		build("all", "all", 0, started+"Test Case 'A.testOne' passed (0.1 seconds)\n"),
		build("b2", "b", 0, ""),
		build("one", "one", 1, started+"Test Case 'A.testOne' failed (0.1 seconds)\n"),
		build("c1", "c", 1, ""),
		build("b1", "b", 1, "no\n"),
		build("a1", "a", 1, "no\n"),
	}) {
		got = append(got, b.ID)
	}
	if !slices.Equal(got, []string{"a2", "c1"}) {
		t.Errorf("got %v", got)
	}
}

func TestFailingBuildsAreToldAfterCompaction(t *testing.T) {
	env, dir := newEnv(t), t.TempDir()
	t.Setenv("TMPDIR", t.TempDir())
	run := func(session, command string, exit int) {
		b := &history.Build{Argv: []string{command}, Command: command, Key: command, Dir: dir, Session: session}
		recording, err := history.Open(env.Root, env.Config).Begin(b)
		check(t, err)
		b.Report = trim.New(trim.Options{}).Finish(trim.Exit{Code: exit})
		check(t, recording.Finish(b))
	}
	run("s", "long-ago", 1)
	run("s", "mended", 1)
	run("s", "mended", 0)
	run("other", "elsewhere", 1)
	for range 2 * recentBuilds {
		run("s", "often", 1)
	}
	for _, want := range []string{"often long-ago", "long-ago"} {
		handle(t, env, claude.Event{Name: claude.PreCompact, SessionID: "s", Cwd: dir, Trigger: "auto", TranscriptPath: recorded})
		if want == "long-ago" {
			run("s", "often", 0) // while the client compacts
		}
		var got []string
		for line := range strings.Lines(handle(t, env, claude.Event{Name: claude.SessionStart, SessionID: "s", Source: "compact"}).Context) {
			if strings.HasPrefix(line, "- ") {
				got = append(got, strings.Fields(line)[1])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("told of %q, want %q", got, want)
		}
	}
}

func TestHandoverNote(t *testing.T) {
	for reply, want := range map[string]string{
		"# Handover note\n\n## Goal\nx\n":                "## Goal\nx",
		"Here it is.\r\n\r\n## Handover Note: cart\r\nx": "x",
		"# Handover note\n":                              "",
		"I can write a Handover note\nif you like":       "",
		"Like this:\n```\n# Handover note\nx\n```":       "",
		"# Design\n## Handover note\nx":                  "",
	} {
		if got := handoverNote(reply); got != want {
			t.Errorf("%q gives %q, want %q", reply, got, want)
		}
	}
}

func TestHandoverIsOfferedOnceInItsProject(t *testing.T) {
	env, project := newEnv(t), t.TempDir()
	inside := filepath.Dir(writeFile(t, filepath.Join(project, "sub", "a"), ""))
	check(t, os.Mkdir(filepath.Join(project, ".git"), 0o700))
	handle(t, env, claude.Event{
		Name: claude.Stop, Cwd: inside,
		LastAssistantMessage: "# Handover note\nfix the cart API_TOKEN=Zq8xLm3Vt7Rb2Nw9\n" + strings.Repeat("é", maxOffered),
	})
	if reply := handle(t, env, claude.Event{Name: claude.SessionStart, Source: "startup", Cwd: t.TempDir()}); reply != (claude.Reply{}) {
		t.Errorf("another project got %+v", reply)
	}
	var offers atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			offer := handle(t, env, claude.Event{Name: claude.SessionStart, Source: "startup", Cwd: project}).Context
			if offer == "" {
				return
			}
			offers.Add(1)
			if !strings.Contains(offer, "fix the cart") || strings.Contains(offer, "Zq8x") || !strings.Contains(offer, "The rest is in") || len(offer) > 10000 {
				t.Errorf("offered %.300q, %d bytes", offer, len(offer))
			}
		})
	}
	if group.Wait(); offers.Load() != 1 {
		t.Errorf("offered %d times", offers.Load())
	}
}

func TestSkill(t *testing.T) {
	const path = "skills/handover/SKILL.md"
	for _, test := range []struct {
		name, file, text string
		own              bool
	}{
		{"another skill", "skills/other/SKILL.md", "mine", false},
		{"an earlier release's", path, sealed("old"), false},
		{"the user's", path, "mine", true},
		{"ours, edited", path, "mine\n" + sealed(skill), true},
		{"the user's command", "commands/handover.md", "mine", true},
	} {
		env := newEnv(t)
		before := writeFile(t, filepath.Join(env.Root.ClaudeDir(), test.file), test.text)
		installed := filepath.Join(env.Root.ClaudeDir(), path)
		for _, on := range []bool{true, true, false, false} {
			note, err := Companion{}.Switch(env, on)
			check(t, err)
			data, _ := os.ReadFile(installed)
			if (note != "") != (on && test.own) || (string(data) == sealed(skill)) != (on && !test.own) {
				t.Errorf("%s, on %v: note %q, skill %.20q", test.name, on, note, data)
			}
		}
		if data, _ := os.ReadFile(before); strings.HasPrefix(test.text, "mine") != (string(data) == test.text) {
			t.Errorf("%s: left %.20q", test.name, data)
		}
	}
}

func BenchmarkExport(b *testing.B) {
	text := strings.Repeat(readFile(b, recorded), 100)
	path, folder := writeFile(b, filepath.Join(b.TempDir(), "s.jsonl"), text), Folder(b.TempDir())
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		file, err := folder.write(path, "markdown", Header{})
		check(b, errors.Join(err, os.Remove(file.Path)))
	}
}
