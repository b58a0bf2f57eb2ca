package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func daysAgo(n int) Build { return Build{Started: time.Now().AddDate(0, 0, -n).Add(-time.Minute)} }

func TestPruneDeletesOnlyWhatHasExpired(t *testing.T) {
	s := newStore(t)
	expired, pinned := run(t, s, daysAgo(7), compileError, 1), run(t, s, daysAgo(30), compileError, 1)
	fresh, running := run(t, s, daysAgo(6), compileError, 1), daysAgo(20)
	defer begin(t, s, &running, "").die()
	check(t, s.Pin(pinned.ID, true))
	s.NoteRead(expired.ID, "text")

	// A log that has become a link, and files that are not ours.
	outside := filepath.Join(t.TempDir(), "precious")
	check(t, os.WriteFile(outside, nil, 0o600))
	check(t, os.Remove(s.file(expired.ID+logExt)))
	check(t, os.Symlink(outside, s.file(expired.ID+logExt)))
	longAgo := time.Now().AddDate(-1, 0, 0)
	for _, name := range []string{"notes.log", "00000000.txt", "00000000.log", tempPrefix + "1"} {
		check(t, os.WriteFile(s.file(name), nil, 0o600))
	}
	for _, name := range []string{"notes.log", "00000000.txt", "00000000.log", tempPrefix + "1", running.ID + logExt, pinned.ID + logExt} {
		check(t, os.Chtimes(s.file(name), longAgo, longAgo))
	}

	preview := must(s.Prune(true))(t)
	equal(t, "a dry run deleted", !exists(s.file(expired.ID+recordExt)), false)
	equal(t, "pruned", must(s.Prune(false))(t), Pruned{Builds: 1, Bytes: preview.Bytes})
	equal(t, "builds", listed(t, s, Filter{}), ids(fresh, &running, pinned))
	for path, want := range map[string]bool{
		outside: true, s.file("notes.log"): true, s.file("00000000.txt"): true, s.file(pinned.ID + logExt): true,
		s.file("00000000.log"): false, s.file(tempPrefix + "1"): false,
		s.file(expired.ID + logExt): false, s.file(expired.ID + eventsExt): false,
	} {
		equal(t, path, exists(path), want)
	}
	check(t, s.Pin(pinned.ID, false))
	equal(t, "pruned once unpinned", must(s.Prune(false))(t).Builds, 1)
}

func TestRetentionNeedsNoDaemon(t *testing.T) {
	s := newStore(t)
	old, recent := run(t, s, daysAgo(6), passingBuild, 0), run(t, s, daysAgo(0), passingBuild, 0)
	check(t, s.Sync())
	equal(t, "the old build is kept today", exists(s.file(old.ID+logExt)), true)
	check(t, s.at(2*day).Sync())
	equal(t, "the old build is kept in two days", exists(s.file(old.ID+logExt)), false)
	equal(t, "the recent build is kept", exists(s.file(recent.ID+logExt)), true)
}

func TestClockJumps(t *testing.T) {
	const year = 365 * day
	for name, c := range map[string]struct {
		clocks []time.Duration
		kept   bool
	}{
		"forward for some hours":   {[]time.Duration{year, year + 2*time.Hour, year + 20*time.Hour, 0, 2 * time.Hour}, true},
		"forward twice":            {[]time.Duration{year, 0, year + 2*day}, true},
		"back, and then put right": {[]time.Duration{-50 * year, -50*year + 2*day, 0, 2 * day}, true},
		"a real month away":        {[]time.Duration{30 * day, 31*day + time.Hour}, false},
	} {
		s := newStore(t)
		b := run(t, s, Build{}, passingBuild, 0)
		check(t, s.Sync())
		for _, clock := range c.clocks {
			check(t, s.at(clock).Sync())
		}
		equal(t, name, exists(s.file(b.ID+logExt)), c.kept)
	}
}

func TestSizeCapDeletesOldestFirst(t *testing.T) {
	s := newStore(t)
	s.cfg.MaxStoreMB = 1
	record := func(kilobytes int) *Build {
		b := run(t, s, Build{}, strings.Repeat(strings.Repeat("x", 1023)+"\n", kilobytes), 0)
		check(t, s.Sync())
		return b
	}
	pinned := record(300)
	check(t, s.Pin(pinned.ID, true))
	record(300)
	third, fourth := record(300), record(300)
	equal(t, "builds", listed(t, s, Filter{}), ids(fourth, third, pinned))
	huge := record(2000)
	equal(t, "the latest build stays, whatever its size", listed(t, s, Filter{}), ids(huge, pinned))
}

func TestSizeCapSparesALongBuildThatHasJustEnded(t *testing.T) {
	s := newStore(t)
	s.cfg.MaxStoreMB = 1
	now, output := time.Now(), strings.Repeat(strings.Repeat("x", 1023)+"\n", 600)
	run(t, s, Build{Started: now.Add(-30 * time.Minute)}, output, 0)
	short := run(t, s, Build{Started: now.Add(-20 * time.Minute)}, passingBuild, 0)
	check(t, s.Sync())
	long := run(t, s, Build{Started: now.Add(-time.Hour), Ended: now, Call: &Call{}}, output, 0)
	equal(t, "builds", listed(t, s, Filter{}), ids(short, long))
}

func TestNothingIsDeletedByABrokenConfig(t *testing.T) {
	s := newStore(t)
	s.cfg.Damaged = true
	b := run(t, s, daysAgo(30), passingBuild, 0)
	_, err := s.Prune(false)
	equal(t, "Prune refuses", err != nil, true)
	equal(t, "builds", listed(t, s, Filter{}), ids(b))
}

func TestUsageSaysWhatExpiresWhen(t *testing.T) {
	s := newStore(t)
	now := time.Date(2030, 3, 14, 12, 0, 0, 0, time.Local)
	s.now = func() time.Time { return now }
	var last *Build
	for _, hours := range []int{7*24 - 3, 6 * 24, 6 * 24, 24, 0, 48} {
		last = run(t, s, Build{Started: now.Add(-time.Duration(hours) * time.Hour)}, passingBuild, 0)
	}
	check(t, s.Pin(last.ID, true))
	usage := must(s.Usage())(t)
	var perDay []int
	for _, e := range usage.Expiring {
		perDay = append(perDay, e.Builds)
	}
	equal(t, "expiring", perDay, []int{1, 2, 0, 0, 0, 0, 1, 1})
	equal(t, "first day", usage.Expiring[0].Date, "2030-03-14")
	equal(t, "builds and pinned", []int{usage.Builds, usage.Pinned}, []int{6, 1})
	equal(t, "pinned bytes", usage.PinnedBytes, last.LogBytes+must(os.Stat(s.file(last.ID+recordExt)))(t).Size())
}
