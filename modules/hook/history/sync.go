package history

import (
	"errors"
	"fmt"
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
)

// batchSize is how many builds go into one transaction.
const batchSize = 2000

// Sync brings in the spool, indexes the builds that have ended, died or changed, and applies retention when
// it is due. It does a bounded amount of work and hardly waits for a lock; the rest is left for the next call.
// Queries sync by themselves.
func (s *Store) Sync() error { return s.sync(hookEffort) }

// SyncIfDue is for a recorder that no hook will follow. It syncs only when retention is due, when b has
// added much to the store, or when a good many builds have piled up; otherwise it costs a few system calls.
func (s *Store) SyncIfDue(b *Build) error {
	const pile = 32
	logs, err := openFolder(s.root.Logs(), false)
	if err != nil {
		return nil
	}
	defer logs.close()
	if b.LogBytes < megabyte && !logs.retentionClock().due(s.now()) && len(logs.names(queueDir)) < pile {
		return nil
	}
	return s.Sync()
}

func (s *Store) sync(e effort) error {
	spoolErr := s.bringIn()
	logs, err := openFolder(s.root.Logs(), false)
	if err != nil {
		return spoolErr
	}
	defer logs.close()
	if !logs.writable() {
		return spoolErr
	}
	s.dropUntold(logs)
	ids, settleErr := s.settle(logs, e)
	if len(ids) > 0 || !e.keep && logs.retentionClock().due(s.now()) {
		err = logs.writeIndex(e, func(x *index) error {
			if err := logs.indexQueued(x, ids); err != nil || e.keep {
				return err
			}
			return s.maintain(logs, x, e)
		})
	}
	if busy(err) {
		err = nil
	}
	return errors.Join(spoolErr, settleErr, err)
}

// settle returns the queued builds that are not running, having written a record for those whose recorder died.
func (s *Store) settle(logs *folder, e effort) (ids []string, err error) {
	for _, id := range slices.Backward(logs.ids(queueDir, newExt)) {
		if len(ids) == e.builds {
			break
		}
		if !logs.has(id + recordExt) {
			r, loadErr := logs.load(id)
			if loadErr == nil && r.Running() || loadErr != nil && logs.recording(id) {
				continue
			}
			if loadErr == nil && r.unfinished {
				if saveErr := logs.save(id+recordExt, s.complete(r)); saveErr != nil {
					err = fmt.Errorf("recording an interrupted build: %w", saveErr)
					continue
				}
			}
		}
		ids = append(ids, id)
	}
	return ids, err
}

// indexQueued indexes builds and takes them off the queue.
func (f *folder) indexQueued(x *index, ids []string) error {
	before := make([]revision, len(ids))
	for i, id := range ids {
		before[i] = f.revision(id)
	}
	if err := f.index(x, ids); err != nil {
		return err
	}
	for i, id := range ids {
		_ = f.root.Remove(queued(id, newExt))
		if f.revision(id) != before[i] {
			_ = f.touch(id) // it changed meanwhile, and the request to look again has just been removed
		}
	}
	return nil
}

// A revision differs after anything has happened to a build that has ended.
type revision struct {
	record, events int64
	pinned         bool
}

func (f *folder) revision(id string) revision {
	return revision{f.size(id + recordExt), f.size(id + eventsExt), f.has(id + pinExt)}
}

// index makes the index agree with the files about the given builds.
func (f *folder) index(x *index, ids []string) error {
	return x.each(ids, func(id string) error {
		r, err := folders{f}.find(id)
		if err != nil || r.unfinished {
			return x.drop(id)
		}
		return x.put(r)
	})
}

// each calls do for each id, in transactions.
func (x *index) each(ids []string, do func(id string) error) error {
	for batch := range slices.Chunk(ids, batchSize) {
		err := x.transact(func() error {
			for _, id := range batch {
				if err := do(id); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// reconcile compares the index with the whole folder, and mends it, newest builds first. It rebuilds an index
// that was deleted or damaged, and notices builds that were deleted or restored by hand.
func (f *folder) reconcile(x *index, e effort) (done bool, err error) {
	indexed, err := collect(x, column[string], `SELECT id FROM builds ORDER BY id`)
	if err != nil {
		return false, err
	}
	recorded := f.ids(".", recordExt)
	differing := append(without(indexed, recorded), without(recorded, indexed)...)
	done = len(differing) <= e.builds
	if err := f.index(x, differing[max(len(differing)-e.builds, 0):]); err != nil || !done {
		return false, err
	}
	return true, x.exec(`UPDATE state SET complete = 1 WHERE NOT complete`)
}

// without returns the ids that a sorted list lacks.
func without(ids, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return contains(sorted, id) })
}

func contains(sorted []string, id string) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

// Version returns a string that differs after a build starts, ends, dies, is pinned or is deleted. It is
// cheap enough to poll.
func (s *Store) Version() string {
	s.Fault(s.Sync())
	all := s.folders()
	defer all.close()
	var parts []string
	for _, f := range all {
		for _, id := range f.ids(queueDir, newExt) {
			parts = append(parts, fmt.Sprint(id, f.recording(id), f.revision(id)))
		}
		for _, name := range []string{indexFile, indexFile + "-wal"} {
			// A reader makes an empty WAL, which is no change.
			if info, err := f.root.Lstat(name); err == nil && info.Size() > 0 {
				parts = append(parts, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
			}
		}
	}
	return shorthash.Of(parts...)
}
