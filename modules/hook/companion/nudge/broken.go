package nudge

import (
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// broken returns the builds whose last run failed in this turn on something that the agent brought about.
// builds is the conversation's, newest first.
func (s state) broken(builds []*history.Build) []*history.Build {
	var broken []*history.Build
	seen := map[string]bool{}
	for i, b := range builds {
		if b.Report.Verdict == trim.Interrupted || seen[b.Key] {
			continue
		}
		seen[b.Key] = true
		if b.Report.Verdict == trim.Failed && b.Started.After(s.TurnStarted) && s.caused(builds[i:], builds[:i]) {
			broken = append(broken, b)
		}
	}
	return broken
}

// caused reports whether the failure of runs[0] is the agent's doing and was not seen fixed by a later build.
func (s state) caused(runs, later []*history.Build) bool {
	inherited, failedBefore := s.baseline(runs)
	problems := runs[0].Report.Problems
	if len(problems) == 0 {
		return !failedBefore
	}
	return slices.ContainsFunc(problems, func(p trim.Problem) bool {
		return p.Kind != trim.KindEnvironment && !p.Flaky &&
			!slices.ContainsFunc(inherited, func(old trim.Problem) bool { return same(old, p) }) &&
			!slices.ContainsFunc(later, func(b *history.Build) bool { return b.Report.SawPass(p) })
	})
}

// baseline returns what was wrong with the build of runs[0] before the agent's work in this turn, and
// whether it failed then.
func (s state) baseline(runs []*history.Build) (inherited []trim.Problem, failed bool) {
	first := runs[0]
	for _, b := range runs {
		switch {
		case b.Key != first.Key:
		case b.Report.Verdict == trim.Passed:
			return nil, false
		case b.Report.Verdict != trim.Failed:
		case b.Started.Before(s.TurnStarted):
			return b.Report.Problems, true
		default:
			first = b
		}
	}
	// The first run in this conversation failed. Unless an edit came before it, the agent found it so.
	if s.FirstEdit.IsZero() || first.Started.Before(s.FirstEdit) {
		return first.Report.Problems, true
	}
	for _, p := range first.Report.Problems {
		if p.Old {
			inherited = append(inherited, p)
		}
	}
	return inherited, first.Change != nil && first.Change.Streak > 1
}

// same takes a test that fails with another message for the same problem.
func same(a, b trim.Problem) bool {
	return a.Fingerprint == b.Fingerprint || a.Test != "" && a.Test == b.Test
}
