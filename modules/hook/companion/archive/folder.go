package archive

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
)

const (
	// maxHeader is the most bytes that are read of a file to tell whether it is an archive.
	maxHeader = 16 << 10
	// partialPrefix starts the name of an archive that is still being written.
	partialPrefix = ".buildtrim-partial-"
)

// Header is what an archive says of itself in its first line.
type Header struct {
	// Name is the name it was saved under. A file that has another is the user's copy.
	Name    string `json:"name"`
	Session string `json:"session"`
	Project string `json:"project"`
	Title   string `json:"title"`
	// Trigger is "auto" or "manual" for a compaction, and "save" for the command.
	Trigger string `json:"trigger"`
}

// File is an archive on disk.
type File struct {
	Header
	Path  string    `json:"path"`
	Saved time.Time `json:"saved"`
	Size  int64     `json:"size"`
}

// Folder is a folder of archives. It may hold the user's own files too.
type Folder string

// FolderOf returns the folder that the settings name. A relative one lies in the project.
func FolderOf(env companion.Env, project string) (Folder, error) {
	dir := cmp.Or(env.Config.Archive.Dir, env.Root.Join("archives"))
	path, err := Resolve(dir, project)
	return Folder(path), err
}

// Resolve makes a path from the settings absolute: "~" is the home folder, and a relative one starts at base.
func Resolve(path, base string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}

// List returns the archives, newest first.
func (f Folder) List() ([]File, error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	files := []File{}
	for _, entry := range entries {
		if file, ok := f.identify(entry); ok {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.Saved.Compare(a.Saved), cmp.Compare(b.Name, a.Name)) })
	return files, err
}

// identify reports whether a folder's entry is a file that was saved as an archive.
func (f Folder) identify(entry fs.DirEntry) (File, bool) {
	format, err := formatOfFile(entry.Name())
	if err != nil || !strings.HasPrefix(entry.Name(), namePrefix) || !entry.Type().IsRegular() {
		return File{}, false
	}
	file := File{Path: filepath.Join(string(f), entry.Name())}
	in, err := os.Open(file.Path)
	if err != nil {
		return File{}, false
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return File{}, false
	}
	file.Saved, file.Size = info.ModTime(), info.Size()
	line, _ := bufio.NewReader(io.LimitReader(in, maxHeader)).ReadString('\n')
	header, marked := strings.CutPrefix(line, format.marker)
	return file, marked && json.NewDecoder(strings.NewReader(header)).Decode(&file.Header) == nil && file.Name == entry.Name()
}

// Find returns the newest archive with this file name or path, or whose session id starts so.
func (f Folder) Find(name string) (File, error) {
	files, err := f.List()
	if err != nil {
		return File{}, err
	}
	for _, file := range files {
		if file.Name == filepath.Base(name) || strings.HasPrefix(file.Session, name) {
			return file, nil
		}
	}
	if name == "" {
		return File{}, fmt.Errorf("no archives in %s", f)
	}
	return File{}, fmt.Errorf("no archive %q in %s", name, f)
}

// Limits says which archives to keep. Zero is no limit.
type Limits struct{ Days, Count int }

// LimitsOf returns the limits in the settings. It refuses to guess them where the file could not be read.
func LimitsOf(env companion.Env) (Limits, error) {
	if env.Config.Damaged {
		return Limits{}, fmt.Errorf("%s has faults, so its limits are not known; see buildtrim doctor", env.Root.ConfigFile())
	}
	return Limits{Days: env.Config.Archive.RetentionDays, Count: env.Config.Archive.MaxCount}, nil
}

// Clean deletes the archives past either limit and returns them. A dry run only returns them.
func (f Folder) Clean(limits Limits, dryRun bool) ([]File, error) {
	files, err := f.List()
	var deleted []File
	for i, file := range files {
		old := limits.Days > 0 && time.Since(file.Saved).Hours()/24 > float64(limits.Days)
		if surplus := limits.Count > 0 && i >= limits.Count; !old && !surplus {
			continue
		}
		if !dryRun {
			if removeErr := os.Remove(file.Path); removeErr != nil {
				err = errors.Join(err, removeErr)
				continue
			}
		}
		deleted = append(deleted, file)
	}
	if !dryRun {
		f.removeAbandoned()
	}
	return deleted, err
}

// removeAbandoned deletes what exports that were killed have left.
func (f Folder) removeAbandoned() {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), partialPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(string(f), entry.Name()))
		}
	}
}

// create makes the folder if it is missing. Since it may lie in a repository, a new one is hidden from git.
func (f Folder) create() error {
	if _, err := os.Stat(string(f)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(string(f), ".gitignore"), []byte("*\n"), 0o600)
}
