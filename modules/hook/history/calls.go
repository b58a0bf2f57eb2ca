package history

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/history/queue"
)

// untoldFor is how long a finished build waits for a hook. None comes after a user's own "!" command, or
// once the conversation is over.
const untoldFor = time.Hour

// Waiting reports whether any build is running, unindexed, spooled or untold. It costs a few system calls.
func (s *Store) Waiting() bool { return queue.Waiting(s.root, s.TempDir) }

// Untold brings in the spool and returns the session's builds that have a Call and have not been marked with
// Told, running ones too, oldest first. With an error it still returns those that it could read.
func (s *Store) Untold(session string) ([]*Build, error) {
	err := s.bringIn()
	return s.untold(func(b *Build) bool { return b.Session == session }), err
}

// OfCall returns the untold builds of one call, oldest first. It changes nothing, and works in the sandbox.
func (s *Store) OfCall(callID string) []*Build {
	return s.untold(func(b *Build) bool { return b.Call.ID == callID })
}

func (s *Store) untold(wanted func(*Build) bool) []*Build {
	all := s.folders()
	defer all.close()
	var ids []string
	// Spools first: a build that moves meanwhile is then listed twice rather than never.
	for _, f := range slices.Backward(all) {
		ids = append(ids, f.ids(queueDir, untoldExt)...)
	}
	slices.Sort(ids)
	var builds []*Build
	for _, id := range slices.Compact(ids) {
		if r, err := all.find(id); err == nil && r.Call != nil && wanted(r.Build) {
			builds = append(builds, s.complete(r))
		}
	}
	slices.SortStableFunc(builds, func(a, b *Build) int { return a.Started.Compare(b.Started) })
	return builds
}

// Told closes a build's call and appends the text that the hook adds, if any, to Shown. Of hooks that race,
// one wins and the rest get ErrTold. After any other error the agent should still be told.
func (s *Store) Told(b *Build, added string) error {
	all := s.folders()
	defer all.close()
	r, err := all.find(b.ID)
	if err != nil {
		return err
	}
	err = r.folder.root.Remove(queued(b.ID, untoldExt))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrTold
	}
	if err != nil || added == "" {
		return err
	}
	b.appendShown(added)
	return r.folder.addEvent(b.ID, event{Told: added})
}

// dropUntold stops waiting for hooks that are not going to come.
func (s *Store) dropUntold(f *folder) {
	for _, id := range f.ids(queueDir, untoldExt) {
		info, err := f.root.Lstat(queued(id, untoldExt))
		if err != nil || s.now().Sub(info.ModTime()).Abs() < untoldFor {
			continue
		}
		if r, err := f.load(id); err != nil || !r.Running() && s.now().Sub(r.Ended).Abs() >= untoldFor {
			_ = f.root.Remove(queued(id, untoldExt))
		}
	}
}
