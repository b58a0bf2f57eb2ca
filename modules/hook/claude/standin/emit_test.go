package standin

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// scriptsAfterOneMore writes a hashed stand-in for false, and returns all such files in dir.
func scriptsAfterOneMore(t *testing.T, ticket Ticket, dir string) []string {
	t.Helper()
	if (standIn{word: "false", hashing: required}).code(Shell{}, ticket) == "" {
		t.Fatal("there is no stand-in")
	}
	scripts, _ := filepath.Glob(filepath.Join(dir, scriptPrefix+"*"))
	return scripts
}

// shortRoot makes a Root whose program fits a #! line, wherever the temporary folder is.
func shortRoot(t *testing.T) config.Root {
	t.Helper()
	t.Chdir(t.TempDir())
	root := config.Root("root")
	if err := os.MkdirAll(root.SessionsDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestAHashedStandInThatAShellReadsRunsTheProgram(t *testing.T) {
	root := shortRoot(t)
	cmd := exec.Command("/bin/sh", scriptsAfterOneMore(t, Ticket{Root: root}, root.SessionsDir())[0])
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || len(out) > 0 {
		t.Errorf("got %v and %q, want what false gives", cmd.ProcessState, out)
	}
}

func TestOldStandInsLeaveTheSandboxsFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can write to any folder")
	}
	ticket := Ticket{Root: shortRoot(t), TempDir: t.TempDir()}
	if err := os.Chmod(ticket.Root.SessionsDir(), 0o500); err != nil {
		t.Fatal(err)
	}
	old := scriptsAfterOneMore(t, ticket, ticket.TempDir)[0]
	scriptsAfterOneMore(t, ticket, ticket.TempDir)
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-2*scriptAge)); err != nil {
		t.Fatal(err)
	}
	if scripts := scriptsAfterOneMore(t, ticket, ticket.TempDir); len(scripts) != 2 {
		t.Errorf("got %q, want the two new ones", scripts)
	}
}
