package web

import (
	"os/exec"
	"runtime"
	"syscall"
)

// OpenBrowser shows the dashboard in the user's browser. It returns when the opener does, which for some is when the
// browser closes.
func (s *Server) OpenBrowser() error { return Opener(s.signInURL(s.gate.Ticket())).Run() }

// Opener returns the command that shows an address or a file on the desktop.
func Opener(target string) *exec.Cmd {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.Command(opener, target)
	// In a session of its own, the viewer outlives the Ctrl-C that ends this program.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}
