package archive

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
)

//go:embed SKILL.md
var skill string

const sealStart = "\n<!-- buildtrim "

// sealed appends a checksum, by which any release can tell its skill from one that a user wrote or edited.
func sealed(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%s%x -->\n", text, sealStart, sum[:6])
}

func isOurSkill(path string) bool {
	data, _ := os.ReadFile(path)
	text, _, _ := strings.Cut(string(data), sealStart)
	return string(data) == sealed(text)
}

// Switch installs or removes the /handover skill. It implements companion.Switcher.
func (Companion) Switch(env companion.Env, on bool) (string, error) {
	path := filepath.Join(env.Root.ClaudeDir(), "skills", "handover", "SKILL.md")
	ours := isOurSkill(path)
	if !on {
		if !ours {
			return "", nil
		}
		err := os.Remove(path)
		// The folders go only if they are empty, and never if they are links.
		if syscall.Rmdir(filepath.Dir(path)) == nil {
			_ = syscall.Rmdir(filepath.Dir(filepath.Dir(path)))
		}
		return "", err
	}
	// A skill would hide a command of the same name.
	for _, own := range []string{path, filepath.Join(env.Root.ClaudeDir(), "commands", "handover.md")} {
		if _, err := os.Lstat(own); err == nil && !ours {
			return fmt.Sprintf("Your own /handover stays as it is (%s). To have its note offered to the next conversation, "+
				"let the agent reply with it under the heading \"# %s\".", own, handoverTitle), nil
		}
	}
	return "", atomicfile.Write(path, []byte(sealed(skill)), 0o600)
}
