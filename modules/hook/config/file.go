package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// file is a settings file, with the place of each key in it.
type file struct {
	path    string
	data    []byte
	values  map[string]any
	entries []entry
	tables  []entry
}

// entry is a key with its value, or a table's header.
type entry struct {
	path       []string // the key, after the table that it stands in
	depth      int      // how many parts of path name that table
	start, end int      // byte offsets
}

func (e entry) key() string { return strings.Join(e.path, ".") }

// readFile reads a settings file. A missing one is empty.
func readFile(path string) (*file, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseFile(path, bytes.TrimPrefix(data, []byte("\ufeff")))
}

func parseFile(path string, data []byte) (*file, error) {
	f := &file{path: path, data: data}
	if len(data) == 0 {
		return f, nil
	}
	if err := toml.Unmarshal(data, &f.values); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return nil, fmt.Errorf("%s line %d: %w", path, line, err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		var e entry
		for parts := node.Key(); parts.Next(); {
			e.path = append(e.path, string(parts.Node().Data))
			e.start = int(parts.Node().Raw.Offset)
		}
		if node.Kind != unstable.KeyValue {
			table, e.end = e.path, e.start
			f.tables = append(f.tables, e)
			continue
		}
		e.path, e.depth = append(table[:len(table):len(table)], e.path...), len(table)
		e.start, e.end = int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length)
		f.entries = append(f.entries, e)
	}
	return f, nil
}

// value returns what the file gives for an entry.
func (f *file) value(e entry) any {
	var value any = f.values
	for _, part := range e.path {
		table, _ := value.(map[string]any)
		value = table[part]
	}
	return value
}

// line is the number of the line on which an entry starts.
func (f *file) line(e entry) int {
	return 1 + bytes.Count(f.data[:e.start], []byte("\n"))
}
