package install

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
	"github.com/buildtrim/buildtrim/modules/hook/internal/samefile"
	"github.com/buildtrim/buildtrim/modules/shell"
)

// placeRunning puts the running program at the path by which hooks call it, and says what that took.
func placeRunning(root config.Root) (change string, err error) {
	program, err := os.Executable()
	if err == nil {
		change, err = place(root, resolve(program))
	}
	if err != nil {
		return "", fmt.Errorf("cannot install %s: %w", root.Binary(), err)
	}
	return change, nil
}

// place copies program, so that it outlives a clone, a download or Go's build cache. A package manager's
// program is linked instead, so that its upgrades carry over.
func place(root config.Root, program string) (string, error) {
	stable := root.Binary()
	link, _ := os.Readlink(stable)
	if entry := managedEntry(program); entry != "" && !samefile.Is(filepath.Dir(entry), filepath.Dir(stable)) {
		if link == entry {
			return "", nil
		}
		return "linked to " + entry, replaceWithLink(stable, entry)
	}
	data, err := os.ReadFile(program)
	if err != nil {
		return "", err
	}
	if old, err := os.ReadFile(stable); err == nil && link == "" && bytes.Equal(old, data) {
		return "", os.Chmod(stable, 0o700)
	}
	return "copied this program there", atomicfile.Write(stable, data, 0o700)
}

// managedEntry returns the path on PATH at which Homebrew or go install keeps program across upgrades, or "".
func managedEntry(program string) string {
	dir := goBin()
	if prefix, _, brewed := strings.Cut(program, "/Cellar/"); brewed {
		dir = filepath.Join(prefix, "bin")
	}
	entry := filepath.Join(dir, "buildtrim")
	onPath := slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(d string) bool { return samefile.Is(d, dir) })
	if onPath && filepath.IsAbs(entry) && resolve(entry) == program && (dir != goBin() || !isLink(entry)) {
		return entry
	}
	return ""
}

// goBin is where go install puts programs, as far as the environment tells.
func goBin() string {
	home, _ := os.UserHomeDir()
	goPath, _, _ := strings.Cut(os.Getenv("GOPATH"), ":")
	return cmp.Or(os.Getenv("GOBIN"), filepath.Join(cmp.Or(goPath, filepath.Join(home, "go")), "bin"))
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func replaceWithLink(path, target string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temporary := path + "." + strconv.Itoa(os.Getpid())
	defer os.Remove(temporary)
	if err := os.Symlink(target, temporary); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// PathAdvice returns a line for a shell profile that puts buildtrim on PATH, or "" if it is there.
func PathAdvice(root config.Root) string {
	if _, err := exec.LookPath("buildtrim"); err == nil {
		return ""
	}
	return `export PATH="$PATH":` + shell.Quote(filepath.Dir(root.Binary()))
}
