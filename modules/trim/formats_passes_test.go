package trim

import "testing"

func TestOnlyARealPassIsSeenAsOne(t *testing.T) {
	for _, c := range []struct {
		name, log, passed, excused string
		tests                      int
	}{
		{"pytest", "t.py::test_a PASSED [ 50%]\nt.py::test_b XFAIL [100%]\n", "t.py::test_a", "t.py::test_b", 2},
		{"unittest", "test_a (t.T.test_a) ... ok\ntest_b (t.T.test_b) ... expected failure\n", "t.T.test_a", "t.T.test_b", 2},
		{
			"Node's TAP", "TAP version 13\n# Subtest: suite\n    ok 1 - a\n    ok 2 - b # TODO\nok 1 - suite\n# tests 2\n# duration_ms 1\n",
			"a", "b", 2,
		},
		{"Node's spec", "▶ suite\n  ✔ a (0.5ms)\n  ✔ b (0.5ms) # TODO\n✔ suite (1.5ms)\nℹ tests 2\nℹ duration_ms 1\n", "a", "b", 2},
		{
			"Swift Testing", "◇ Test run started.\n✔ Test a() passed after 0.001 seconds.\n✘ Test b() passed after 0.001 seconds with 1 known issue.\n",
			"a()", "b()", 2,
		},
		{
			"XCTest", `Test Case '-[App.T testA]' started.
Test Case '-[App.T testA]' passed (0.001 seconds).
Test Case '-[App.T testB]' started.
/src/T.swift:9: Expected failure in -[App.T testB]: XCTAssertTrue failed
Test Case '-[App.T testB]' passed (0.001 seconds).
`, "T.testA", "T.testB", 2,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := reportOf(Options{}, Exit{}, c.log)
			passed, excused := r.SawPass(Problem{Test: c.passed}), r.SawPass(Problem{Test: c.excused})
			if !passed || excused || r.Counts.Tests != c.tests {
				t.Errorf("saw the pass: %t; took the other for one: %t; %d tests, want %d", passed, excused, r.Counts.Tests, c.tests)
			}
		})
	}
}
