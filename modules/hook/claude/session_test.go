package claude

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
)

func TestSessionStartAddsOneLineAndGreetsOnce(t *testing.T) {
	core := newCore(t)
	envFile := filepath.Join(t.TempDir(), "env.sh")
	t.Setenv("CLAUDE_ENV_FILE", envFile)
	if err := os.WriteFile(envFile, []byte("export OTHER=1"), 0o600); err != nil {
		t.Fatal(err)
	}
	// Start-up and a compaction, each through both routes, and then two events through one.
	for i, c := range []struct {
		plugin string
		greets bool
	}{{"", true}, {"/p", false}, {"/p", true}, {"", false}, {"", true}, {"", true}} {
		t.Setenv("CLAUDE_PLUGIN_ROOT", c.plugin)
		reply, err := core.Handle(&Event{Name: SessionStart, SessionID: "s"})
		if err != nil || (reply.Context != "") != c.greets || len(reply.Context) >= 300 {
			t.Errorf("event %d: got %q, %v", i, reply.Context, err)
		}
	}
	if got, _ := os.ReadFile(envFile); string(got) != "export OTHER=1\n"+standin.SourceLine(core.Root)+"\n" {
		t.Errorf("the env file holds %q", got)
	}
}

func TestAHandlersFaultCostsOnlyItsReply(t *testing.T) {
	var out strings.Builder
	var faults []error
	Dispatch(strings.NewReader(`{"hook_event_name":"Stop"}`), &out, func(err error) { faults = append(faults, err) },
		func(*Event) (Reply, error) { panic("broken") },
		func(*Event) (Reply, error) { return Reply{}, errors.New("failed") },
		func(*Event) (Reply, error) { return Reply{Continue: "go on"}, nil })
	if want := `{"decision":"block","reason":"go on"}` + "\n"; out.String() != want || len(faults) != 2 {
		t.Errorf("got %q and faults %v", out.String(), faults)
	}
}
