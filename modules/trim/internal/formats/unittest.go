package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// unittest reads Python's own test runner, and Django's.
type unittest struct {
	*shared
	// ran is the count of the "Ran N tests" line, until the verdict follows it.
	ran int
	// printing is the test whose outcome will follow its output.
	printing string
}

func (*unittest) Spec() format.Spec {
	return format.Spec{
		Name:     "unittest",
		Prefixes: []string{"FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: ", "Ran ", "OK", "FAILED (", "NO TESTS RAN", "ok"},
		Needles:  []string{") ... "},
		Chatter:  []string{unittestRule, unittestDoubleRule},
		Tools:    []string{"unittest", "manage.py"},
		Rerun:    eachAfter(""),
	}
}

const (
	unittestRule       = "----------------------------------------------------------------------"
	unittestDoubleRule = "======================================================================"
)

func (u *unittest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case format.HasPrefix(text, "FAIL: ", "ERROR: "):
		if log.Before(1).Text != unittestDoubleRule {
			return false
		}
		u.failure(log, text)
	case strings.HasPrefix(text, "UNEXPECTED SUCCESS: "):
		test := unittestName(text[len("UNEXPECTED SUCCESS: "):])
		log.Add(format.Problem{Kind: format.Test, Test: test, Selector: test, Message: "UNEXPECTED SUCCESS"})
	case strings.HasPrefix(text, "Ran "):
		if log.Before(1).Text != unittestRule {
			return false
		}
		if u.ran = numberAfter(text, "Ran "); u.ran == 0 {
			log.NoTests()
		}
		log.Summary(text, u.ran)
		log.Abandon()
		u.running, u.printing = "", ""
		u.survived()
	case format.HasPrefix(text, "OK", "FAILED (", "NO TESTS RAN"):
		if !strings.HasPrefix(log.Before(2).Text, "Ran ") {
			return false
		}
		failed := numberAfter(text, "(failures=") + numberAfter(text, "errors=") + numberAfter(text, "successes=")
		log.Totals(u.ran, min(failed, u.ran), numberAfter(text, "skipped="))
	case text == "ok" && u.printing != "":
		log.End(u.printing, format.Pass, 0)
		u.printing = ""
		u.survived()
	default:
		return u.progress(log, text)
	}
	return true
}

// progress reads "test_total (shop.tests.Cart.test_total) ... ok".
func (u *unittest) progress(log format.Log, text string) bool {
	heading, outcome, _ := strings.Cut(text, " ... ")
	test := unittestName(heading)
	switch {
	case test == "":
		return false
	case outcome == "expected failure":
		log.End(test, format.Expected, 0)
	case outcome == "ok":
		log.End(test, format.Pass, 0)
	case strings.HasPrefix(outcome, "skipped"):
		log.End(test, format.Skip, 0)
	case outcome != "FAIL" && outcome != "ERROR" && outcome != "unexpected success":
		log.Abandon() // the one before has failed
		u.running, u.printing = test, test
		log.Start(test)
		return outcome == ""
	}
	return true
}

// unittestName reads "test_total (shop.Cart.test_total)", and "test_total (shop.Cart)" from before Python 3.11.
func unittestName(heading string) string {
	method, _, _ := strings.Cut(heading, " ")
	name := between(heading, " (", ")")
	if name == "" || strings.HasSuffix(name, method) {
		return name
	}
	return name + "." + method
}

func (u *unittest) failure(log format.Log, text string) {
	_, heading, _ := strings.Cut(text, ": ")
	p := format.Problem{Kind: format.Test, Test: unittestName(heading)}
	if !format.Contains(p.Test, "_FailedTest", ".setUp", ".tearDown") {
		p.Selector = p.Test
	}
	if _, subtest, ok := strings.Cut(heading, ") "); ok {
		p.Test += " " + subtest
	}
	t := traceback{detail: begin(log, p)}
	started := false
	hold(log, longestBlock, func(line format.Line) bool {
		if line.Raw == unittestDoubleRule || line.Raw == unittestRule && started {
			return false
		}
		if started && !strings.HasPrefix(line.Text, "ImportError: Failed to import test module") {
			t.take(line)
		}
		started = started || line.Raw == unittestRule
		return true
	})
}
