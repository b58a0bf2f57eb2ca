package history

import (
	"slices"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// rankingSize is the length of each ranking in Stats.
	rankingSize = 10
	// recentRuns is how many durations a CommandStat lists.
	recentRuns = 30
	// maxDays is the longest series of days in Stats.
	maxDays = 3660
)

// Stats are the trends over the builds that have ended.
type Stats struct {
	Total Tally `json:"total"`
	// Days runs up to today, oldest first, with no gaps.
	Days    []Day   `json:"days"`
	Savings Savings `json:"savings"`
	// The rankings cover every build that is kept, whatever the number of days.
	Commands []CommandStat `json:"commands"`
	Failures []FailureStat `json:"failures"`
	Flaky    []FlakyStat   `json:"flaky"`
	Slowest  []TestStat    `json:"slowest"`
}

// Tally counts builds by verdict.
type Tally struct {
	Builds      int           `json:"builds"`
	Passed      int           `json:"passed"`
	Failed      int           `json:"failed"`
	NoTests     int           `json:"no_tests"`
	Interrupted int           `json:"interrupted"`
	Duration    time.Duration `json:"duration_ns"`
}

// Day is the builds that started on one day of the local calendar.
type Day struct {
	Date string `json:"date"`
	Tally
	Savings Savings `json:"savings"`
}

// CommandStat is how long the runs of one thing take. Interrupted runs are left out.
type CommandStat struct {
	Command string        `json:"command"`
	Project string        `json:"project"`
	Key     string        `json:"key"`
	Runs    int           `json:"runs"`
	Mean    time.Duration `json:"mean_ns"`
	// Recent holds the latest durations, oldest first.
	Recent []time.Duration `json:"recent_ns"`
}

// FailureStat is a problem, and how many builds had it.
type FailureStat struct {
	Problem string `json:"problem"`
	Project string `json:"project"`
	Builds  int    `json:"builds"`
	// Last is the id of the latest of them.
	Last string `json:"last"`
}

// FlakyStat is a flaky test.
type FlakyStat struct {
	Test    string `json:"test"`
	Project string `json:"project"`
	// Flips counts the builds in which it passed on a retry, or contradicted a run on the same source.
	Flips int    `json:"flips"`
	Last  string `json:"last"`
}

// TestStat is a slow test, over the builds in which it was among the slowest.
type TestStat struct {
	Test    string        `json:"test"`
	Project string        `json:"project"`
	Runs    int           `json:"runs"`
	Mean    time.Duration `json:"mean_ns"`
	Last    string        `json:"last"`
}

// Stats returns the trends of one project, or with "" of all, over the last days, or with 0 over all that is kept.
func (s *Store) Stats(project string, days int) (*Stats, error) {
	var stats *Stats
	err := s.query(func(x *index) error {
		stats = &Stats{}
		if err := stats.readDays(x, project, s.now(), days); err != nil {
			return err
		}
		return stats.readRankings(x, project)
	})
	return stats, err
}

func (t *Tally) add(verdict trim.Verdict, builds int, duration time.Duration) {
	t.Builds += builds
	t.Duration += duration
	switch verdict {
	case trim.Passed:
		t.Passed += builds
	case trim.NoTests:
		t.NoTests += builds
	case trim.Interrupted:
		t.Interrupted += builds
	default:
		t.Failed += builds
	}
}

func (s *Stats) readDays(x *index, project string, now time.Time, days int) error {
	type group struct {
		Day
		verdict trim.Verdict
	}
	var first string
	if days > 0 {
		first = localDate(now.AddDate(0, 0, 1-min(days, maxDays)))
	}
	groups, err := collect(x, func(g *group) []any {
		v := &g.Savings
		return []any{
			&g.Date, &g.verdict, &g.Builds, &g.Duration,
			&v.Digests, &v.Baseline, &v.Shown, &v.ReadBack, &v.FollowedByShow, &v.FollowedByRerun,
		}
	}, `SELECT day, verdict, sum(builds), sum(duration_ms) * 1000000,
			sum(digests), sum(baseline), sum(shown), sum(read_back), sum(followed_by_show), sum(followed_by_rerun)
		FROM days WHERE day >= ?1 AND ?2 IN ('', project) GROUP BY day, verdict ORDER BY day`, first, project)
	if err != nil {
		return err
	}
	if days <= 0 {
		first = localDate(now)
		if len(groups) > 0 {
			first = min(first, groups[0].Date)
		}
	}
	for date := now; localDate(date) >= first && len(s.Days) < maxDays; date = now.AddDate(0, 0, -len(s.Days)) {
		s.Days = append(s.Days, Day{Date: localDate(date)})
	}
	slices.Reverse(s.Days)
	for _, g := range groups {
		s.Total.add(g.verdict, g.Builds, g.Duration)
		s.Savings.add(g.Savings)
		if i := slices.IndexFunc(s.Days, func(d Day) bool { return d.Date == g.Date }); i >= 0 {
			s.Days[i].add(g.verdict, g.Builds, g.Duration)
			s.Days[i].Savings.add(g.Savings)
		}
	}
	return nil
}

func (s *Stats) readRankings(x *index, project string) (err error) {
	const mean = "total_us / count * 1000"
	s.Failures, err = top(x, func(f *FailureStat) []any { return []any{&f.Problem, &f.Project, &f.Builds, &f.Last} },
		"label, project, count, last_id", rankFailure, project, rankingSize)
	if err != nil {
		return err
	}
	s.Flaky, err = top(x, func(f *FlakyStat) []any { return []any{&f.Test, &f.Project, &f.Flips, &f.Last} },
		"key, project, count, last_id", rankFlaky, project, rankingSize)
	if err != nil {
		return err
	}
	s.Slowest, err = top(x, func(t *TestStat) []any { return []any{&t.Test, &t.Project, &t.Runs, &t.Mean, &t.Last} },
		"key, project, count, "+mean+", last_id", rankSlow, project, rankingSize)
	if err != nil {
		return err
	}
	s.Commands, err = top(x, func(c *CommandStat) []any { return []any{&c.Command, &c.Project, &c.Key, &c.Runs, &c.Mean} },
		"label, project, key, count, "+mean, rankCommand, project, rankingSize)
	if err != nil {
		return err
	}
	for i := range s.Commands {
		c := &s.Commands[i]
		c.Recent, err = collect(x, column[time.Duration], `
			SELECT duration_ns FROM words(?) JOIN builds ON seq = words.rowid
			WHERE verdict != ? ORDER BY words.rowid DESC LIMIT ?`, Filter{Key: c.Key}.tags(), trim.Interrupted, recentRuns)
		if err != nil {
			return err
		}
		slices.Reverse(c.Recent)
	}
	return nil
}

// top returns the head of a ranking. The order is that of the index ranks_by_score, word for word.
func top[T any](x *index, fields func(*T) []any, columns, kind, project string, n int) ([]T, error) {
	return collect(x, fields, `SELECT `+columns+` FROM ranks WHERE kind = ?1 AND ?2 IN ('', project)
		ORDER BY iif(kind = 'slow', total_us / count, count) DESC LIMIT ?3`, kind, project, n)
}
