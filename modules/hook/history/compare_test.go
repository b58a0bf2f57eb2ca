package history

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

func TestCompare(t *testing.T) {
	type step struct {
		output, source, selection string
		variable                  string
		status                    int
	}
	failsA, passesA := goTests("FAIL TestA", "PASS TestB"), goTests("PASS TestA", "PASS TestB")
	failing, passing := step{output: failsA, status: 1}, step{output: passesA}
	broken := step{output: compileError, status: 1}
	brokenTwice := step{output: compileError + "./cart.go:90:2: undefined: total\n", status: 1}
	on := func(source string, s step) step { s.source = source; return s }
	with := func(variable string, s step) step { s.variable = variable; return s }
	quiet := step{output: passingBuild}
	namesakes := step{output: goTests("FAIL TestA") + strings.ReplaceAll(goTests("PASS TestA"), "/app", "/lib"), status: 1}
	pytest := func(summary string) step {
		s := step{output: "=== test session starts ===\n"}
		if strings.Contains(summary, "failed") {
			s.status = 1
			s.output += "=== short test summary info ===\nFAILED test_a.py::test_a - assert 0\n"
		}
		s.output += "=== " + summary + " in 0.10s ===\n"
		return on("x", s)
	}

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
		{name: "a namesake in another package fixes nothing", steps: []step{namesakes, passing}},
		{name: "a test with a namesake can be flaky", steps: []step{on("x", namesakes), on("x", passing)}, want: "1 flaky"},
		{name: "an error for another system is not fixed", steps: []step{with("GOOS=plan9", broken), passing}},
		{name: "an error is fixed for that system", steps: []step{with("GOOS=plan9", broken), passing, with("GOOS=plan9", passing)}, want: "1 fixed"},
		{name: "any other variable is the same thing", steps: []step{with("DEBUG=1", broken), passing}, want: "1 fixed"},
		{name: "a quiet success fixes no test", steps: []step{on("x", failing), on("y", quiet)}},
		{name: "passes quietly on the source that it failed on", steps: []step{on("x", failing), on("x", quiet)}, want: "1 flaky"},
		{name: "fails on the source that it passed on quietly", steps: []step{on("x", quiet), on("x", failing)}, want: "1 new", streak: 1, flaky: true},
		{name: "a variable may have switched the test on", steps: []step{on("x", quiet), with("DB=1", on("x", failing))}, want: "1 new", streak: 1},
		{name: "an error is never flaky", steps: []step{on("x", quiet), on("x", broken)}, want: "1 new", streak: 1},
		{name: "skipped on the same source", steps: []step{on("x", failing), on("x", step{output: goTests("SKIP TestA", "PASS TestB")})}},
		{name: "as many tests pass", steps: []step{pytest("1 failed, 2 passed"), with("DB=1", pytest("3 passed"))}, want: "1 flaky"},
		{name: "fewer tests pass", steps: []step{pytest("1 failed, 2 passed"), pytest("2 passed")}},
		{name: "more tests are skipped", steps: []step{pytest("1 failed, 2 passed"), pytest("2 passed, 1 skipped")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStore(t)
			var b *Build
			for i, step := range c.steps {
				// The clock runs backwards, which must not matter.
				started := time.Now().Add(-time.Duration(i) * time.Hour)
				next := Build{Source: step.source, Key: step.selection, Started: started}
				if step.variable != "" {
					next.Argv = []string{"env", step.variable, "go", "test", "./..."}
				}
				b = run(t, s, next, step.output, step.status)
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
	compare := func(verdict trim.Verdict, fingerprints ...string) (old []bool) {
		b := &Build{}
		r := begin(t, s, b, "")
		b.Report = &trim.Report{Verdict: verdict}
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
	equal(t, "first run", compare(trim.Passed, "a"), []bool{false})
	equal(t, "second run", compare(trim.Passed, "b", "a"), []bool{false, true})
	compare(trim.Failed)
	compare(trim.Failed, "c")
	equal(t, "after runs that stopped early", compare(trim.Passed, "a", "b", "c", "d"), []bool{true, true, true, false})
}

func TestVariablesOfTheProcessSelectToo(t *testing.T) {
	s := newStore(t)
	t.Setenv("GOOS", "plan9")
	cross := run(t, s, Build{Session: "s"}, compileError, 1)
	t.Setenv("GOOS", "")
	s.NoteRerun("s", "", cross.Dir)
	equal(t, "reruns", must(s.Get(cross.ID))(t).Reruns, 1)
	equal(t, "change", run(t, s, Build{}, passingBuild, 0).Change, nil)
}
