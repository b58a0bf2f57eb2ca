package trim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/engine"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
	"github.com/buildtrim/buildtrim/modules/trim/internal/xcresult"
)

// NeedsResultBundle reports whether a test failed without a message, as with xcodebuild's parallel testing,
// and there is a result bundle to read it from. See [ResultBundleCommand].
func (r *Report) NeedsResultBundle() bool {
	return r.ResultBundle != "" && !r.ResultBundleRead && slices.ContainsFunc(r.Problems, Problem.lacksMessage)
}

func (p Problem) lacksMessage() bool { return p.Vague && p.Test != "" }

// ResultBundleCommand returns the command whose output [Report.AddResultBundle] takes. It needs Xcode 16 or later.
func ResultBundleCommand(path string) []string {
	return []string{"xcrun", "xcresulttool", "get", "test-results", "tests", "--path", path, "--compact"}
}

// AddResultBundle fills in the failures that lack a message, from the output of [ResultBundleCommand].
func (r *Report) AddResultBundle(json []byte) error {
	failures, err := xcresult.Failures(json)
	if err != nil {
		return fmt.Errorf("reading the result bundle: %w", err)
	}
	const mostPerTest = 10
	var t Trimmer
	var problems []Problem
	for _, p := range r.Problems {
		before := len(problems)
		for _, failure := range failures {
			if p.lacksMessage() && xcresult.SameTest(failure.Test, p.Test) && len(problems) < before+mostPerTest {
				failure.Test, failure.First, failure.Last = p.Test, p.Log.First, p.Log.Last
				told := t.problem(engine.Entry{Problem: engine.Bounded(failure), Count: 1})
				told.Flaky, told.Old = p.Flaky, p.Old
				problems = append(problems, told)
			}
		}
		if len(problems) == before {
			problems = append(problems, p)
		} else {
			problems[before].Alike = p.Alike
		}
	}
	if r.Rerun == "" && !slices.ContainsFunc(problems, Problem.lacksMessage) {
		r.Rerun = t.clean(rerunFromBundle(failures))
	}
	r.Problems, r.ResultBundleRead = append(r.Problems[:0:0], problems...), true
	return nil
}

// rerunFromBundle joins the selectors of the failures, unless one is unknown or they are too many to be of use.
func rerunFromBundle(failures []format.Problem) string {
	const most = 10
	var selectors []string
	for _, failure := range failures {
		if !slices.Contains(selectors, failure.Selector) {
			selectors = append(selectors, failure.Selector)
		}
		if failure.Selector == "" || len(selectors) > most {
			return ""
		}
	}
	return strings.Join(selectors, " ")
}

// resultBundleLine is that command as a shell reads it.
func resultBundleLine(path string) string {
	return strings.Join(ResultBundleCommand(lines.ShellWord(path)), " ")
}
