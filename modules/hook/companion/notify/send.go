package notify

import (
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

// send starts the notifier and does not wait for it.
func send(title, body string, sound bool) error {
	if sound && runtime.GOOS != "darwin" {
		// Many Linux desktops ignore a notification's own sound, so that is the last resort.
		sound = start("canberra-gtk-play", "--id=complete") != nil &&
			start("paplay", "/usr/share/sounds/freedesktop/stereo/complete.oga") != nil
	}
	return start(notifier(runtime.GOOS, title, body, sound)...)
}

// notifier returns the command that shows a notification. The text is in arguments of its own, never in a script.
func notifier(goos, title, body string, sound bool) []string {
	if goos == "darwin" {
		script := "display notification (item 2 of argv) with title (item 1 of argv)"
		if sound {
			script += ` sound name "Glass"`
		}
		return []string{"osascript", "-e", "on run argv", "-e", script, "-e", "end run", "--", title, body}
	}
	argv := []string{"notify-send", "--app-name=buildtrim"}
	if sound {
		argv = append(argv, "--hint=string:sound-name:complete")
	}
	// notify-send reads backslash escapes in the body, and the desktop reads markup.
	body = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	return append(argv, "--", title, body)
}

// start runs a program in a session of its own with no output, so that the client does not wait for it.
func start(argv ...string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
