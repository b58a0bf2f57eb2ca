package harness

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Terminal is the interactive client, in a tmux server of its own. It is stopped when the test ends.
type Terminal struct {
	home   *Home
	model  *model
	socket string
}

// Terminal starts the interactive client in the project, past its first-run questions. Without tmux the test is skipped.
func (h *Home) Terminal() *Terminal {
	tb := h.tb
	tb.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		tb.Skip(err)
	}
	h.Write(filepath.Join(h.Config, ".claude.json"), JSON(map[string]any{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  map[string]any{"approved": []string{"scripted"}},
		"projects":               map[string]any{h.Project: map[string]any{"hasTrustDialogAccepted": true}},
	}))
	client, model := h.client("--permission-mode", "default")
	t := &Terminal{home: h, model: model, socket: filepath.Join(h.Tmp, "tmux")}
	start := t.tmux(append([]string{"new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "160", "-y", "50"}, client.Args...)...)
	start.Dir, start.Env = client.Dir, client.Env
	out, err := start.Output()
	Check(tb, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(out)))
	Check(tb, err)
	tb.Cleanup(func() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // so that it writes nothing while the home is removed
		_ = t.tmux("kill-server").Run()
	})
	t.Await("❯")
	return t
}

func (t *Terminal) tmux(args ...string) *exec.Cmd {
	return exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", t.socket}, args...)...)
}

// Play starts a turn in which the model makes the calls in order. It does not wait for the turn to end.
func (t *Terminal) Play(calls ...*Call) {
	t.home.tb.Helper()
	name := t.model.add(calls, false)
	Check(t.home.tb, t.tmux("send-keys", "-l", name).Run())
	t.Await(name)
	t.Enter()
}

// Enter presses the Enter key.
func (t *Terminal) Enter() {
	t.home.tb.Helper()
	Check(t.home.tb, t.tmux("send-keys", "Enter").Run())
}

// Await waits until the screen shows text, and returns the screen.
func (t *Terminal) Await(text string) string {
	t.home.tb.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		screen, err := t.tmux("capture-pane", "-p").Output()
		if strings.Contains(string(screen), text) {
			return string(screen)
		}
		if err != nil || time.Now().After(deadline) {
			t.home.tb.Fatalf("the screen never showed %q (%v):\n%s", text, err, screen)
		}
	}
}
