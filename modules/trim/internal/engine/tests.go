package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

const (
	maxRunning = 512
	maxPassed  = 1 << 14
	maxRetried = 100
	maxSlowest = 10
)

// Tests is what is known of a log's tests.
type Tests struct {
	Total, TotalFailed, Skipped int
	Running                     []Started
	Retried                     []string
	Slowest                     []Timed
	// Passed holds the TestKey of tests that passed, up to a limit, in no order.
	Passed []uint32
}

// Started is a test that has not ended.
type Started struct {
	Test   string
	Line   int
	key    uint32
	reader *reader
}

// Timed is a test and how long it took.
type Timed struct {
	Test string
	Took time.Duration
}

type tally struct{ tests, failed, skipped int }

type testSet struct {
	running []Started
	lastEnd int // the line where a test last ended
	passed  []uint32
	retried []string
	slowest []Timed
}

// TestKey is a short hash of a test's name.
func TestKey(test string) uint32 { return uint32(lines.Hash(test)) }

// Start implements format.Log.
func (e *Engine) Start(test string) {
	t := &e.tests
	if len(t.running) == maxRunning {
		t.running = slices.Delete(t.running, 0, maxRunning/4)
	}
	t.running = append(t.running, Started{Test: test, Line: e.line, key: TestKey(test), reader: e.current})
}

// End implements format.Log.
func (e *Engine) End(test string, outcome format.Outcome, took time.Duration) {
	t, seen, key := &e.tests, &e.current.seen, TestKey(test)
	if outcome != format.Uncounted && outcome != format.UncountedPass {
		seen.tests++
	}
	switch outcome {
	case format.Fail:
		seen.failed++
	case format.Skip:
		seen.skipped++
	case format.Pass, format.UncountedPass:
		if len(t.passed) < maxPassed {
			t.passed = append(t.passed, key)
		}
	}
	for i := len(t.running) - 1; i >= 0; i-- {
		if t.running[i].key != key {
			continue
		}
		if outcome != format.Fail && outcome != format.Uncounted && len(t.running) == 1 {
			e.unknown.Acquit(max(t.running[i].Line, t.lastEnd))
		}
		t.running = slices.Delete(t.running, i, i+1)
		break
	}
	t.lastEnd = e.line
	if took > 0 && (len(t.slowest) < maxSlowest || took > t.slowest[maxSlowest-1].Took) {
		at := 0
		for at < len(t.slowest) && t.slowest[at].Took >= took {
			at++
		}
		t.slowest = slices.Insert(t.slowest[:min(len(t.slowest), maxSlowest-1)], at, Timed{test, took})
	}
}

// Running implements format.Log.
func (e *Engine) Running() []string {
	var names []string
	for _, started := range e.tests.running {
		names = append(names, started.Test)
	}
	return names
}

// Abandon implements format.Log.
func (e *Engine) Abandon() []string {
	var names []string
	e.tests.running = slices.DeleteFunc(e.tests.running, func(s Started) bool {
		if s.reader == e.current {
			names = append(names, s.Test)
		}
		return s.reader == e.current
	})
	return names
}

// Totals implements format.Log.
func (e *Engine) Totals(tests, failed, skipped int) {
	totals := &e.current.totals
	totals.tests += tests
	totals.failed += failed
	totals.skipped += skipped
}

// Retried implements format.Log.
func (e *Engine) Retried(test string) {
	e.problems.withdraw(test)
	if len(e.tests.retried) < maxRetried && !slices.Contains(e.tests.retried, test) {
		e.tests.retried = append(e.tests.retried, test)
	}
	if seen := &e.current.seen; seen.failed > 0 {
		seen.failed--
		seen.tests--
	}
}

func (e *Engine) testFindings() Tests {
	t := Tests{Running: e.tests.running, Retried: e.tests.retried, Slowest: e.tests.slowest, Passed: e.tests.passed}
	for _, r := range e.readers {
		t.Total += max(r.seen.tests, r.totals.tests)
		t.TotalFailed += max(r.seen.failed, r.totals.failed)
		t.Skipped += max(r.seen.skipped, r.totals.skipped)
	}
	return t
}

// Rerun returns the arguments that run only the tests of these problems, or "" if some cannot be
// selected or there are too many to be of use.
func (e *Engine) Rerun(entries []Entry) string {
	const few, short = 10, 300 // more selectors are of use only if their format can fold them to that many bytes
	var selectors []string
	var r *reader
	covered := map[string]bool{"": true}
	for _, entry := range entries {
		if entry.Selector == "" {
			continue
		}
		if r == nil {
			r = entry.reader
		}
		if r == entry.reader || r.rerun == nil && entry.reader.rerun == nil {
			covered[entry.Test] = true
			if !slices.Contains(selectors, entry.Selector) {
				selectors = append(selectors, entry.Selector)
			}
		}
	}
	if slices.ContainsFunc(entries, func(entry Entry) bool { return !covered[entry.Test] || entry.Test != "" && entry.Alike > 0 }) {
		return ""
	}
	switch {
	case r == nil || r.broken || r.rerun == nil && len(selectors) > few:
		return ""
	case r.rerun == nil:
		return strings.Join(selectors, " ")
	}
	defer e.contain(r)
	if arguments := r.rerun(selectors); len(selectors) <= few || len(arguments) <= short {
		return arguments
	}
	return ""
}
