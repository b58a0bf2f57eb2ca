package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Result is a passage that a search found.
type Result struct {
	Kind Kind `json:"kind"`
	// ID is what Get takes: a note's id, or else "path:line".
	ID      string `json:"id"`
	Title   string `json:"title,omitempty"`
	Snippet string `json:"snippet"`
}

// String gives the result as two lines for a terminal or an agent.
func (r Result) String() string {
	place := strings.TrimSpace(fmt.Sprintf("%-8s  %s  %.120s", r.Kind, r.ID, r.Title))
	return trim.Plain([]byte(place)) + "\n          " + trim.Plain([]byte(r.Snippet))
}

// Coverage says what the index holds after an update.
type Coverage struct {
	Files map[Kind]int
	// Skipped says why each file that could not be read is missing.
	Skipped []error
}

// index is up to date with sources. Each of them is in exactly one of its shelves.
type index struct {
	sources map[string]source
	shelves []shelf
	skipped []error
}

type shelf struct {
	*history.Documents
	paths []string
}

// Search returns at most limit passages that hold all the words in some form: notes and memories first,
// and within either group the best match first.
func (l Library) Search(words string, limit int) ([]Result, error) {
	var results []Result
	err := l.withIndex(func(ix *index) error {
		results = []Result{}
		for _, curated := range []bool{true, false} {
			matches, err := ix.search(words, curated, limit-len(results))
			if err != nil {
				return err
			}
			for _, m := range matches {
				result := Result{ix.sources[m.Source].kind, fmt.Sprintf("%s:%d", m.Source, m.Line), m.Title, m.Snippet}
				if result.Kind == Note {
					result.ID = noteID(m.Source)
				}
				results = append(results, result)
			}
		}
		return nil
	})
	return results, err
}

func (ix *index) search(words string, curated bool, limit int) ([]history.PassageMatch, error) {
	var all []history.PassageMatch
	for _, s := range ix.shelves {
		paths := slices.DeleteFunc(slices.Clone(s.paths), func(path string) bool { return ix.sources[path].kind.Curated() != curated })
		matches, err := s.Search(words, paths, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, matches...)
	}
	slices.SortStableFunc(all, func(a, b history.PassageMatch) int { return cmp.Compare(a.Rank, b.Rank) })
	return all[:max(0, min(len(all), limit))], nil
}

// Update brings the index up to date, as each search does.
func (l Library) Update() (Coverage, error) {
	coverage := Coverage{Files: map[Kind]int{}}
	err := l.withIndex(func(ix *index) error {
		for _, s := range ix.shelves {
			for _, path := range s.paths {
				coverage.Files[ix.sources[path].kind]++
			}
		}
		coverage.Skipped = ix.skipped
		return nil
	})
	return coverage, err
}

func (l Library) indexFile() string { return filepath.Join(l.dir(), "index.db") }

func (l Library) removeIndex() error {
	return errors.Join(os.RemoveAll(l.indexFile()), os.RemoveAll(l.indexFile()+"-journal"))
}

// withIndex calls use with an index that is up to date. One that fails is made again, once.
func (l Library) withIndex(use func(*index) error) error {
	writable := os.MkdirAll(l.dir(), 0o700) == nil && unix.Access(l.dir(), unix.W_OK) == nil
	if dir, err := os.Open(l.dir()); err == nil {
		defer dir.Close()
		_ = unix.Flock(int(dir.Fd()), unix.LOCK_EX) // where locks do not work, SQLite refuses a second writer
	}
	sources := l.sources()
	if l.try(sources, writable, true, use) == nil {
		return nil
	}
	if writable {
		if err := l.removeIndex(); err != nil {
			return err
		}
	}
	return l.try(sources, writable, writable, use)
}

// try shelves the sources, in the index on disk if stored. Where that cannot be written, as in the client's
// sandbox, the files that it lacks or has wrong go into a temporary one.
func (l Library) try(sources map[string]source, writable, stored bool, use func(*index) error) error {
	ix := &index{sources: sources}
	defer func() {
		for _, s := range ix.shelves {
			_ = s.Close()
		}
	}()
	var stamps map[string]string
	if stored {
		err := ix.open(l.indexFile(), !writable)
		if err == nil {
			stamps, err = ix.shelves[0].Stamps()
		}
		if err != nil {
			return err
		}
	}
	var err error
	if writable {
		err = l.dropStale(ix, stamps)
	} else {
		err = ix.open("", false)
	}
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		switch {
		case err != nil:
		case stamps[path] == sources[path].stamp:
			ix.shelves[0].paths = append(ix.shelves[0].paths, path)
		default:
			err = ix.put(path)
		}
	}
	if err != nil {
		return err
	}
	return use(ix)
}

func (ix *index) open(path string, readOnly bool) error {
	documents, err := history.OpenDocuments(path, readOnly)
	if err == nil {
		ix.shelves = append(ix.shelves, shelf{Documents: documents})
	}
	return err
}

// put reads a source into the last shelf, which is the one that can be written.
func (ix *index) put(path string) error {
	s := &ix.shelves[len(ix.shelves)-1]
	var unreadable error
	if err := s.Put(path, ix.sources[path].stamp, passages(path, ix.sources[path].kind, &unreadable)); err != nil {
		return err
	}
	if unreadable != nil {
		ix.skipped = append(ix.skipped, unreadable)
		return s.Put(path, "", nil)
	}
	s.paths = append(s.paths, path)
	return nil
}

// dropStale drops the files that are gone, ignored or superseded. Other projects' documents stay, unseen
// from this one.
func (l Library) dropStale(ix *index, stamps map[string]string) error {
	unwanted := l.resolve(l.Config.Memory.Ignore)
	for _, file := range l.archives() {
		unwanted = append(unwanted, realPath(file.Path))
	}
	for path := range stamps {
		if _, wanted := ix.sources[path]; wanted {
			continue
		}
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || within(path, unwanted...) {
			if err := ix.shelves[0].Put(path, "", nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// String counts the files by kind.
func (c Coverage) String() string {
	var parts []string
	for _, kind := range []Kind{Note, Memory, Document, Archive} {
		parts = append(parts, fmt.Sprintf("%s %d", kind, c.Files[kind]))
	}
	return "Indexed files: " + strings.Join(parts, ", ")
}
