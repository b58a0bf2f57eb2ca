package web

import (
	"os/exec"
	"runtime"
	"syscall"
)

// OpenBrowser shows the dashboard in the user's browser. It returns when the opener does, which for some is when the
// browser closes.
func (s *Server) OpenBrowser() error {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.Command(opener, s.signInURL(s.gate.Ticket()))
	// In a session of its own, the browser outlives the Ctrl-C that ends the server.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Run()
}
