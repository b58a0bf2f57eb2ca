package history

import (
	"errors"
	"fmt"
	"time"
)

// An effort bounds the work that bringing the index up to date may take. What is left waits for the next time.
type effort struct {
	// patience is how long to wait for a lock.
	patience time.Duration
	// builds is the most builds to index, and the most to delete.
	builds int
	// keep says that retention is not to be applied, because the caller is about to account for it.
	keep bool
}

var (
	hookEffort    = effort{patience: 20 * time.Millisecond, builds: 300}
	queryEffort   = effort{patience: 150 * time.Millisecond, builds: 1 << 30}
	previewEffort = effort{patience: 150 * time.Millisecond, builds: 1 << 30, keep: true}
	pruneEffort   = effort{patience: 5 * time.Second, builds: 1 << 30, keep: true}
)

// writeIndex runs do on the index, which it creates or migrates first, and replaces if it proves damaged.
// Writers take turns by a lock on the folder, so none is ever writing to an index that another replaces.
func (f *folder) writeIndex(e effort, do func(*index) error) error {
	unlock, ok := f.tryLock()
	for start := time.Now(); !ok; unlock, ok = f.tryLock() {
		if time.Since(start) > e.patience {
			return errBusy
		}
		time.Sleep(2 * time.Millisecond)
	}
	defer unlock()

	attempt := func() error {
		if err := createPrivate(f.path(indexFile)); err != nil {
			return err
		}
		x, err := connect(f.path(indexFile), "mode=rw", e.patience)
		if err != nil {
			return err
		}
		defer x.close()
		if err := x.migrate(); err != nil {
			return err
		}
		return do(x)
	}
	if info, err := f.root.Lstat(indexFile); err != nil || !info.Mode().IsRegular() {
		f.removeIndex()
	}
	err := attempt()
	if damaged(err) {
		f.removeIndex()
		err = attempt()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path(indexFile), err)
	}
	return nil
}

func (f *folder) removeIndex() {
	for _, ending := range []string{"", "-wal", "-shm", "-journal"} {
		_ = f.root.Remove(indexFile + ending)
	}
}

// readIndex runs do on the index as it is, if it is whole.
func (f *folder) readIndex(do func(*index) error) error {
	if info, err := f.root.Lstat(indexFile); err != nil || !info.Mode().IsRegular() {
		return errStaleIndex
	}
	params := "mode=rw"
	if !f.writable() {
		params = "mode=ro"
		if !f.has(indexFile + "-wal") {
			params = "immutable=1" // a reader would have to create the WAL's files, and no writer is about
		}
	}
	x, err := connect(f.path(indexFile), params, queryEffort.patience)
	if err != nil {
		return err
	}
	defer x.close()
	_, steps, err := x.lacking()
	if err != nil {
		return err
	}
	if len(steps) > 0 {
		return errStaleIndex
	}
	complete, err := x.complete()
	if err != nil {
		return err
	}
	if !complete {
		return errStaleIndex
	}
	return do(x)
}

// query runs do, perhaps more than once, on an index of the builds that have ended. That is the one on disk,
// mended if need be. If that cannot be had (it is newer, locked, or damaged on a read-only disk) it is one
// made in memory.
func (s *Store) query(do func(*index) error) error { return s.queryWith(queryEffort, do) }

func (s *Store) queryWith(e effort, do func(*index) error) error {
	s.Fault(s.sync(e))
	logs, err := openFolder(s.root.Logs(), false)
	if err != nil {
		return inMemory(nil, do)
	}
	defer logs.close()
	err = logs.readIndex(do)
	if logs.writable() && (damaged(err) || errors.Is(err, errStaleIndex)) {
		err = logs.writeIndex(queryEffort, func(x *index) error {
			if _, err := logs.reconcile(x, queryEffort); err != nil {
				return err
			}
			return do(x)
		})
	}
	if err == nil {
		return nil
	}
	return inMemory(func(x *index) error {
		_, err := logs.reconcile(x, queryEffort)
		return err
	}, do)
}

// inMemory runs fill, unless it is nil, and then do on an empty index in memory.
func inMemory(fill, do func(*index) error) error {
	x, err := connect(":memory:", "mode=memory", 0)
	if err != nil {
		return err
	}
	defer x.close()
	err = x.migrate()
	if err == nil && fill != nil {
		err = fill(x)
	}
	if err != nil {
		return err
	}
	return do(x)
}

// Check verifies that builds can be recorded and that the index is sound. It rebuilds one that is not.
func (s *Store) Check() error {
	logs, err := makeFolder(s.root.Logs(), false)
	if err != nil {
		return err
	}
	defer logs.close()
	probe := tempPrefix + "check"
	if err := logs.replace(probe, []byte("room for a log\n")); err != nil {
		return fmt.Errorf("%s cannot be written: %w", s.root.Logs(), err)
	}
	_ = logs.root.Remove(probe)
	return logs.writeIndex(pruneEffort, func(x *index) error {
		var result string
		if err := x.db.QueryRow(`PRAGMA quick_check(1)`).Scan(&result); err != nil {
			return err
		}
		if result != "ok" {
			return fmt.Errorf("%w: %s", errDamagedIndex, result)
		}
		_, err := logs.reconcile(x, pruneEffort)
		return err
	})
}
