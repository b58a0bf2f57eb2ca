package history

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"time"
)

// Pruned says what Prune deleted, or would delete.
type Pruned struct {
	Builds int   `json:"builds"`
	Bytes  int64 `json:"bytes"`
	DryRun bool  `json:"dry_run"`
}

// Prune deletes the builds that have expired, and then the oldest until the store is within its size. Unlike
// the pass that Sync makes, it takes the system's clock at its word.
func (s *Store) Prune(dryRun bool) (Pruned, error) {
	pruned := Pruned{DryRun: dryRun}
	if s.cfg.Damaged {
		return pruned, errors.New("nothing is deleted while config.toml has a fault; buildtrim config show names it")
	}
	if dryRun {
		err := s.queryWith(previewEffort, func(x *index) error {
			doomed, err := s.doomed(x, s.now(), math.MaxInt)
			pruned.Builds, pruned.Bytes = len(doomed), totalBytes(doomed)
			return err
		})
		return pruned, err
	}
	s.Fault(s.sync(pruneEffort))
	logs, err := openFolder(s.root.Logs(), false)
	if errors.Is(err, fs.ErrNotExist) {
		return pruned, nil
	}
	if err != nil {
		return pruned, err
	}
	defer logs.close()
	if !logs.writable() {
		return pruned, fmt.Errorf("%s is read-only here, so nothing can be deleted", s.root.Logs())
	}
	prune := func(x *index) error {
		if _, err := logs.reconcile(x, pruneEffort); err != nil {
			return err
		}
		deleted, err := s.evict(logs, x, s.now(), pruneEffort)
		pruned.Builds += len(deleted)
		pruned.Bytes += totalBytes(deleted)
		s.sweep(logs, s.now())
		return err
	}
	if err = logs.writeIndex(pruneEffort, prune); err != nil && !errors.Is(err, errNewerIndex) {
		// On a full disk the index cannot be opened, and pruning is the cure.
		err = inMemory(nil, prune)
	}
	return pruned, err
}

// maintain keeps the store within its size and, once in a while, within its age.
func (s *Store) maintain(logs *folder, x *index, e effort) error {
	clock := logs.retentionClock()
	due := clock.due(s.now())
	complete, err := x.complete()
	if err == nil && (due || !complete) {
		complete, err = logs.reconcile(x, e)
	}
	if err != nil || !complete {
		return err // which builds are the oldest is not known yet
	}
	if s.cfg.Damaged {
		// The defaults that stand in for the user's settings may be stricter than those.
		return logs.setRetentionClock(clock.advance(s.now()))
	}
	if !due {
		_, err := s.evict(logs, x, time.Time{}, e)
		return err
	}
	clock = clock.advance(s.now())
	deleted, err := s.evict(logs, x, clock.Believed, e)
	if err != nil || len(deleted) == e.builds {
		return err // and the pass stays due
	}
	s.sweep(logs, clock.Believed)
	return logs.setRetentionClock(clock)
}

type candidate struct {
	id                string
	seq, ended, bytes int64
}

func totalBytes(builds []candidate) (total int64) {
	for _, b := range builds {
		total += b.bytes
	}
	return total
}

// doomed returns up to limit builds that are due for deletion, oldest first. With a zero time only size counts.
// The index holds no running builds. The latest build, and any that ended after it, is never given up for size:
// a digest has just named it.
func (s *Store) doomed(x *index, now time.Time, limit int) ([]candidate, error) {
	var excess, lastEnd int64
	err := x.db.QueryRow(`
		SELECT coalesce(sum(disk_bytes), 0) - ?, coalesce((SELECT started_ns + duration_ns FROM builds ORDER BY seq DESC LIMIT 1), 0)
		FROM days`, s.maxStore()).Scan(&excess, &lastEnd)
	if err != nil || now.IsZero() && excess <= 0 {
		return nil, err
	}
	expired := sequenceAt(s.cutoff(now))
	var doomed []candidate
	for after := int64(math.MinInt64); ; {
		page, err := collect(x, func(c *candidate) []any { return []any{&c.id, &c.seq, &c.ended, &c.bytes} },
			`SELECT id, seq, started_ns + duration_ns, disk_bytes FROM builds WHERE seq > ? AND NOT pinned ORDER BY seq LIMIT 200`, after)
		if err != nil || len(page) == 0 {
			return doomed, err
		}
		for _, c := range page {
			if len(doomed) == limit || c.seq >= expired && excess <= 0 {
				return doomed, nil
			}
			if c.seq < expired || c.ended < lastEnd {
				doomed = append(doomed, c)
				excess -= c.bytes
			}
			after = c.seq
		}
	}
}

// cutoff is the start of the oldest build that is kept.
func (s *Store) cutoff(now time.Time) time.Time { return now.AddDate(0, 0, -s.cfg.RetentionDays) }

func (s *Store) maxStore() int64 { return int64(s.cfg.MaxStoreMB) * megabyte }

// evict deletes the doomed builds and returns them.
func (s *Store) evict(logs *folder, x *index, now time.Time, e effort) (deleted []candidate, err error) {
	doomed, err := s.doomed(x, now, e.builds)
	if err != nil {
		return nil, err
	}
	// Files go before rows: on a full disk that is what makes room for the transaction.
	var ids []string
	var removeErr error
	for _, c := range doomed {
		ids = append(ids, c.id)
		if !validID(c.id) || logs.has(c.id+pinExt) {
			continue
		}
		if err := logs.remove(c.id); err != nil {
			removeErr = err
			continue
		}
		deleted = append(deleted, c)
	}
	return deleted, errors.Join(logs.index(x, ids), removeErr)
}

// sweep deletes the expired files that belong to no indexed build: what crashes left, journals of things no
// longer run, and the spool's links to builds that are gone.
func (s *Store) sweep(logs *folder, now time.Time) {
	cutoff := s.cutoff(now)
	removeIfOld := func(f *folder, name string) {
		if info, err := f.root.Lstat(name); err == nil && info.ModTime().Before(cutoff) {
			_ = f.root.Remove(name)
		}
	}
	all := s.folders()
	defer all.close()
	for _, f := range all {
		for _, name := range f.names(journalDir) {
			f.shortenJournal(journalDir + "/" + name)
			removeIfOld(f, journalDir+"/"+name)
		}
		names := f.names(".")
		recorded := idsIn(names, recordExt)
		for _, name := range names {
			id, _, _ := strings.Cut(name, ".")
			switch {
			case strings.HasPrefix(name, tempPrefix):
				removeIfOld(f, name)
			case !isBuildFile(name) || contains(recorded, id):
			case !logs.has(id+recordExt) && !f.has(queued(id, newExt)) && !f.recording(id):
				removeIfOld(f, name)
			}
		}
	}
}

// Pin keeps a build from being deleted by retention, or with false lets it be again.
func (s *Store) Pin(id string, pinned bool) error {
	return s.change(id, func(r record) error {
		if r.folder.spool {
			return errors.New("a build that ran in the sandbox can be pinned once it has ended")
		}
		if pinned {
			return r.folder.add(id+pinExt, nil)
		}
		if err := r.folder.root.Remove(id + pinExt); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Delete deletes a build that has ended, even if it is pinned.
func (s *Store) Delete(id string) error {
	return s.change(id, func(r record) error {
		if r.Running() {
			return ErrRunning
		}
		return r.folder.remove(id)
	})
}

// change alters a build's files, and has the index follow.
func (s *Store) change(id string, do func(record) error) error {
	s.Fault(s.bringIn())
	all := s.folders()
	defer all.close()
	r, err := all.find(id)
	if err == nil {
		err = do(r)
	}
	if err != nil {
		return err
	}
	return r.folder.touch(id)
}
