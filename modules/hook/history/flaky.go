package history

import (
	"slices"

	"github.com/buildtrim/buildtrim/modules/trim"
)

func hasFailingTest(b *Build) bool {
	return slices.ContainsFunc(b.Report.Problems, func(p trim.Problem) bool { return p.Test != "" })
}

// namedAsPassing reports whether b said that the test of p, a problem of the failed run, passed. A name that
// the failed run saw pass too proves nothing: it belongs to several tests, as TestNew may in each Go package.
func namedAsPassing(b, failed *Build, p trim.Problem) bool {
	passes := trim.Report{PassedTests: failed.Report.PassedTests}
	return b.Report.SawPass(p) && !passes.SawPass(p)
}

// passedOnSameSource is namedAsPassing for two runs on one source. They have the same tests, so a success
// counts even from a tool that names only failures, unless there is a sign that it ran less.
func passedOnSameSource(b, failed *Build, p trim.Problem) bool {
	own, other := b.Report.Counts, failed.Report.Counts
	switch {
	case namedAsPassing(b, failed, p):
		return true
	case p.Test == "" || b.Report.Verdict != trim.Passed || len(b.Report.Problems) > 0:
		return false
	case len(b.Report.PassedTests) > 0 && !b.Report.SawPass(p):
		return false
	case own.Tests > 0:
		return own.Tests >= other.Tests && own.TestsSkipped <= other.TestsSkipped
	}
	// Plain go test does not count skips either, and a variable is the usual way to switch a test on.
	return b.Environment != "" && b.Environment == failed.Environment
}

// knownToPass reports whether the test of p, a problem of b, passed in the other run or was known there to have.
func knownToPass(other, b *Build, p trim.Problem) bool {
	return passedOnSameSource(other, b, p) ||
		slices.ContainsFunc(other.Report.Problems, func(o trim.Problem) bool { return o.Flaky && o.Fingerprint == p.Fingerprint })
}

// contradicts reports whether some test would be flaky if the two runs had the same source.
func contradicts(b, other *Build) bool {
	return slices.ContainsFunc(other.Report.Problems, func(p trim.Problem) bool { return passedOnSameSource(b, other, p) }) ||
		slices.ContainsFunc(b.Report.Problems, func(p trim.Problem) bool { return knownToPass(other, b, p) })
}

// markFlaky finds the tests whose result differs from that in another run on the same source.
func markFlaky(b *Build, sameSource []*Build) {
	stopped := b.Report.Verdict == trim.Interrupted // a test that was cut off has not failed
	for _, other := range sameSource {
		for i, p := range b.Report.Problems {
			if (!p.Vague || !stopped) && knownToPass(other, b, p) {
				b.Report.Problems[i].Flaky = true
			}
		}
		for _, p := range other.Report.Problems {
			if passedOnSameSource(b, other, p) && !slices.Contains(b.Change.Flaky, p.Test) {
				b.Change.Flaky = append(b.Change.Flaky, p.Test)
			}
		}
	}
}
