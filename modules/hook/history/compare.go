package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/internal/shorthash"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// mostRunsRead is how many earlier runs are read in search of flaky tests, or of the last success.
const mostRunsRead = 8

// Compare sets b.Change from the last run of the same thing that came to an end by itself, and marks the old
// and the flaky problems in b.Report.
func (s *Store) Compare(b *Build) {
	all := s.folders()
	defer all.close()
	previous, sameSource := all.earlierRuns(b)
	if previous == nil {
		return
	}
	b.Change = &Change{Previous: previous.ID}
	if (b.Source == "" || previous.Source == "") && contradicts(b, previous) && s.untouchedSince(b, previous) {
		sameSource = append(sameSource, previous)
	}
	markFlaky(b, sameSource)
	compareProblems(b, previous)
	markOldWarnings(b, previous)
	// A run that failed may have stopped before the code that warns.
	if b.Report.Verdict == trim.Passed && previous.Report.Verdict != trim.Passed && slices.ContainsFunc(b.Report.Warnings, isNew) {
		if success := all.lastSuccess(b.Key); success != nil {
			markOldWarnings(b, success)
		}
	}
}

func isNew(p trim.Problem) bool { return !p.Old }

func markOldWarnings(b, earlier *Build) {
	warned := tally(earlier.Report.Warnings)
	for i, w := range b.Report.Warnings {
		b.Report.Warnings[i].Old = w.Old || warned[w.Fingerprint] > 0
	}
}

// lastSuccess returns the latest run with this key that passed, if that is recent.
func (all folders) lastSuccess(key string) *Build {
	entries := all.journal(runJournal(key))
	for _, entry := range entries[:min(len(entries), mostRunsRead)] {
		if r, err := all.find(entry.id); err == nil && r.Report.Verdict == trim.Passed {
			return r.Build
		}
	}
	return nil
}

// earlierRuns returns the last run of the same thing as b, and the latest that ran on the same source.
func (all folders) earlierRuns(b *Build) (previous *Build, sameSource []*Build) {
	// Without a failing test now or in the last run, no test has changed its mind.
	wanted := func() bool {
		return b.Source != "" && len(sameSource) < mostRunsRead && (hasFailingTest(b) || hasFailingTest(previous))
	}
	source := shorthash.Of(b.Source)
	for _, entry := range all.journal(runJournal(b.Key)) {
		if previous != nil && !wanted() {
			break
		}
		if entry.id == b.ID || previous != nil && entry.source != source {
			continue
		}
		r, err := all.find(entry.id)
		if err != nil || r.Running() || r.Report.Verdict == trim.Interrupted {
			continue
		}
		if previous == nil {
			previous = r.Build
		}
		if b.Source != "" && r.Source == b.Source {
			sameSource = append(sameSource, r.Build)
		}
	}
	return previous, sameSource
}

func compareProblems(b, previous *Build) {
	change := b.Change
	before, now := tally(previous.Report.Problems), tally(b.Report.Problems)
	for i, p := range b.Report.Problems {
		b.Report.Problems[i].Old = before[p.Fingerprint] > 0
	}
	for id, n := range now {
		change.StillFailing += min(n, before[id])
		change.New += max(n-before[id], 0)
	}
	for _, p := range previous.Report.Problems {
		if name, ok := fixed(b, previous, p); ok && now[p.Fingerprint] == 0 && !slices.Contains(change.Fixed, name) {
			change.Fixed = append(change.Fixed, name)
		}
	}
	if b.Report.Verdict == trim.Failed {
		change.Streak = 1
		if previous.Report.Verdict == trim.Failed && maps.Equal(now, before) {
			change.Streak = 2
			if previous.Change != nil {
				change.Streak = max(previous.Change.Streak+1, 2)
			}
		}
	}
}

// fixed names a problem that b lacks, if b proves it gone. Absence is no proof: the run may have stopped
// before it got that far.
func fixed(b, previous *Build, p trim.Problem) (name string, ok bool) {
	if p.Test == "" {
		return describe(p), b.Report.Verdict == trim.Passed
	}
	byChance := slices.Contains(b.Change.Flaky, p.Test) || slices.Contains(b.Report.Retried, p.Test)
	return p.Test, !byChance && namedAsPassing(b, previous, p)
}

// tally counts problems by fingerprint, as the headline does: a test once, and an error at each of its places.
func tally(problems []trim.Problem) map[string]int {
	counts := make(map[string]int, len(problems))
	for _, p := range problems {
		if p.Test != "" {
			counts[p.Fingerprint] = 1
		} else {
			counts[p.Fingerprint] += 1 + p.Alike
		}
	}
	return counts
}

// String returns the change as the digest's first line gives it, such as "1 new, 3 fixed". It is empty if
// there is nothing to say, or c is nil.
func (c *Change) String() string {
	if c == nil {
		return ""
	}
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	add(c.New, "new")
	add(c.StillFailing, "still failing")
	add(len(c.Fixed), "fixed")
	add(len(c.Flaky), "flaky")
	return strings.Join(parts, ", ")
}
