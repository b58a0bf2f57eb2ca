// Package history keeps builds on disk, compares each with the runs before it, and answers questions about them.
//
// The files are the truth: a log and a record for each build. Recording touches only those, and so never
// waits. The SQLite index is derived from them by [Store.Sync] and can be thrown away. docs/history.md
// describes the layout.
package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

var (
	// ErrNotFound is returned for an id that names no build.
	ErrNotFound = errors.New("no such build")
	// ErrRunning is returned for an attempt to delete a build that has not ended.
	ErrRunning = errors.New("the build is still running")
	// ErrTold is returned by Told when another hook has closed the call already.
	ErrTold = errors.New("the agent has been told already")
)

const (
	day      = 24 * time.Hour
	megabyte = 1 << 20
)

// Store is the history under one root. It holds nothing open, and is safe for concurrent use by any number
// of goroutines and processes.
type Store struct {
	// TempDir is where the spool is made. Open sets it to os.TempDir().
	TempDir string

	root config.Root
	cfg  config.Config
	now  func() time.Time
	// checkTime is the most that a comparison spends on finding out whether the source has changed.
	checkTime time.Duration
}

// Open returns the store under root. It does no I/O.
func Open(root config.Root, cfg config.Config) *Store {
	return &Store{TempDir: os.TempDir(), root: root, cfg: cfg, now: time.Now, checkTime: 100 * time.Millisecond}
}

// Get returns a build. If it is running, or its recorder died, the Report is made from the log so far.
func (s *Store) Get(id string) (*Build, error) { return s.get(id, s.maxLog()) }

// Peek is Get for a caller that polls: it reads only the start of a running build's log, if that is large,
// and says so in the Report's notes.
func (s *Store) Peek(id string) (*Build, error) { return s.get(id, 8*megabyte) }

func (s *Store) get(id string, limit int64) (*Build, error) {
	all := s.folders()
	defer all.close()
	r, err := all.find(id)
	if err != nil {
		return nil, err
	}
	if r.Running() && r.LogBytes > limit {
		b := s.completeFrom(r, limit)
		b.Report.Notes = append(b.Report.Notes, fmt.Sprintf("Until the build ends, this covers the first %d MB of its log.", limit/megabyte))
		return b, nil
	}
	return s.complete(r), nil
}

// LogPath returns the path of a build's log.
func (s *Store) LogPath(id string) string {
	all := s.folders()
	defer all.close()
	if r, err := all.find(id); err == nil {
		return r.folder.path(id + logExt)
	}
	return filepath.Join(s.root.Logs(), id+logExt)
}

// Recent returns the last n builds of a session, newest first, without opening the index. The Report of a
// build that is running, or whose recorder has just died, holds only the verdict.
func (s *Store) Recent(session string, n int) ([]*Build, error) {
	all := s.folders()
	defer all.close()
	var builds []*Build
	for _, entry := range all.journal(sessionJournal(session)) {
		if len(builds) == n {
			break
		}
		r, err := all.find(entry.id)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return builds, err
		}
		builds = append(builds, r.Build)
	}
	return builds, nil
}

// Expires returns when a build that started at the given time is due to be deleted, unless it is pinned.
func (s *Store) Expires(started time.Time) time.Time {
	return started.AddDate(0, 0, s.cfg.RetentionDays)
}

func notFound(id string) error { return fmt.Errorf("%w: %q", ErrNotFound, id) }
