package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/internal/samefile"
)

// Scope names one of Claude Code's settings files.
type Scope string

// The scopes, from the lowest precedence to the highest.
const (
	User    Scope = "user"    // every project of this user
	Project Scope = "project" // one project, for everyone who checks it out
	Local   Scope = "local"   // one project, for this user
)

// Scopes lists every Scope, from the lowest precedence to the highest.
func Scopes() []Scope { return []Scope{User, Project, Local} }

// ParseScope returns the Scope of that name.
func ParseScope(name string) (Scope, error) {
	for _, scope := range Scopes() {
		if strings.EqualFold(name, string(scope)) {
			return scope, nil
		}
	}
	return "", fmt.Errorf("unknown scope %q: use user, project or local", name)
}

// File returns the scope's settings file for someone who works in dir.
func (s Scope) File(root config.Root, dir string) string {
	switch s {
	case Project:
		return filepath.Join(projectOf(dir), ".claude", "settings.json")
	case Local:
		return filepath.Join(projectOf(dir), ".claude", "settings.local.json")
	default:
		return filepath.Join(root.ClaudeDir(), "settings.json")
	}
}

// projectOf returns the top of the git repository around dir, or a folder on the way there that has its own
// .claude. Outside a repository it is dir. A home folder that is kept in git does not count as one.
func projectOf(dir string) string {
	nearest := ""
	for at := dir; !isHome(at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if nearest == "" && exists(filepath.Join(at, ".claude")) {
			nearest = at
		}
		if exists(filepath.Join(at, ".git")) {
			return cmp.Or(nearest, at)
		}
	}
	return dir
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return samefile.Is(dir, home)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
