package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Recording is a build that is being recorded. It is not safe for concurrent use, except that Path and
// Checkpoint may be called during a Write.
type Recording struct {
	*logWriter
	folder *folder
}

// Begin starts to record b. The caller sets Argv, Command, Tool, Dir, Session, Call and Passthrough, and sets
// Key to the detected selection. Begin sets ID, Project, Branch, Commit, Environment and, if it is zero, Started,
// and it mixes the directory and the variables that select into Key. Where the logs folder cannot be written, the
// build goes to the spool.
func (s *Store) Begin(b *Build) (*Recording, error) {
	b.Format = recordFormat
	if b.Started.IsZero() {
		b.Started = s.now()
	}
	repo := findRepository(b.Dir)
	b.Project = repo.top
	b.Branch, b.Commit = repo.head()
	b.Branch = trim.Mask(b.Branch)
	env := environmentOf(b.Argv)
	b.Key, b.Environment = runKey(b.Dir, b.Key)+env.selection(), env.id()

	var log *logWriter
	f, err := s.write(func(f *folder) (err error) {
		log, err = s.begin(f, b)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("recording the build: %w", err)
	}
	return &Recording{logWriter: log, folder: f}, nil
}

// runKey is the start of a Key. The directory stands for the worktree and for what "./..." means.
func runKey(dir, selection string) string { return shorthash.Of(dir, selection) }

func (s *Store) begin(f *folder, b *Build) (*logWriter, error) {
	log, err := s.reserve(f, b)
	if err != nil {
		return nil, err
	}
	start, err := encode(b)
	if err == nil {
		err = f.add(queued(b.ID, newExt), start)
	}
	if err == nil && b.Call != nil {
		err = f.add(queued(b.ID, untoldExt), nil)
	}
	if err != nil {
		return nil, errors.Join(err, f.remove(b.ID), log.close())
	}
	if b.Session != "" {
		f.note(sessionJournal(b.Session), b)
	}
	return log, nil
}

// reserve gives b an id that is free, by creating its log.
func (s *Store) reserve(f *folder, b *Build) (log *logWriter, err error) {
	for range 100 {
		b.ID = newID(b.Started, f.spool)
		if log, err = s.createLog(f, b.ID); !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return log, err
}

// Path returns the path of the log. It stays valid when a spooled build is brought in.
func (r *Recording) Path() string { return r.folder.path(r.id + logExt) }

// Checkpoint rewrites the record of the running build.
func (r *Recording) Checkpoint(b *Build) error {
	running := *b
	running.Report = nil // readers make it from the log
	return r.folder.save(queued(r.id, newExt), &running)
}

// Finish sets LogBytes and, if it is zero, Ended, writes the record and ends the recording. b.Report must be set.
func (r *Recording) Finish(b *Build) error {
	defer r.folder.close()
	if b.Ended.IsZero() {
		b.Ended = b.Started.Add(time.Since(b.Started)) // by the monotonic clock, whatever the wall clock did
	}
	b.LogBytes = r.size
	err := r.folder.save(r.id+recordExt, b)
	if diskFull(err) && r.loss != "" {
		// The record holds the cause of the failure, which is worth more than the end of a log that is cut anyway.
		b.LogBytes = r.shrink(max(r.size-recordRoom, 0))
		err = r.folder.save(r.id+recordExt, b)
	}
	if err == nil {
		r.folder.note(runJournal(b.Key), b)
	}
	return errors.Join(err, r.close())
}

// recordRoom is how much of a log is given up to make room for its record on a full disk.
const recordRoom = 128 << 10

func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func (s *Store) maxLog() int64 { return int64(s.cfg.MaxLogMB) * megabyte }

// createLog creates a build's log and takes the lock that says the build is alive.
func (s *Store) createLog(f *folder, id string) (*logWriter, error) {
	file, err := f.open(id+logExt, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, err
	}
	// Only a reader's momentary probe can be in the way. Without locks the build is still worth recording.
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	return &logWriter{id: id, dir: f, file: file, limit: s.maxLog()}, nil
}
