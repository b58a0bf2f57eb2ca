package activity

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// newEnv holds the recorded conversation, and one called "made" of these lines, a second apart.
func newEnv(t *testing.T, lines ...string) companion.Env {
	env := companion.Env{Root: config.Root(filepath.Join(t.TempDir(), "build-trimmer")), Config: config.Default()}
	dir := filepath.Join(env.Root.ClaudeDir(), "projects", "p")
	var text strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&text, `{"timestamp":"2027-01-02T10:00:%02dZ",%s}`+"\n", i, line)
	}
	err := os.CopyFS(dir, os.DirFS("../../transcript/testdata"))
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "made.jsonl"), []byte(text.String()), 0o600)); err != nil {
		t.Fatal(err)
	}
	return env
}

func read(t *testing.T, env companion.Env, id string) *Conversation {
	t.Helper()
	c, err := new(Follower).Read(env, id)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestRecorded(t *testing.T) {
	env := newEnv(t)
	for _, id := range []string{"recorded", "made"} {
		if _, err := archive.SaveNow(env, "/", id); err != nil {
			t.Fatal(err)
		}
	}
	c := read(t, env, "recorded")
	var turns []string
	for _, turn := range c.Turns {
		turns = append(turns, fmt.Sprint(turn.Prompt, " ", turn.Calls))
	}
	equal(t, turns, []string{"fix the cart 10", "(a background task ended) 0", "carry on 0"})
	equal(t, c.Tools[:2], []Tool{{"Bash", 3, 1}, {"Agent", 2, 0}})
	equal(t, c.Files, []File{{"/home/dev/project/a.txt", 1, 2}})
	equal(t, c.Tasks, []Task{{"Fix cart", "in_progress", "1"}})
	equal(t, []any{len(c.Subagents), c.Subagents[0].Description, c.Subagents[0].Calls}, []any{2, "Look around", 1})
	equal(t, []any{len(c.Compactions), c.Compactions[0].Trigger, len(c.Archives)}, []any{1, "manual", 1})

	list, err := List(env, 10)
	equal(t, err, nil)
	equal(t, list, []Summary{c.Summary}) // not the empty one
	equal(t, []string{c.Title, c.Dir}, []string{"fix the cart", "/home/dev/project"})
}

func TestTurns(t *testing.T) {
	prompt := func(text string) string { return `"type":"user","message":{"content":"` + text + `"}` }
	message := func(id string, context, output int, block string) string {
		return fmt.Sprintf(`"type":"assistant","message":{"id":%q,"usage":{"input_tokens":1,"cache_read_input_tokens":%d,"output_tokens":%d},"content":[%s]}`,
			id, context-1, output, block)
	}
	call := func(id, tool, input string) string {
		return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input)
	}
	result := func(id string, failed bool) string {
		return fmt.Sprintf(`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":%v}]}`, id, failed)
	}
	c := read(t, newEnv(t,
		prompt("/model"),
		prompt("use API_TOKEN=Zq8xLm3Vt7Rb2Nw9"),
		message("m1", 900, 5, call("1", "Edit", `{"file_path":"refused"}`)),
		message("m1", 900, 40, call("2", "TodoWrite", `{"todos":[{"content":"a","status":"completed"},{"content":"b","status":"pending"}]}`)),
		result("1", true),
		`"type":"attachment","attachment":{"type":"queued_command","prompt":"and this"}`,
		result("2", false),
		message("m2", 300, 2, `{"type":"text","text":"done"}`),
		`"type":"assistant","message":{"model":"<synthetic>","content":"No response requested."}`,
		`"torn`,
	), "made")
	if len(c.Turns) != 1 || !strings.HasPrefix(c.Title, "use API_TOKEN=") || strings.Contains(c.Title, "Zq8x") {
		t.Fatalf("got %+v", c)
	}
	equal(t, c.Turns[0], Turn{c.Title, time.Date(2027, 1, 2, 10, 0, 1, 0, time.UTC), 6 * time.Second, 2, 300, 42})
	equal(t, []int{c.Context, c.PeakContext, len(c.Files), c.Unreadable}, []int{300, 900, 0, 1})
	equal(t, c.Tasks, []Task{{Subject: "a", Status: "completed"}, {Subject: "b", Status: "pending"}})
}

func TestUnknownID(t *testing.T) {
	env := newEnv(t)
	for _, id := range []string{"", "rec", "../p/recorded", "*"} {
		if _, err := new(Follower).Read(env, id); !errors.Is(err, ErrNotFound) {
			t.Errorf("%q: %v", id, err)
		}
	}
}

func TestFollowingGivesWhatOneReadDoes(t *testing.T) {
	env := newEnv(t)
	path := filepath.Join(env.Root.ClaudeDir(), "projects", "p", "recorded.jsonl")
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	// The transcript grows by whole lines, stops inside some and before the end of others, and at last shrinks.
	var sizes []int
	for i, c := range whole {
		if c == '\n' {
			sizes = append(sizes, i+1-[]int{0, 0, 0, 1, 0, 0, 9}[len(sizes)%7])
		}
	}
	var follower Follower
	for _, size := range append(sizes, len(whole), len(whole), sizes[len(sizes)/2]) {
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := follower.Read(env, "recorded")
		if err != nil {
			t.Fatal(err)
		}
		equal(t, got, read(t, env, "recorded"))
	}
}
