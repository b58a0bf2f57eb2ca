package config

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/internal/atomicfile"
)

// Set checks a value and writes it to config.toml, keeping the rest of the file and its comments.
// A list takes any number of values.
func Set(root Root, key string, values ...string) error {
	return set(root.ConfigFile(), key, values)
}

func set(path, key string, values []string) error {
	cfg := Default()
	setting, err := cfg.Lookup(key)
	if err != nil {
		return err
	}
	if err := setting.assignWords(values); err != nil {
		return err
	}
	f, err := readFile(path)
	if err != nil {
		return fmt.Errorf("%w\nFix that line first, or start again with: buildtrim config reset", err)
	}
	return f.save(f.with(setting))
}

// Reset removes one key from config.toml, so that its default holds. It removes an unknown key too.
func Reset(root Root, key string) error {
	f, err := readFile(root.ConfigFile())
	if err != nil {
		return err
	}
	e, found := f.find(key)
	if !found {
		_, err := new(Config).Lookup(key)
		return err
	}
	return f.save(slices.Concat(f.data[:f.lineStart(e)], f.data[f.nextLine(e):]))
}

// ResetAll returns every setting to its default. The companions that are on stay on.
func ResetAll(root Root) error {
	cfg, _ := Load(root)
	f := &file{path: root.ConfigFile()}
	if len(cfg.Companions) == 0 {
		return f.save(nil)
	}
	companions, err := cfg.Lookup("companions")
	if err != nil {
		return err
	}
	return f.save(f.with(companions))
}

func (f *file) find(key string) (entry, bool) {
	for _, e := range slices.Backward(f.entries) {
		if sameKey(e.key(), key) {
			return e, true
		}
	}
	return entry{}, false
}

// with returns the file's text with the setting's value in it.
func (f *file) with(s Setting) []byte {
	path := strings.Split(s.Key, ".")
	assignment := func(depth int) []byte { return []byte(strings.Join(path[depth:], ".") + " = " + s.String()) }
	if e, found := f.find(s.Key); found {
		return slices.Concat(f.data[:e.start], assignment(e.depth), f.data[e.end:])
	}
	newline := []byte("\n")
	if bytes.Contains(f.data, []byte("\r\n")) {
		newline = []byte("\r\n")
	}
	insert := func(at, depth int) []byte {
		head := f.data[:at]
		if at > 0 && head[at-1] != '\n' {
			head = slices.Concat(head, newline)
		}
		return slices.Concat(head, assignment(depth), newline, f.data[at:])
	}
	for _, table := range f.tables {
		if len(path) > 1 && sameKey(table.key(), path[0]) {
			return insert(f.nextLine(table), 1)
		}
	}
	// With no table of its own, the key goes above the first table, dotted if need be.
	for _, e := range slices.Backward(f.entries) {
		if e.depth == 0 {
			return insert(f.nextLine(e), 0)
		}
	}
	if len(f.tables) == 0 {
		return insert(len(f.data), 0)
	}
	return insert(0, 0)
}

func (f *file) lineStart(e entry) int { return bytes.LastIndexByte(f.data[:e.start], '\n') + 1 }

func (f *file) nextLine(e entry) int {
	if i := bytes.IndexByte(f.data[e.end:], '\n'); i >= 0 {
		return e.end + i + 1
	}
	return len(f.data)
}

// save writes the file through any symlink, unless the edit made it unreadable.
func (f *file) save(data []byte) error {
	if _, err := parseFile(f.path, data); err != nil {
		return fmt.Errorf("this key has to be edited by hand: %w", err)
	}
	path := f.path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicfile.Write(path, data, 0o600)
}
