// Package install adds buildtrim's entries to Claude Code's settings files and takes them out again.
//
// Every edit is atomic and backed up. It keeps the rest of the file byte for byte, and its mode and any symbolic
// link to it. The entries name no path of this machine and do nothing where buildtrim is missing, so they are
// safe to commit.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// Install puts the running program at its stable path, and adds the hooks and ShowRule to the settings file at
// path. It returns what it did to the program and to the file. If the file is malformed, it changes nothing at all.
func Install(root config.Root, cfg config.Config, path string) ([]Edit, error) {
	trial, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	if err := addCore(trial); err != nil {
		return nil, fmt.Errorf("%s is malformed: %w", path, err)
	}

	program := Edit{Path: root.Binary()}
	change, err := placeRunning(root)
	if err != nil {
		return nil, err
	}
	if change != "" {
		program.Changes = []string{change}
	}
	// Conversations that are open read the prelude too, and it must match the new program.
	if err := claude.WritePrelude(root, cfg); err != nil {
		return []Edit{program}, err
	}
	settings, err := edit(root, path, addCore)
	return []Edit{program, settings}, err
}

func addCore(f *settingsFile) error {
	if !f.allowsShow() {
		if err := f.push(ShowRule, "permissions", "allow"); err != nil {
			return err
		}
		f.receipt.OwnRule = new(false)
		f.note("allowed", ShowRule)
	} else if f.receipt.OwnRule == nil && len(f.hooks(isCore)) == 0 {
		f.receipt.OwnRule = new(true)
	}
	added, removed, err := f.setHooks(isCore, claude.CoreHooks())
	f.note("removed stray hooks for", removed...)
	f.note("added hooks for", added...)
	return err
}

// Files returns every settings file that may hold buildtrim's entries: the user's, the two of dir's project,
// and any other that this user installed into.
func Files(root config.Root, dir string) []string {
	files := []string{User.File(root, dir)}
	if !isHome(dir) { // there, .claude holds the user settings, which under CLAUDE_CONFIG_DIR are another profile's
		files = append(files, Project.File(root, dir), Local.File(root, dir))
	}
	return append(files, slices.Sorted(maps.Keys(readReceipts(root)))...)
}

// Uninstall takes buildtrim's entries out of each file: hooks, the status line, and ShowRule unless the user had
// it before. A file that fails does not stop the others.
func Uninstall(root config.Root, files ...string) ([]Edit, error) {
	var edits []Edit
	var errs []error
	seen := map[string]bool{}
	for _, path := range files {
		if target := resolve(path); !seen[target] {
			seen[target] = true
			done, err := edit(root, path, removeAll)
			edits, errs = append(edits, done), append(errs, err)
		}
	}
	return edits, errors.Join(errs...)
}

func removeAll(f *settingsFile) error {
	ourRule := len(f.hooks(isCore)) > 0
	if f.receipt.OwnRule != nil {
		ourRule = !*f.receipt.OwnRule
	}
	_, removed, err := f.setHooks(func(command string) bool { return isCore(command) || isCompanion(command) }, nil)
	f.note("removed hooks for", removed...)
	if ourRule && f.removeShowRule() {
		f.note("removed the rule", ShowRule)
	}
	if f.removeStatusLine() {
		f.note("removed", "the status line")
	}
	return err
}

// RemovePrelude stops the trimming in conversations that are already open.
func RemovePrelude(root config.Root) error {
	if err := os.Remove(root.Prelude()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// SetCompanionHooks makes these the only events for which the user's settings run `buildtrim companion`.
func SetCompanionHooks(root config.Root, events []claude.Subscription) error {
	var want []claude.Hook
	for _, on := range events {
		if hook := (claude.Hook{Subscription: on, Command: companionCommand()}); !slices.Contains(want, hook) {
			want = append(want, hook)
		}
	}
	return editForCompanions(root, len(want) > 0, func(f *settingsFile) error {
		_, _, err := f.setHooks(isCompanion, want)
		return err
	})
}

// SetStatusLine adds or removes the status line that runs `buildtrim companion status`. It never touches a
// status line of the user's own: adding then fails with ErrOwnStatusLine.
func SetStatusLine(root config.Root, on bool) error {
	return editForCompanions(root, on, func(f *settingsFile) error {
		if on {
			return f.addStatusLine()
		}
		f.removeStatusLine()
		return nil
	})
}

func editForCompanions(root config.Root, needsProgram bool, change func(*settingsFile) error) error {
	if needsProgram && !exists(root.Binary()) {
		if _, err := placeRunning(root); err != nil {
			return err
		}
	}
	_, err := edit(root, User.File(root, ""), change)
	return err
}
