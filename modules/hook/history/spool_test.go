package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// sandboxed runs do with the store as the sandbox has it: with the client's $TMPDIR, and a logs folder that
// cannot be written. Since permissions do not stop root, a file stands in the folder's place.
func sandboxed(t *testing.T, s *Store, do func(inside *Store)) {
	t.Helper()
	inside := *s
	inside.TempDir = filepath.Join(s.TempDir, fmt.Sprint("claude-", os.Geteuid()))
	logs := s.root.Logs()
	check(t, errors.Join(os.MkdirAll(logs, 0o700), os.Rename(logs, logs+".aside"), os.WriteFile(logs, nil, 0o600)))
	do(&inside)
	check(t, errors.Join(os.Remove(logs), os.Rename(logs+".aside", logs)))
}

func spoolOne(t *testing.T, s *Store) (b *Build, spool string) {
	sandboxed(t, s, func(inside *Store) {
		b = run(t, inside, Build{Session: "s", Call: &Call{ID: "1"}}, compileError, 1)
		spool = filepath.Dir(inside.LogPath(b.ID))
	})
	return b, spool
}

func TestSpooledBuildReachesTheHistory(t *testing.T) {
	s := newStore(t)
	var b *Build
	var printed string
	sandboxed(t, s, func(inside *Store) {
		b = run(t, inside, Build{Session: "s", Call: &Call{ID: "1"}}, compileError, 1)
		printed = inside.LogPath(b.ID)
		equal(t, "list inside", listed(t, inside, Filter{Text: "undefined"}), ids(b))
		equal(t, "of the call", ids(inside.OfCall("1")...), ids(b))
		inside.NoteRead(b.ID, "four")
		inside.Fault(errors.New("inside"))
	})
	equal(t, "waiting", s.Waiting(), true)
	equal(t, "recent, before the hook", ids(must(s.Recent("s", 5))(t)...), ids(b))

	untold := must(s.Untold("s"))(t)
	equal(t, "untold", ids(untold...), ids(b))
	check(t, errors.Join(s.Told(untold[0], ""), s.Sync()))
	equal(t, "waiting", s.Waiting(), false)
	equal(t, "path", s.LogPath(b.ID), s.file(b.ID+logExt))
	equal(t, "log at the printed path", string(must(os.ReadFile(printed))(t)), compileError)
	equal(t, "list", listed(t, s, Filter{}), ids(b))
	equal(t, "recent", ids(must(s.Recent("s", 5))(t)...), ids(b))
	equal(t, "read back", must(s.Get(b.ID))(t).ReadChars, 4)
	equal(t, "fault", s.Faults()[0].Message, "inside")
	equal(t, "change in the next run", run(t, s, Build{}, passingBuild, 0).Change.String(), "1 fixed")

	must(s.at(8 * day).Prune(false))(t)
	equal(t, "the link outlives the build", exists(printed), false)
}

func TestRunningSpooledBuildStaysUntilItEnds(t *testing.T) {
	s, b := newStore(t), &Build{Session: "s", Call: &Call{ID: "1"}}
	var r *Recording
	sandboxed(t, s, func(inside *Store) { r = begin(t, inside, b, compileError) })
	seen := must(s.Untold("s"))(t)[0]
	equal(t, "problems so far", len(seen.Report.Problems), 1)
	check(t, s.Told(seen, "so far"))
	equal(t, "running", listed(t, s, Filter{Verdict: trim.Running}), ids(b))

	r.die()
	equal(t, "untold", ids(must(s.Untold("s"))(t)...), nil)
	equal(t, "interrupted", listed(t, s, Filter{Verdict: trim.Interrupted}), ids(b))
	equal(t, "shown", must(s.Get(b.ID))(t).Shown, "so far")
	equal(t, "waiting", s.Waiting(), false)
}

func TestSpoolIsFoundThroughTheClientsVariable(t *testing.T) {
	s := newStore(t)
	b, _ := spoolOne(t, s)
	t.Setenv("CLAUDE_CODE_TMPDIR", s.TempDir)
	s.TempDir = t.TempDir()
	other := newStore(t)
	equal(t, "another root's builds", listed(t, other, Filter{}), nil)
	equal(t, "builds", listed(t, s, Filter{}), ids(b))
}

func TestSpoolIsNotTrusted(t *testing.T) {
	type swap func(path, outside string) error
	symlink := func(path, outside string) error {
		return errors.Join(os.Rename(path, outside), os.Symlink(outside, path))
	}
	hardLink := func(path, outside string) error { return os.Link(path, outside) }
	fifo := func(path, _ string) error { return errors.Join(os.RemoveAll(path), syscall.Mkfifo(path, 0o600)) }
	garble := func(path, _ string) error { return os.WriteFile(path, []byte(`{"id":"../../x"}`), 0o600) }
	huge := func(path, _ string) error { return os.Truncate(path, 2*maxRecord) }
	share := func(path, _ string) error { return os.Chmod(path, 0o777) }

	for name, c := range map[string]struct {
		swap  swap
		files []string // endings of the build's files; "" is the spool itself
	}{
		"log is a link":           {symlink, []string{logExt}},
		"log is a hard link":      {hardLink, []string{logExt}},
		"log is a FIFO":           {fifo, []string{logExt}},
		"records are links":       {symlink, []string{recordExt, newExt}},
		"records are FIFOs":       {fifo, []string{recordExt, newExt}},
		"records name another":    {garble, []string{recordExt, newExt}},
		"records are huge":        {huge, []string{recordExt, newExt}},
		"spool is a link":         {symlink, []string{""}},
		"spool is a FIFO":         {fifo, []string{""}},
		"spool is open to others": {share, []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			b, spool := spoolOne(t, s)
			for _, ext := range c.files {
				name := map[string]string{logExt: b.ID + ext, recordExt: b.ID + ext, newExt: queued(b.ID, ext)}[ext]
				check(t, c.swap(filepath.Join(spool, name), filepath.Join(t.TempDir(), "outside")))
			}
			if log, err := s.OpenLog(b.ID); err == nil {
				t.Error("the log was opened", log.Close())
			}
			equal(t, "builds", listed(t, s, Filter{}), nil)
			equal(t, "a log was brought in", exists(s.file(b.ID+logExt)), false)
		})
	}
}

func TestSpoolCannotReplacePinOrOutliveABuild(t *testing.T) {
	s := newStore(t)
	stored := run(t, s, Build{}, passingBuild, 0)
	b, path := spoolOne(t, s)
	spool := must(openFolder(path, true))(t)
	defer spool.close()
	b.Pinned, b.Started, b.Ended = true, time.Now().AddDate(50, 0, 0), time.Now().AddDate(50, 0, 0)
	check(t, errors.Join(spool.save(b.ID+recordExt, b), spool.add(b.ID+pinExt, nil)))
	impostor := *b
	impostor.ID = stored.ID
	check(t, errors.Join(spool.save(stored.ID+recordExt, &impostor), spool.add(stored.ID+logExt, []byte("forged")), spool.touch(stored.ID)))

	check(t, s.Sync())
	equal(t, "verdict", must(s.Get(stored.ID))(t).Report.Verdict, trim.Passed)
	equal(t, "log", string(must(os.ReadFile(s.LogPath(stored.ID)))(t)), passingBuild)
	equal(t, "pruned", must(s.at(8*day).Prune(false))(t).Builds, 2)
}

func TestReadOnlyStore(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("permissions do not stop root")
	}
	s := newStore(t)
	stored := run(t, s, Build{}, compileError, 1)
	check(t, s.Sync())
	chmod := func(mode os.FileMode) {
		check(t, errors.Join(os.Chmod(s.root.Logs(), mode), os.Chmod(s.file(queueDir), mode)))
	}
	chmod(0o500)
	defer chmod(0o700)

	b := run(t, s, Build{}, passingBuild, 0)
	equal(t, "change", b.Change.String(), "1 fixed")
	equal(t, "builds", listed(t, s, Filter{}), ids(b, stored))
	s.NoteRead(stored.ID, "four")
	equal(t, "Check complains", s.Check() != nil, true)

	chmod(0o700)
	equal(t, "read back", must(s.Stats("", 0))(t).Savings.ReadBack, 4)
	equal(t, "faults", s.Faults(), nil)
}
