package shell

import (
	"os/exec"
	"strings"
	"testing"
)

func TestQuoteIsMinimal(t *testing.T) {
	for want, argv := range map[string][]string{
		"go test -run=A ./... café":   {"go", "test", "-run=A", "./...", "café"},
		`a '' 'b c' 'it'\''s' '~' if`: {"a", "", "b c", "it's", "~", "if"},
		"'A=1' B=2 '=c'":              {"A=1", "B=2", "=c"},
		"'if'":                        {"if"},
	} {
		if got := Quote(argv...); got != want {
			t.Errorf("Quote(%q) = %s, want %s", argv, got, want)
		}
	}
}

func TestShellsReadQuotedWordsBack(t *testing.T) {
	words := []string{"", "a b", "é\u00a0日本", "{a,b}", "$(ls)"}
	for c := byte(1); c < 0x7f; c++ {
		words = append(words, string(c), string(c)+"ls", "a"+string(c)+"b")
	}
	line := Quote(append([]string{"printf", `%s\0`}, words...)...)
	for _, name := range []string{"sh", "bash", "zsh"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			cmd := exec.CommandContext(t.Context(), name, "-c", line)
			cmd.Env = []string{"HOME=" + t.TempDir()}
			out, err := cmd.Output()
			if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(out) != want {
				t.Errorf("got %q, %v\nwant %q", out, err, want)
			}
		})
	}
}
