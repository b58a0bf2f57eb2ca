package history

import (
	"strings"
	"testing"
	"time"
)

func TestSavingsAreCountedAgainstWhatTheClientWouldShow(t *testing.T) {
	for name, c := range map[string]struct {
		build        Build
		size, status int
		want         Savings
	}{
		"a failure that the client cuts": {Build{Shown: "digest"}, 200_000, 1, Savings{Digests: 1, Baseline: 10_000, Shown: 6, Saved: 9994}},
		"a failure that it does not":     {Build{Shown: "digést"}, 5000, 1, Savings{Digests: 1, Baseline: 5000, Shown: 6, Saved: 4994}},
		"a success that it shows whole":  {Build{Shown: "digest"}, 30_000, 0, Savings{Digests: 1, Baseline: 30_000, Shown: 6, Saved: 29_994}},
		"a success that it previews":     {Build{Shown: "digest"}, 30_010, 0, Savings{Digests: 1, Baseline: 2000, Shown: 6, Saved: 1994}},
		"output that passed as it is":    {Build{Shown: "output"}, 500, 1, Savings{}},
		"a build that showed nothing":    {Build{}, 5000, 143, Savings{}},
		"a pipe, and the hook's remark":  {Build{Shown: "remark", Passthrough: true}, 5000, 1, Savings{Shown: 6, Saved: -6}},
	} {
		s := newStore(t)
		run(t, s, c.build, strings.Repeat("compiling\n", c.size/10), c.status)
		equal(t, name, must(s.Stats("", 0))(t).Savings, c.want)
	}
}

func TestFollowUpsCountAgainstTheSavings(t *testing.T) {
	s := newStore(t)
	b := run(t, s, Build{Session: "s", Key: "selection", Passthrough: true}, strings.Repeat("compiling\n", 500), 1)
	check(t, s.Sync())
	s.SetShown(b, "digest")
	s.NoteRead(b.ID, strings.Repeat("x", 3000))
	s.NoteRead(b.ID, strings.Repeat("x", 3000))
	s.NoteRerun("s", "another selection", b.Dir)
	s.NoteRerun("another session", "selection", b.Dir)
	equal(t, "reruns", must(s.Get(b.ID))(t).Reruns, 0)
	s.NoteRerun("s", "selection", b.Dir)
	equal(t, "savings", must(s.Stats("", 0))(t).Savings,
		Savings{Digests: 1, Baseline: 5000, Shown: 6, ReadBack: 6000, Saved: -1006, FollowedByShow: 1, FollowedByRerun: 1})
}

func TestStats(t *testing.T) {
	s, now := newStore(t), time.Now()
	s.now = func() time.Time { return now }
	took := func(daysAgo int, d time.Duration) Build {
		started := now.AddDate(0, 0, -daysAgo)
		return Build{Source: "x", Started: started, Ended: started.Add(d)}
	}
	run(t, s, took(3, time.Second), goTests("FAIL TestA"), 1)
	run(t, s, took(2, 2*time.Second), goTests("PASS TestA"), 0)
	last := run(t, s, took(0, 6*time.Second), goTests("FAIL TestA"), 1)
	run(t, s, took(0, time.Minute), "", 143)
	run(t, s, Build{Dir: "/no/such/shop", Started: now}, compileError, 1)

	stats := must(s.Stats(last.Project, 0))(t)
	equal(t, "total", stats.Total, Tally{Builds: 4, Passed: 1, Failed: 2, Interrupted: 1, Duration: 69 * time.Second})
	var perDay []int
	for _, d := range stats.Days {
		perDay = append(perDay, d.Builds)
	}
	equal(t, "builds per day", perDay, []int{1, 1, 0, 2})
	equal(t, "commands", stats.Commands, []CommandStat{{
		"go test ./...", last.Project, last.Key, 3, 3 * time.Second, []time.Duration{time.Second, 2 * time.Second, 6 * time.Second},
	}})
	equal(t, "top failure", stats.Failures[0], FailureStat{"TestA: got 1, want 2", last.Project, 2, last.ID})
	equal(t, "flaky", stats.Flaky, []FlakyStat{{"TestA", last.Project, 2, last.ID}})
	equal(t, "slowest", stats.Slowest, []TestStat{{"TestA", last.Project, 3, time.Second / 2, last.ID}})
	equal(t, "builds of all projects today", must(s.Stats("", 1))(t).Total.Builds, 3)
}
