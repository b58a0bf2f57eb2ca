package present

import (
	"fmt"
	"io"
	"strconv"

	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// Stats writes the trends, the savings and the store's size.
func Stats(w io.Writer, s *history.Stats, u *history.Usage) {
	t := s.Total
	fmt.Fprintf(w, "%s in %s: %d passed, %d failed, %d ran no tests, %d interrupted\n",
		count(t.Builds, "build"), Duration(t.Duration), t.Passed, t.Failed, t.NoTests, t.Interrupted)
	fmt.Fprintf(w, "The store holds %s of at most %s, and keeps a build for %s.\n", Size(u.Bytes), Size(u.MaxBytes), count(u.RetentionDays, "day"))
	savings(w, s.Savings)

	n := strconv.Itoa
	var days []history.Day
	for _, d := range s.Days {
		if d.Builds > 0 {
			days = append(days, d)
		}
	}
	section(w, "Days", []string{"DATE", "BUILDS", "PASSED", "FAILED", "TIME"}, days, func(d history.Day) []string {
		return []string{d.Date, n(d.Builds), n(d.Passed), n(d.Failed), Duration(d.Duration)}
	})
	section(w, "Commands", []string{"RUNS", "MEAN", "PROJECT", "COMMAND"}, s.Commands, func(c history.CommandStat) []string {
		return []string{n(c.Runs), Duration(c.Mean), projectName(c.Project), cell(c.Command, 80)}
	})
	section(w, "Most frequent failures", []string{"BUILDS", "LAST", "PROJECT", "PROBLEM"}, s.Failures, func(f history.FailureStat) []string {
		return []string{n(f.Builds), f.Last, projectName(f.Project), cell(f.Problem, 100)}
	})
	section(w, "Flaky tests", []string{"FLIPS", "LAST", "PROJECT", "TEST"}, s.Flaky, func(f history.FlakyStat) []string {
		return []string{n(f.Flips), f.Last, projectName(f.Project), cell(f.Test, 100)}
	})
	section(w, "Slowest tests", []string{"MEAN", "RUNS", "PROJECT", "TEST"}, s.Slowest, func(t history.TestStat) []string {
		return []string{Duration(t.Mean), n(t.Runs), projectName(t.Project), cell(t.Test, 100)}
	})
}

func savings(w io.Writer, s history.Savings) {
	if s == (history.Savings{}) {
		return
	}
	saved := fmt.Sprint(s.Saved)
	if s.Baseline > 0 {
		saved += fmt.Sprintf(" (%d%%)", s.Saved*100/s.Baseline)
	}
	fmt.Fprintf(w, "\nSavings, in characters, over %s\n", count(s.Digests, "digest"))
	table(w, "  ", [][]string{
		{"Claude Code would have shown", fmt.Sprint(s.Baseline)},
		{"buildtrim showed", fmt.Sprint(s.Shown)},
		{"read back with show", fmt.Sprint(s.ReadBack)},
		{"saved", saved},
		{"digests followed by show", fmt.Sprint(s.FollowedByShow)},
		{"digests followed by a # no-trim rerun", fmt.Sprint(s.FollowedByRerun)},
	})
}

// section writes a titled table, unless it would be empty.
func section[T any](w io.Writer, title string, header []string, items []T, row func(T) []string) {
	if len(items) == 0 {
		return
	}
	rows := [][]string{header}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	fmt.Fprintf(w, "\n%s\n", title)
	table(w, "  ", rows)
}
