package apple

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// xctest reads XCTest on Apple's platforms and on Linux, and the one-line results that xcodebuild prints for
// any framework under parallel testing.
type xctest struct {
	*session
	// excused is the latest test that had an expected failure.
	excused string
	// The running test as the log spells it, and as it is reported.
	spelled, running string
	// The test of the latest line. A failure that comes late names an earlier test than the running one.
	test, module string
	first        *format.Problem // its first failure
	output       []string        // what it printed before that
	repeat       bool            // it has failed before

	sawCases bool
	parallel bool // the latest result came from one of several runners, which do not name their targets
	executed int  // the largest count in this run's summaries, which nest
}

var xctestSpec = format.Spec{
	Name:     "xctest",
	Prefixes: []string{"Test Case '", "Test case '", "Test Suite '", "Test suite '", "Executed ", "t = ", "Restarting after unexpected exit", "[1/"},
	Needles: []string{"Test Case '", ": error: ", "' measured [", " : Test skipped", "XCTExpectFailure: ", ": Expected failure in ",
		// The simulator's frameworks log these in every run.
		"Failed to send CA Event for app launch", "principal class is nil because", "AddInstanceForFactory: No factory", "LoudnessManager.mm:"},
}

func (*xctest) Spec() format.Spec { return xctestSpec }

func (x *xctest) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case format.HasPrefix(text, "Test Case '", "Test case '"):
		return x.readCase(log, text[len("Test Case '"):])
	case strings.Contains(text, "Test Case '") && !strings.Contains(text, "' measured ["): // after output with no line break
		_, rest, _ := strings.Cut(text, "Test Case '")
		return x.active(log) && x.readCase(log, rest)
	case format.HasPrefix(text, "Test Suite '", "Test suite '"):
		x.readSuite(log, text[len("Test Suite '"):])
	case strings.HasPrefix(text, "Executed "):
		return x.readSummary(log, text)
	case strings.HasPrefix(text, "t = "):
		return x.readActivity(log, text)
	case strings.HasPrefix(text, "Restarting after unexpected exit"):
		x.readRestart(log, text)
	case strings.HasPrefix(text, "[1/"): // swift test --parallel names each test, and prints no more unless it fails
		task, total, _ := cutProgress(text)
		if !strings.HasPrefix(task, "Testing ") {
			return false
		}
		log.Totals(total, 0, 0)
	case strings.Contains(text, ": error: "):
		return x.readFailure(log, text)
	case strings.Contains(text, "' measured ["):
		if _, figures, _ := strings.Cut(text, "Test Case "); log.Command().WantsOutput {
			figures, _, _ = strings.Cut(figures, ", values:")
			log.Remark(figures)
		}
	default:
		if format.Contains(text, "XCTExpectFailure: ", ": Expected failure in ") {
			x.excused = x.test
		}
		return x.tests.underWay
	}
	x.seen = true
	return true
}

func (x *xctest) readCase(log format.Log, text string) bool {
	spelled, event, ok := strings.Cut(text, "' ")
	if !ok {
		return false
	}
	x.seen, x.sawCases = true, true
	x.parallel = strings.Contains(event, " on '")
	started := strings.HasPrefix(event, "started")
	wasStarted := spelled == x.spelled
	if started || !wasStarted && !x.parallel {
		x.endGarbled(log)
	}
	if started || !wasStarted || x.test != x.running {
		x.spelled, x.first, x.output = spelled, nil, nil
		x.test, x.module, _ = cutTestName(spelled)
		earlier := x.tests.failed[x.test]
		x.repeat = earlier != nil && earlier.Message != onlyListed
	}
	if started {
		x.running = x.test
		x.start(log, x.test)
		x.tests.module = x.module
		return true
	}
	x.spelled = ""
	x.tests.survived(x.test)
	took := format.Seconds(event[strings.LastIndexByte(event, '(')+1:])
	switch {
	case strings.HasPrefix(event, "failed"):
		x.finishFailure(log, wasStarted)
		if x.repeat {
			log.End(x.test, format.Uncounted, 0)
		} else {
			log.End(x.test, format.Fail, took)
		}
	case strings.HasPrefix(event, "skipped"):
		log.End(x.test, format.Skip, 0)
	case strings.HasPrefix(event, "exceeded"): // its time allowance; a verdict follows
		x.spelled = spelled
		x.addFailure(log, format.Problem{Message: event})
	default:
		if !strings.HasSuffix(x.test, ":)") { // each argument of a test has a result of its own
			x.tests.passed(log, x.test)
		}
		outcome := format.Pass
		if x.excused == x.test || strings.HasPrefix(event, "expected failure") {
			outcome = format.Expected
		}
		log.End(x.test, outcome, took)
	}
	return true
}

// endGarbled ends the running test when a later line shows that its process lives. Other output broke into the
// line that started or ended it.
func (x *xctest) endGarbled(log format.Log) {
	if x.spelled != "" {
		x.tests.survived(x.running)
		log.End(x.running, format.Uncounted, 0)
		x.spelled = ""
	}
}

// finishFailure adds what the test printed, which may be all there is to explain it.
func (x *xctest) finishFailure(log format.Log, wasStarted bool) {
	if x.first == nil {
		message := "failed with no message"
		if x.parallel {
			message = "failed; under parallel testing xcodebuild prints no message"
		}
		x.addFailure(log, format.Problem{Message: message, Symptom: true})
	}
	if !wasStarted {
		return
	}
	output := x.output
	for _, line := range log.Output(x.first.First, mostOutput-len(output)) {
		if !slices.Contains(output, line) {
			output = append(output, line)
		}
	}
	if x.first.Symptom {
		output = log.Output(x.tests.startLine, 2*mostOutput)
	}
	for _, line := range output {
		if text, _ := cutProcess(strings.TrimSpace(line)); !strings.Contains(text, x.first.Message) || x.first.Symptom {
			log.Context(x.first, "printed: "+text)
		}
	}
}

func (x *xctest) addFailure(log format.Log, problem format.Problem) *format.Problem {
	problem.Kind, problem.Test = format.Test, x.test
	if x.spelled != "" || !x.parallel {
		problem.Selector = x.selector(log, x.test, x.module)
	}
	p := x.tests.addFailure(log, problem)
	if x.first == nil || x.first.Withdrawn {
		x.first = p
	}
	return p
}

// readFailure reads "File.swift:8: error: -[Module.Class test] : message", or "Class.test" on Linux.
func (x *xctest) readFailure(log format.Log, text string) bool {
	place, rest, _ := format.CutPlace(text)
	rest, isError := strings.CutPrefix(rest, "error: ")
	spelled, message, found := strings.Cut(rest+" ", " : ")
	test, module, objc := cutTestName(spelled)
	if !isError || !found || !objc && (strings.Contains(spelled, " ") && spelled != x.spelled || !strings.Contains(spelled, ".")) {
		return false
	}
	if test != x.test {
		x.test, x.module, x.first, x.output = test, module, nil, nil
	} else if x.first == nil && x.spelled != "" {
		x.output = log.Output(x.tests.startLine, mostOutput)
	} else if x.first != nil && x.first.File == "" && strings.HasPrefix(message, x.first.Message) {
		x.first.Withdrawn = true // a UI test's activity said it first, without the place
	}
	problem := format.Problem{Message: strings.TrimSuffix(strings.TrimSpace(message), " -")}
	if at := strings.LastIndex(place.File, "/Users/"); at > 0 && !strings.HasPrefix(place.File, "/") { // after output with no line break
		place.File = place.File[at:]
	}
	if !strings.HasPrefix(place.File, "<") {
		problem.At(place)
	}
	// Nothing marks the end of a message. If the test has been quiet, all that follows is taken for it.
	quiet := len(x.output) == 0 && (x.first == nil || len(x.first.Context) == 0)
	holdMessage(log, x.addFailure(log, problem), problem.Message, quiet)
	x.seen = true
	return true
}

func (x *xctest) readSuite(log format.Log, text string) {
	name, event, _ := strings.Cut(text, "' ")
	if strings.HasPrefix(event, "passed at") {
		x.endGarbled(log)
	}
	if !strings.HasPrefix(event, "started") {
		return
	}
	if bundle, ok := strings.CutSuffix(name, ".xctest"); ok {
		x.tests.bundle = bundle
		x.tests.bundles++
	}
	if name == "All tests" || name == "Selected tests" {
		x.abandon(log, "")
		x.spelled, x.executed, x.tests.bundle = "", 0, ""
	}
}

// readSummary reads "Executed 4 tests, with 1 failure (0 unexpected)". It counts failed assertions, not tests,
// and each enclosing suite repeats it, so it is used only when single tests were not printed.
func (x *xctest) readSummary(log format.Log, text string) bool {
	count, rest, ok := format.CutNumber(text[len("Executed "):])
	if !ok || !format.HasPrefix(rest, " tests, with ", " test, with ") {
		return false
	}
	x.seen, x.tests.underWay = true, false
	if count == 0 {
		log.NoTests()
	}
	if !x.sawCases && !x.tests.beautified && count > x.executed {
		log.Totals(count-x.executed, 0, 0)
		x.executed = count
	}
	if len(x.tests.failed)+len(x.tests.recovered) == 0 && format.NumberBefore(rest, " failure") > 0 {
		log.Add(format.Problem{Message: text, Symptom: true})
	}
	return true
}

// readActivity reads a step of a UI test, "t = 2.57s Tap Button".
func (x *xctest) readActivity(log format.Log, text string) bool {
	if _, message, failed := strings.Cut(text, "Assertion Failure: "); failed && x.spelled != "" {
		if _, rest, ok := format.CutPlace(message); ok {
			message = rest
		}
		x.addFailure(log, format.Problem{Message: message})
	}
	return x.tests.underWay
}

// readRestart reads "Restarting after unexpected exit, crash, or test timeout in Class.test(); summary will...".
func (x *xctest) readRestart(log format.Log, text string) {
	reason, _, _ := strings.Cut(text, "; summary")
	_, spelled, _ := strings.Cut(reason, " in ")
	test, _, _ := cutTestName(spelled)
	switch crash := x.tests.crash; {
	case crash != nil && crash.Test == "":
		crash.Test = test
	case crash == nil && len(log.Running()) == 0 && x.tests.failed[test] == nil:
		x.tests.addFailure(log, format.Problem{Kind: format.Crash, Test: test, Message: reason, Symptom: true})
		if test != "" {
			log.End(test, format.Fail, 0)
		}
	}
	x.spelled, x.xcode = "", true
	x.abandon(log, reason)
	log.Failed()
}
