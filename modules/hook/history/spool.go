package history

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/buildtrim/buildtrim/modules/hook/history/queue"
)

func (s *Store) spoolPaths() []string { return queue.Spools(s.root, s.TempDir) }

// bringIn moves the spooled builds that have ended, and the events and faults that were spooled, into the
// logs folder. Inside the sandbox it does nothing.
func (s *Store) bringIn() error {
	var errs []error
	for _, path := range s.spoolPaths() {
		if queue.WaitingIn(path) {
			errs = append(errs, s.drain(path))
		}
	}
	return errors.Join(errs...)
}

func (s *Store) drain(path string) error {
	logs, err := makeFolder(s.root.Logs(), false)
	if err != nil {
		return nil // the builds stay readable where they are
	}
	defer logs.close()
	if !logs.writable() {
		return nil
	}
	spool, err := openFolder(path, true)
	if err != nil {
		return err
	}
	defer spool.close()
	unlock, ok := spool.tryLock()
	if !ok {
		return nil // another process is at it
	}
	defer unlock()

	var errs []error
	for _, id := range spool.ids(queueDir, newExt) {
		if err := s.adopt(logs, spool, id); err != nil {
			errs = append(errs, fmt.Errorf("bringing in build %s: %w", id, err))
		}
	}
	s.dropUntold(spool)
	logs.adoptFaults(spool)
	return errors.Join(errs...)
}

// tryLock takes the folder's advisory lock, unless somebody has it.
func (f *folder) tryLock() (unlock func(), ok bool) {
	dir, err := f.root.Open(".")
	if err != nil {
		return nil, false
	}
	if errors.Is(syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = dir.Close()
		return nil, false
	}
	return func() {
		_ = syscall.Flock(int(dir.Fd()), syscall.LOCK_UN)
		_ = dir.Close()
	}, true
}

// adopt brings in what the spool has under one id. A build that the store has already is never replaced.
func (s *Store) adopt(logs, spool *folder, id string) error {
	r, err := spool.load(id)
	if err == nil && r.Running() || err != nil && spool.recording(id) {
		return nil
	}
	if _, missing := logs.load(id); err == nil && missing != nil {
		if err := s.copyBuild(logs, r); err != nil {
			return err
		}
	}
	if !logs.has(id + recordExt) {
		return spool.remove(id)
	}
	if events, _ := spool.read(id+eventsExt, maxRecord); len(events) > 0 {
		if err := logs.addEvents(id, events); err != nil {
			return err
		}
	}
	hadLog := spool.has(id + logExt)
	err = spool.remove(id)
	if hadLog {
		// The agent was given the spool's path.
		_ = spool.root.Symlink(logs.path(id+logExt), id+logExt)
	}
	return err
}

// recording reports whether a recorder holds the log, which it does a moment before there is a record.
func (f *folder) recording(id string) bool {
	log, err := f.open(id+logExt, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer log.Close()
	return held(log)
}

// copyBuild copies a build that has ended. It is not renamed, since whoever wrote it may still have it open.
func (s *Store) copyBuild(logs *folder, r record) error {
	from, err := r.folder.open(r.ID+logExt, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // not a build
	}
	if err != nil {
		return err
	}
	defer from.Close()
	if logs.recording(r.ID) {
		return nil
	}
	_ = logs.remove(r.ID) // what an interrupted copy left
	to, err := s.createLog(logs, r.ID)
	if err != nil {
		return err
	}
	defer to.close()

	b := s.complete(r)
	_, err = io.Copy(to, io.LimitReader(from, to.limit))
	if err == nil && to.loss != "" {
		err = errors.New(to.loss)
	}
	b.LogBytes = to.size
	if now := s.now(); b.Started.After(now) {
		b.Started, b.Ended = now.Add(-b.Duration()), now // or it would never expire
	}
	untold := queued(r.ID, untoldExt)
	if err == nil && r.folder.has(untold) {
		err = logs.add(untold, nil)
	}
	if err == nil {
		err = errors.Join(logs.touch(b.ID), logs.save(b.ID+recordExt, b))
	}
	if err != nil {
		return errors.Join(err, logs.remove(b.ID))
	}
	if r.folder.root.Remove(untold) != nil {
		_ = logs.root.Remove(untold) // a hook has told the agent meanwhile
	}
	logs.note(runJournal(b.Key), b)
	if b.Session != "" {
		logs.note(sessionJournal(b.Session), b)
	}
	return nil
}
