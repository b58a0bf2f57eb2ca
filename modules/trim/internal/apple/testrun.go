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
	bundle       string // the test target
	beautified   bool   // tests were counted from the output of xcbeautify or xcpretty
	module       string // of the latest XCTest test
	displayNames bool   // a test failed that xcodebuild's summary knows by another name
	// failed holds the first problem of each test that failed. recovered holds those that then passed.
	failed, recovered map[string]*format.Problem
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
	if first := t.failed[test]; first != nil && first.Kind != format.Crash {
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

// listed reads a test from xcodebuild's closing list of failures.
func (s *session) listed(log format.Log, test, module string) {
	t := &s.tests
	suite, function, _ := strings.Cut(test, ".")
	if first := t.recovered[test]; first != nil { // it passed once, on another device or repetition, but that was no retry
		again := *first
		again.Withdrawn = false
		t.addFailure(log, again)
		return
	}
	// Swift Testing leaves out the suite, and xcbeautify the class.
	for _, name := range []string{test, function + "()", function} {
		if first := t.failed[name]; first != nil {
			if first.Selector == "" {
				first.Selector = s.selector(log, suite+"."+strings.TrimPrefix(name, suite+"."), module)
			}
			return
		}
	}
	if !t.displayNames {
		t.addFailure(log, format.Problem{Kind: format.Test, Test: test, Message: onlyListed, Symptom: true, Selector: s.selector(log, test, module)})
	}
}

func (s *session) underXcode(log format.Log) bool {
	return s.xcode || log.Command().Tool == "xcodebuild"
}

// selector returns the arguments that run one test, given as "Class.method".
func (s *session) selector(log format.Log, test, module string) string {
	path := strings.ReplaceAll(test, ".", "/")
	if !s.underXcode(log) {
		return "--filter " + shellWord(path)
	}
	// A target's name may have characters that its module's cannot.
	if target := cmp.Or(s.tests.bundle, module); target != "" {
		return shellWord("-only-testing:" + target + "/" + path)
	}
	return ""
}

// filter returns SwiftPM's arguments for a test of Swift Testing. A filter does not match a display name, but
// does match the name of the test's file.
func (s *session) filter(log format.Log, test, file string) string {
	function, _, isFunction := strings.Cut(test, "(")
	switch {
	case s.underXcode(log):
		return ""
	case isFunction && !strings.Contains(function, " ") && strings.HasSuffix(test, ")"):
		return "--filter " + shellWord(function)
	case file != "":
		return "--filter " + shellWord(file)
	}
	return ""
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " ()'\"\\|&$*?[]") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

// abandon settles the tests that were running when their process ended. reason is the line that told of it, if any.
func (t *testRun) abandon(log format.Log, reason string) {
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
		return class + "." + method, module, found && strings.HasSuffix(text, "]")
	}
	test = strings.ReplaceAll(strings.TrimSuffix(text, "()"), "/", ".")
	return test, "", !strings.Contains(text, " ") && strings.HasSuffix(text, ")")
}
