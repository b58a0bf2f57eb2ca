package apple

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

const (
	mostFailed = 2000 // tests whose failure is remembered

	onlyListed = "failed" // the message of a test that is known only from the closing list
	mostOutput = 5        // lines of what a failing test printed
)

// testRun is what XCTest, Swift Testing, crashes and xcodebuild's summary must know of each other.
type testRun struct {
	underWay     bool   // tests are running, so "error: ..." is something that they printed
	startLine    int    // of the latest test
	bundle       string // the test target that is running, if it said
	bundles      int    // how many have named themselves
	beautified   bool   // tests were counted from the output of xcbeautify or xcpretty
	module       string // of the latest XCTest test
	displayNames bool   // a test failed that xcodebuild's summary knows by another name
	// failed holds the first problem of each test that failed. recovered holds those that then passed.
	failed, recovered map[string]*format.Problem
	// listed holds the tests in xcodebuild's closing list of failures, which may come before their results.
	listed map[string]bool
	// crash is the latest crash, until the tests that it cut short are settled.
	crash *format.Problem
}

func (s *session) start(log format.Log, test string) {
	s.tests.underWay, s.tests.startLine = true, log.LineNumber()
	s.step = step{}
	log.Start(test)
}

func (t *testRun) addFailure(log format.Log, problem format.Problem) *format.Problem {
	p := log.Add(problem)
	t.remember(p)
	return p
}

func (t *testRun) remember(p *format.Problem) {
	if t.failed == nil {
		t.failed, t.recovered = map[string]*format.Problem{}, map[string]*format.Problem{}
	}
	t.displayNames = t.displayNames || strings.Contains(p.Test, " ")
	if first := t.failed[p.Test]; (first == nil || first.Symptom) && len(t.failed) < mostFailed {
		t.failed[p.Test] = p
	}
}

// survived notes that a test came to its end, so what looked like its crash was only something it printed.
func (t *testRun) survived(test string) {
	if t.crash != nil && t.crash.Test == test {
		t.crash.Withdrawn = true
		if t.failed[test] == t.crash {
			delete(t.failed, test)
		}
		t.crash = nil
	}
}

// passed notes a pass of a test whose name is unique. If it had failed, this was a retry.
func (t *testRun) passed(log format.Log, test string) {
	if first := t.failed[test]; first != nil && first.Kind != format.Crash && !t.listed[test] {
		delete(t.failed, test)
		if len(t.recovered) < mostFailed {
			t.recovered[test] = first
		}
		log.Retried(test)
	}
}

// forgiveFailures is for when xcodebuild says that the tests succeeded, so those that failed passed on a retry.
func (t *testRun) forgiveFailures(log format.Log) {
	for _, test := range slices.Sorted(maps.Keys(t.failed)) {
		t.passed(log, test)
	}
}

// readListed reads a test from xcodebuild's closing list of failures. target is the one that it is listed under, if any.
func (s *session) readListed(log format.Log, test, target string) {
	t := &s.tests
	if t.listed == nil {
		t.listed = map[string]bool{}
	}
	if len(t.listed) < mostFailed {
		t.listed[test] = true
	}
	if first := t.recovered[test]; first != nil { // it passed once, on another device or repetition, but that was no retry
		again := *first
		again.Withdrawn = false
		t.addFailure(log, again)
		return
	}
	path := strings.ReplaceAll(test, ".", "/")
	cut := strings.LastIndexByte(path, '/')
	suite, function := path[:max(cut, 0)], path[cut+1:]
	// Swift Testing leaves out the suite, and xcbeautify the class.
	first := cmp.Or(t.failed[test], t.failed[function+"()"], t.failed[function])
	if first != nil && !first.Symptom && t.bundles == 1 { // it printed its failure, so it ran in the one target that named itself
		target = cmp.Or(target, t.bundle)
	}
	if first == nil && !t.displayNames {
		first = t.addFailure(log, format.Problem{Kind: format.Test, Test: test, Message: onlyListed, Symptom: true})
	}
	switch {
	case first == nil || first.Selector != "":
	case strings.HasSuffix(first.Test, ")") || suite == "" || !strings.HasPrefix(function, "test"):
		first.Selector = OnlyTesting(target, suite)
	default:
		first.Selector = OnlyTesting(target, path)
	}
}

// abandon settles the tests that were running when their process ended. reason is the line that told of it, if any.
func (s *session) abandon(log format.Log, reason string) {
	t := &s.tests
	running, crash := log.Running(), t.crash
	t.crash = nil
	if len(running) == 0 {
		return
	}
	if crash == nil {
		if reason == "" {
			reason = "started and never finished"
		}
		crash = log.Add(format.Problem{Kind: format.Crash, Message: reason, Symptom: true, First: t.startLine})
		if len(running) == 1 {
			crash.Test, crash.Context = running[0], log.Output(t.startLine, mostOutput)
			crash.Selector = s.runningSelector(log, crash.Test)
		}
	}
	if crash.Test == "" {
		const most = 12
		crash.Symptom = false
		crash.Context = append(crash.Context, "running at the time: "+strings.Join(running[max(0, len(running)-most):], ", "))
	}
	for _, test := range running {
		outcome := format.Uncounted
		if first := t.failed[test]; test == crash.Test && (first == nil || first.First >= t.startLine) {
			outcome = format.Fail
		}
		log.End(test, outcome, 0)
	}
	if crash.Test != "" {
		t.remember(crash)
	}
}

// cutTestName reads "-[Module.Class method]", "Class.method()" or "Suite/function()", and gives "Class.method".
func cutTestName(text string) (test, module string, ok bool) {
	if inner, objc := strings.CutPrefix(text, "-["); objc {
		class, method, found := strings.Cut(strings.TrimSuffix(inner, "]"), " ")
		if dot := strings.IndexByte(class, '.'); dot >= 0 {
			module, class = class[:dot], class[dot+1:]
		}
		return class + "." + strings.TrimSuffix(method, "()"), module, found && strings.HasSuffix(text, "]")
	}
	test = strings.ReplaceAll(strings.TrimSuffix(text, "()"), "/", ".")
	return test, "", !strings.Contains(text, " ") && strings.HasSuffix(text, ")")
}
