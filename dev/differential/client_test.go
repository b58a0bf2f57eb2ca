package differential

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

var (
	bareWord       = regexp.MustCompile(`^[\w./-]+$`)
	redirectsInput = regexp.MustCompile(`<<|(^|[\s;&|])<[^(]`)
)

func isZsh(shell string) bool { return strings.Contains(filepath.Base(shell), "zsh") }

func quote(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}

// executionString is the argument of -c with which Claude Code runs a command line.
func executionString(shell, snapshot, envFile, line, cwdFile string) string {
	options := `\builtin shopt -u extglob`
	if isZsh(shell) {
		options = `\builtin setopt NO_EXTENDED_GLOB NO_BARE_GLOB_QUAL NO_BRACE_CCL NO_MAGIC_EQUAL_SUBST NO_EQUALS`
	}
	forget := func(name string) string {
		return `{ \builtin unalias -- '` + name + `'; \builtin unset -f -- '` + name + `'; } >/dev/null 2>&1 || true`
	}
	eval := "eval " + quote(line)
	if !redirectsInput.MatchString(line) {
		eval += " < /dev/null"
	}
	return strings.Join([]string{
		"source " + quote(snapshot) + " 2>/dev/null || true",
		strings.TrimSpace(envFile) + "\n:",
		options + " 2>/dev/null || true",
		forget("which"), forget("unsetenv"),
		eval,
		"pwd -P >| " + quote(cwdFile),
	}, " && ")
}

// The suite is only as good as its imitation, so the real client checks that.
func TestLinesStartAsInTheClient(t *testing.T) {
	const envFile = `printf %s "$BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING" > ~/seen`
	files := regexp.MustCompile(`(?s)^source (\S+) .* (\S+)$`)
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			hook := map[string]string{"type": "command", "command": "echo " + quote(envFile) + ` >> "$CLAUDE_ENV_FILE"`}
			home := harness.NewHome(t, harness.Shell(shell), harness.Allow("Bash"),
				harness.Setting("hooks", map[string]any{"SessionStart": []any{map[string]any{"hooks": []any{hook}}}}))
			chat := home.Chat()
			for _, line := range []string{"true", `echo 'a b' "$HOME" 2>&1 | cat`, "cat <<EOF\nx\nEOF", "cat < /dev/null", "true\ntrue # c"} {
				chat.Bash(line)
				seen := home.Read(filepath.Join(home.Dir, "seen"))
				paths := files.FindStringSubmatch(seen)
				if paths == nil || seen != executionString(shell, paths[1], envFile, line, paths[2]) {
					t.Errorf("the client runs %q as:\n%s", line, seen)
				}
			}
			same := chat.Bash(`[ -f /dev/stdout ] && [ /dev/stdout -ef /dev/stderr ] && echo one file`)
			harness.Contains(t, same.Text, "one file")
		})
	}
}
