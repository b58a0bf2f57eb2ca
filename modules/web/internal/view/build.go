package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Build is the page of one build.
type Build struct {
	*history.Build
	// Expires is zero for a pinned build.
	Expires time.Time `json:"expires,omitzero"`
	// Runs are runs of the same thing, newest first.
	Runs []history.Summary `json:"-"`
	Log  Log               `json:"-"`
	// Activity says whether the build's conversation has a page.
	Activity bool `json:"-"`
}

func (p Build) head() head {
	v := p.Report.Verdict
	h := head{title: verdictName(v) + ": " + cmp.Or(p.Report.Command, p.Tool, p.ID), section: "/", verdict: v, stale: staleAtRest}
	if v == trim.Running {
		h.stale = staleWhileRunning
	}
	return h
}

// timeline lists the runs oldest first.
func (p Build) timeline() []history.Summary {
	runs := slices.Clone(p.Runs)
	slices.Reverse(runs)
	return runs
}

// runHeight is the percentage of the timeline's height that a run's bar takes.
func (p Build) runHeight(run history.Summary) float64 {
	const least = 25
	longest := peak(p.Runs, func(r history.Summary) int64 { return int64(r.Duration) })
	return least + (100-least)*float64(run.Duration)/float64(max(longest, 1))
}

func runLabel(run history.Summary) string {
	return fmt.Sprintf("%s in %s, %s", verdictName(run.Verdict), duration(run.Duration), relative(run.Started, time.Now()))
}

func (p Build) tests() string {
	c := p.Report.Counts
	text := number(max(c.Tests-c.TestsFailed-c.TestsSkipped, 0)) + " passed"
	if c.TestsFailed > 0 {
		text = number(c.TestsFailed) + " failed, " + text
	}
	if c.TestsSkipped > 0 {
		text += ", " + number(c.TestsSkipped) + " skipped"
	}
	return text
}

func (p Build) shownNote() string {
	if p.Shown == "" || p.Passthrough {
		return ""
	}
	if int64(len(p.Shown)) == p.Report.Counts.Bytes && p.Report.Counts.Bytes < trim.SmallOutput {
		return "short output, passed as it is"
	}
	return count(utf8.RuneCountInString(p.Shown), "character") + " for " + size(p.Report.Counts.Bytes) + " of output"
}

// noProblems explains an empty list of problems.
func (p Build) noProblems() string {
	switch p.Report.Verdict {
	case trim.Passed:
		return "No problems."
	case trim.Running:
		return "None so far."
	case trim.NoTests:
		return "No tests ran."
	case trim.Interrupted:
		return "The build was stopped before it reported a problem."
	}
	return "The build failed with no problem that buildtrim recognises. The end of the log is below."
}

// location writes where a problem is in the source: "Cart.swift:42:7".
func location(p trim.Problem) string {
	place := p.File
	for _, n := range []int{p.Line, p.Column} {
		if place == "" || n == 0 {
			break
		}
		place += fmt.Sprintf(":%d", n)
	}
	return place
}

// tone is the CSS class that colours a problem.
func tone(p trim.Problem) string {
	if p.Kind == trim.KindWarning {
		return "warning"
	}
	return "failed"
}
