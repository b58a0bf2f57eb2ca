package e2e

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// runner runs a script as some agent does, and returns all its output and its status.
type runner func(t *testing.T, home *harness.Home, script string) (string, int)

func onPipes(shell string, flags ...string) runner {
	return func(_ *testing.T, home *harness.Home, script string) (string, int) {
		// A login shell's profile may reset the PATH.
		out := home.Run("", shell, append(flags, "PATH="+home.Env["PATH"]+"\n"+script)...)
		return out.Stdout + out.Stderr, out.Exit
	}
}

func onTerminal(env ...string) runner {
	return func(t *testing.T, home *harness.Home, script string) (string, int) {
		cmd := home.Command("bash", "-c", "(\n"+script+"\n)\nexit $?")
		cmd.Env = append(append(cmd.Env, "TERM=xterm-256color"), env...)
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 30})
		harness.Check(t, err)
		defer terminal.Close()
		text, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
		return string(text), harness.ExitStatus(t, cmd.Wait())
	}
}

func TestPageForOtherAgents(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(harness.Repo("docs", "other-agents.md"))
	harness.Check(t, err)
	builds := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	followUps := regexp.MustCompile("`(buildtrim show --[^`]+)`").FindAllStringSubmatch(string(page), -1)
	if len(builds) == 0 || len(followUps) == 0 {
		t.Fatal("the page has no commands")
	}

	for name, run := range map[string]runner{
		"Codex CLI":      onPipes("zsh", "-lc"),
		"OpenCode":       onPipes("bash", "-c"),
		"Gemini CLI":     onTerminal(),
		"Cursor":         onTerminal("CI=1"),
		"GitHub Actions": onPipes("bash", "-eo", "pipefail", "-c"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := newXcodeUser(t)
			harness.Check(t, os.RemoveAll(home.Config))
			delete(home.Env, "CLAUDE_CONFIG_DIR")
			harness.Check(t, os.Symlink(harness.Binary(t), filepath.Join(home.Bin, "buildtrim")))
			home.Write("ios/Podfile", "")
			home.Commit()

			for _, block := range builds {
				text, exit := run(t, home, block[1])
				_, digest, _ := strings.Cut(text, "(exit 65")
				harness.Contains(t, digest, causeIn("Shop"))
				if whole := strings.Contains(block[1], "cat build.log"); exit != 65 || !whole && strings.Count(text, "\n") > 20 {
					t.Errorf("%sexit %d:\n%s", block[1], exit, harness.Excerpt(text))
				}
			}
			harness.Contains(t, home.Read("junit.xml"), "<testsuite", "Cart.swift")
			for _, command := range followUps {
				if text, exit := run(t, home, command[1]); exit != 0 || !strings.Contains(text, ".swift") {
					t.Errorf("%s: exit %d:\n%s", command[1], exit, text)
				}
			}
		})
	}
}
