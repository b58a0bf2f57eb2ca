package history

import (
	"slices"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

func TestCompare(t *testing.T) {
	type step struct {
		output, source, selection string
		status                    int
	}
	failsA, passesA := goTests("FAIL TestA", "PASS TestB"), goTests("PASS TestA", "PASS TestB")
	failing, passing := step{output: failsA, status: 1}, step{output: passesA}
	broken := step{output: compileError, status: 1}
	brokenTwice := step{output: compileError + "./cart.go:90:2: undefined: total\n", status: 1}
	on := func(source string, s step) step { s.source = source; return s }

	for _, c := range []struct {
		name   string
		steps  []step
		want   string
		streak int
		flaky  bool
	}{
		{name: "first run", steps: []step{failing}},
		{name: "passes again", steps: []step{passing, passing}},
		{name: "new", steps: []step{passing, failing}, want: "1 new", streak: 1},
		{name: "still failing", steps: []step{failing, failing, failing}, want: "1 still failing", streak: 3},
		{name: "fixed", steps: []step{failing, passing}, want: "1 fixed"},
		{name: "one fixed, one new", steps: []step{failing, {output: goTests("PASS TestA", "FAIL TestB"), status: 1}}, want: "1 new, 1 fixed", streak: 1},
		{name: "a test that did not compile is not fixed", steps: []step{failing, broken}, want: "1 new", streak: 1},
		{name: "a test that was deleted is not fixed", steps: []step{failing, {output: goTests("PASS TestB")}}},
		{name: "a test that was skipped is not fixed", steps: []step{failing, {output: goTests("SKIP TestA", "PASS TestB")}}},
		{name: "a filtered run is another thing", steps: []step{failing, {output: passesA, selection: "-run TestB"}}},
		{name: "an error is fixed by a success", steps: []step{broken, passing}, want: "1 fixed"},
		{name: "an error may hide behind another", steps: []step{broken, {output: "./a.go:1:1: syntax error\n", status: 1}}, want: "1 new", streak: 1},
		{name: "an error that moved", steps: []step{broken, {output: "# example.com/app\n./cart.go:40:2: undefined: total\n", status: 1}}, want: "1 still failing", streak: 2},
		{name: "an error in two places", steps: []step{brokenTwice, brokenTwice}, want: "2 still failing", streak: 2},
		{name: "an error in one more place", steps: []step{broken, brokenTwice}, want: "1 new, 1 still failing", streak: 1},
		{name: "an error fixed in two places", steps: []step{brokenTwice, passing}, want: "2 fixed"},
		{name: "an interrupted run is no baseline", steps: []step{failing, {status: 143}, failing}, want: "1 still failing", streak: 2},
		{name: "fails on the source that it passed on", steps: []step{on("x", passing), on("x", failing)}, want: "1 new", streak: 1, flaky: true},
		{name: "passes on the source that it failed on", steps: []step{on("x", failing), on("x", passing)}, want: "1 flaky"},
		{name: "flaky across other runs", steps: []step{on("x", passing), on("y", failing), on("x", failing)}, want: "1 still failing", streak: 2, flaky: true},
		{name: "not flaky on another source", steps: []step{on("x", passing), on("y", failing)}, want: "1 new", streak: 1},
		{name: "fixed on another source", steps: []step{on("x", failing), on("y", passing)}, want: "1 fixed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStore(t)
			var b *Build
			for i, step := range c.steps {
				// The clock runs backwards, which must not matter.
				started := time.Now().Add(-time.Duration(i) * time.Hour)
				b = run(t, s, Build{Source: step.source, Key: step.selection, Started: started}, step.output, step.status)
			}
			equal(t, "change", b.Change.String(), c.want)
			if b.Change != nil {
				equal(t, "streak", b.Change.Streak, c.streak)
			}
			equal(t, "flaky", slices.ContainsFunc(b.Report.Problems, func(p trim.Problem) bool { return p.Flaky }), c.flaky)
		})
	}
}

func TestAnotherWorktreeIsAnotherThing(t *testing.T) {
	s := newStore(t)
	run(t, s, Build{Dir: "/no/such/one"}, compileError, 1)
	equal(t, "change", run(t, s, Build{Dir: "/no/such/two"}, passingBuild, 0).Change, nil)
}

func TestWarningsThatTheLastRunHadAreOld(t *testing.T) {
	s := newStore(t)
	compare := func(fingerprints ...string) (old []bool) {
		b := &Build{}
		r := begin(t, s, b, "")
		b.Report = &trim.Report{Verdict: trim.Passed}
		for _, f := range fingerprints {
			b.Report.Warnings = append(b.Report.Warnings, trim.Problem{Fingerprint: f})
		}
		s.Compare(b)
		check(t, r.Finish(b))
		for _, w := range b.Report.Warnings {
			old = append(old, w.Old)
		}
		return old
	}
	equal(t, "first run", compare("a"), []bool{false})
	equal(t, "second run", compare("b", "a"), []bool{false, true})
}
