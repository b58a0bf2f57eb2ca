package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// Cover adds a Markdown file, or a folder of them, to what search covers from every project.
func (l *Library) Cover(path string) error {
	path, info, err := existing(path)
	if err != nil {
		return err
	}
	if !info.IsDir() && !isMarkdown(path) {
		return fmt.Errorf("%s is not a Markdown file or a folder", path)
	}
	ignore := l.without(l.Config.Memory.Ignore, path)
	if within(path, l.resolve(ignore)...) {
		return fmt.Errorf("%s lies in a folder that memory.ignore lists", path)
	}
	return l.setPaths(append(l.without(l.Config.Memory.Documents, path), path), ignore)
}

// Forget deletes the note with this id, or takes a file or folder out of search without touching it.
func (l *Library) Forget(id string) error {
	if note := l.notePath(id); note != "" {
		return os.Remove(note)
	}
	path, _, err := existing(id)
	added := slices.Contains(l.resolve(l.Config.Memory.Documents), path)
	if err != nil && !added {
		return fmt.Errorf("%q is no note, file or folder", id)
	}
	documents, ignore := l.without(l.Config.Memory.Documents, path), l.Config.Memory.Ignore
	// Undoing a Cover is enough, unless the path is covered anyway.
	if err == nil && (!added || within(path, append(l.resolve(documents), l.Project)...)) {
		ignore = append(l.without(ignore, path), path)
	}
	return l.setPaths(documents, ignore)
}

// existing returns a path's real form, also with an error that says it does not exist.
func existing(path string) (string, os.FileInfo, error) {
	info, statErr := os.Stat(path)
	path, err := filepath.Abs(path)
	return realPath(path), info, errors.Join(statErr, err)
}

// without returns the paths of a setting that do not name top or something under it.
func (l Library) without(paths []string, top string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		resolved := l.resolve([]string{path})
		return len(resolved) == 1 && within(resolved[0], top)
	})
}

func (l *Library) setPaths(documents, ignore []string) error {
	set := func(key string, setting *[]string, paths []string) error {
		if slices.Equal(*setting, paths) {
			return nil
		}
		*setting = paths
		return config.Set(l.Root, key, paths...)
	}
	return errors.Join(set("memory.documents", &l.Config.Memory.Documents, documents), set("memory.ignore", &l.Config.Memory.Ignore, ignore))
}
