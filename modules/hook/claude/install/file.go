package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
)

const (
	keptBackups = 20
	maxLinks    = 40
)

// Edit tells what was done to one settings file.
type Edit struct {
	Path string
	// Changes are phrases such as "added hooks: SessionStart". There are none if the file was right already.
	Changes []string
	// Backup holds the file as it was. It is "" if there was no file, or no change.
	Backup string
}

// receipt remembers what a settings file was like before buildtrim's entries, so that it can be left that way.
type receipt struct {
	Created bool              `json:"created,omitempty"`
	Blank   *string           `json:"blank,omitempty"` // the content of a file with no JSON in it
	Emptied map[string]string `json:"emptied,omitempty"`
	// OwnRule tells whether ShowRule was the user's before it was buildtrim's. It is nil if that is not known.
	OwnRule *bool `json:"own_rule,omitempty"`
}

// settingsFile is a settings file that has been read for editing.
type settingsFile struct {
	*document
	Edit
	receipt receipt

	target string // Path, behind any symbolic links
	exists bool
	data   []byte
	mode   fs.FileMode
}

func readSettings(path string) (*settingsFile, error) {
	f := &settingsFile{Edit: Edit{Path: path}, target: resolve(path), mode: 0o600}
	info, err := os.Stat(path)
	if err == nil {
		f.exists, f.mode = true, info.Mode().Perm()
		f.data, err = os.ReadFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if f.document, err = parseDocument(f.data); err != nil {
		return nil, fmt.Errorf("%s is malformed: %w", path, err)
	}
	return f, nil
}

// resolve follows symbolic links to the file that they name, even if it or its folder does not exist yet.
func resolve(path string) string {
	for range maxLinks {
		if dir := filepath.Dir(path); dir != path {
			if real, err := filepath.EvalSymlinks(dir); err == nil {
				path = filepath.Join(real, filepath.Base(path))
			}
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = filepath.Join(filepath.Dir(path), link)
		}
		path = link
	}
	return path
}

func (f *settingsFile) note(change string, subjects ...string) {
	if len(subjects) > 0 {
		f.Changes = append(f.Changes, change+" "+strings.Join(subjects, ", "))
	}
}

// edit applies change to the settings file at path. If change fails or alters nothing, no settings are written.
func edit(root config.Root, path string, change func(*settingsFile) error) (Edit, error) {
	defer lock(root)()
	f, err := readSettings(path)
	if err != nil {
		return Edit{}, err
	}
	receipts := readReceipts(root)
	if f.receipt = receipts[f.target]; isBlank(f.data) {
		f.receipt = receipt{Created: !f.exists, Blank: new(string(f.data))}
	}
	maps.Copy(f.emptied, f.receipt.Emptied)
	before := f.bytes()
	if err := change(f); err != nil {
		return Edit{}, fmt.Errorf("%s: %w", path, err)
	}
	if bytes.Equal(before, f.bytes()) {
		return f.Edit, nil
	}
	if f.exists {
		if f.Backup, err = backUp(root, path, f.data); err != nil {
			return Edit{}, fmt.Errorf("cannot back up %s: %w", path, err)
		}
	}
	if err := f.write(); err != nil {
		return Edit{}, fmt.Errorf("cannot write %s: %w", path, err)
	}

	f.receipt.Emptied = f.emptied
	delete(receipts, f.target)
	if f.holdsEntries() {
		receipts[resolve(path)] = f.receipt
	}
	return f.Edit, writeReceipts(root, receipts)
}

func (f *settingsFile) holdsEntries() bool {
	return len(f.hooks(isCore))+len(f.hooks(isCompanion)) > 0 || text(f.get("statusLine", "command")) == statusCommand()
}

func (f *settingsFile) write() error {
	switch {
	case !isEmpty(&f.top) || f.receipt.Blank == nil:
		return atomicfile.Write(f.target, f.bytes(), f.mode)
	case f.receipt.Created:
		err := os.Remove(f.target)
		if dir := filepath.Dir(f.Path); filepath.Base(dir) == ".claude" {
			_ = syscall.Rmdir(dir) // only if that left it empty
		}
		return err
	}
	return atomicfile.Write(f.target, []byte(*f.receipt.Blank), f.mode)
}

// lock keeps other buildtrim processes from editing until the returned function is called. Where there is no
// folder to lock, or its file system has no locks, edits are still atomic.
func lock(root config.Root) (unlock func()) {
	dir, err := os.Open(string(root))
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(dir.Fd()), syscall.LOCK_EX)
	return func() { dir.Close() }
}

// backUp keeps a copy in buildtrim's folder. Beside a project's settings, it could be committed by mistake.
func backUp(root config.Root, path string, data []byte) (string, error) {
	backup := root.Join("backups", time.Now().UTC().Format("20060102-150405.000000-")+filepath.Base(path)+".bak")
	if err := atomicfile.Write(backup, data, 0o600); err != nil {
		return "", err
	}
	all, _ := os.ReadDir(root.Join("backups"))
	for _, old := range all[:max(len(all)-keptBackups, 0)] {
		if old.Name() != filepath.Base(backup) {
			_ = os.Remove(root.Join("backups", old.Name()))
		}
	}
	return backup, nil
}

func receiptsFile(root config.Root) string { return root.Join("installed.json") }

// readReceipts returns the receipt of each settings file that holds buildtrim's entries. Entries can be removed
// without one, so a lost or damaged list counts as empty.
func readReceipts(root config.Root) map[string]receipt {
	var receipts map[string]receipt
	data, _ := os.ReadFile(receiptsFile(root))
	if json.Unmarshal(data, &receipts) != nil || receipts == nil {
		return map[string]receipt{}
	}
	return receipts
}

func writeReceipts(root config.Root, receipts map[string]receipt) error {
	data, err := json.MarshalIndent(receipts, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(receiptsFile(root), data, 0o600)
}
