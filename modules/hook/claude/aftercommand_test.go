package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	firstError  = "Cart.swift:1:2: error: cannot find 'total' in scope"
	secondError = "Sync.swift:3:4: error: missing return in closure"
	pipedLine   = "swift build 2>&1 | tail"
)

func newCore(t *testing.T) Core {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("CLAUDE_PLUGIN_ROOT", "")
	root := config.Root(t.TempDir())
	return Core{Root: root, Config: config.Default(), Store: history.Open(root, config.Default())}
}

// piped records a build of pipedLine that ran in dir.
func piped(t *testing.T, c Core, dir, output string, status int) {
	t.Helper()
	b := &history.Build{
		Argv: []string{"swift", "build"}, Dir: dir, Session: "s", Passthrough: true,
		Call: &history.Call{ID: dir, Line: standin.LineHash(pipedLine), Dir: dir, Started: time.Now()},
	}
	recording, err := c.Store.Begin(b)
	if err != nil {
		t.Fatal(err)
	}
	trimmer := trim.New(trim.Options{Argv: b.Argv})
	_, _ = trimmer.Write([]byte(output))
	b.Report = trimmer.Finish(trim.Exit{Code: status})
	if err := recording.Finish(b); err != nil {
		t.Fatal(err)
	}
}

func after(t *testing.T, c Core, e Event, response map[string]string) string {
	t.Helper()
	e.ToolName, e.SessionID = "Bash", "s"
	e.ToolResponse, _ = json.Marshal(response)
	reply, err := c.Handle(&e)
	if err != nil {
		t.Fatal(err)
	}
	return reply.Context
}

func TestOnlyWhatIsMissingIsAdded(t *testing.T) {
	both := firstError + "\n" + secondError + "\n"
	for name, c := range map[string]struct {
		output      string
		status      int
		failure     string
		response    map[string]string
		want, lacks []string
	}{
		"all hidden":     {both, 1, "", map[string]string{"stdout": "done"}, []string{"FAILED", "'total'", "missing return"}, nil},
		"one shown":      {both, 1, "", map[string]string{"stdout": secondError}, []string{"FAILED", "'total'"}, []string{"missing return"}},
		"status hidden":  {both, 1, "", map[string]string{"stdout": both}, []string{"FAILED", "exit 1"}, []string{"'total'", "missing return"}},
		"verdict shown":  {both, 1, "", map[string]string{"stdout": both + "** BUILD FAILED **"}, nil, nil},
		"nothing hidden": {both, 1, "Exit code 1\n" + both, nil, nil, nil},
		"passed":         {"Build complete!\n", 0, "", map[string]string{"stdout": ""}, nil, nil},
		"past the preview": {
			both, 1, "", map[string]string{"stdout": strings.Repeat("x\n", previewChars) + both, "persistedOutputPath": "/saved"},
			[]string{"'total'", "missing return"}, nil,
		},
	} {
		core := newCore(t)
		piped(t, core, "/app", c.output, c.status)
		e := Event{Name: PostToolUse, Cwd: "/app", ToolInput: ToolInput{Command: pipedLine}, Error: c.failure}
		if c.failure != "" {
			e.Name = PostToolUseFailure
		}
		got := after(t, core, e, c.response)
		if len(c.want) == 0 && got != "" {
			t.Errorf("%s: added %q", name, got)
		}
		for _, part := range append(c.want, c.lacks...) {
			if strings.Contains(got, part) != slices.Contains(c.want, part) {
				t.Errorf("%s: wrong about %q in %q", name, part, got)
			}
		}
		if again := after(t, core, e, c.response); again != "" {
			t.Errorf("%s: told twice: %q", name, again)
		}
	}
}

func TestEachAgentHearsOfItsOwnBuilds(t *testing.T) {
	core := newCore(t)
	piped(t, core, "/one", firstError, 1)
	piped(t, core, "/two", secondError, 1)
	if got := after(t, core, Event{Name: PostToolUse, Cwd: "/one", ToolInput: ToolInput{Command: "ls"}}, nil); got != "" {
		t.Errorf("another command was told %q", got)
	}
	for _, c := range [][2]string{{"/two", "missing return"}, {"/one", "'total'"}} {
		got := after(t, core, Event{Name: PostToolUse, Cwd: c[0], ToolInput: ToolInput{Command: pipedLine}}, nil)
		if !strings.Contains(got, c[1]) || strings.Count(got, "FAILED") != 1 {
			t.Errorf("%s was told %q", c[0], got)
		}
	}
}

func TestABackgroundFailureReachesItsAgentLater(t *testing.T) {
	core := newCore(t)
	after(t, core, Event{Name: PostToolUse, AgentID: "a", ToolInput: ToolInput{Command: pipedLine, RunInBackground: true}}, nil)
	piped(t, core, "/app", firstError, 1)
	for _, agent := range []string{"", "b", "a"} {
		got := after(t, core, Event{Name: PostToolUse, AgentID: agent, ToolInput: ToolInput{Command: "ls"}}, nil)
		if strings.Contains(got, "'total'") != (agent == "a") {
			t.Errorf("agent %q was told %q", agent, got)
		}
	}
}

func TestALinkToTheAgentsDirectoryIsThatDirectory(t *testing.T) {
	core, dir := newCore(t), t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Fatal(err)
	}
	piped(t, core, link, firstError, 1)
	piped(t, core, "/other", secondError, 1)
	e := Event{Name: PostToolUse, Cwd: dir, ToolInput: ToolInput{Command: pipedLine}}
	if got := after(t, core, e, nil); !strings.Contains(got, "'total'") || strings.Contains(got, "Relative paths") {
		t.Errorf("got %q", got)
	}
	if got := after(t, core, e, nil); !strings.Contains(got, "Relative paths start at /other") {
		t.Errorf("got %q", got)
	}
}
