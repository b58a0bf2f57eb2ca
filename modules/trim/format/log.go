package format

import "time"

// Log takes what a format learns. There is no call at the end of the log, which may be cut anywhere and
// may be summarised at any moment: add a problem on its first line, and fill it in as more arrives.
type Log interface {
	// Add records a problem at the current line. The result can be edited until 100 more have been added.
	// Repeats are folded, paths shortened and secrets masked later.
	Add(p Problem) *Problem
	// Context adds lines to p's context and extends p's place in the log to the current line. Of a long
	// context it keeps the start and the last line.
	Context(p *Problem, lines ...string)
	// Hold sends every following line, blank ones too, to take and to no other format, until take returns
	// false. That line is then read as usual.
	Hold(take func(Line) bool)
	// Output returns, of the unrecognised lines after line number since, the most telling few. It gives
	// what a failing test or script printed.
	Output(since, most int) []string
	// OutputBetween is Output for the lines after line number since and before until.
	OutputBetween(since, until, most int) []string
	// Before returns the start of the nth line before the current one, whoever claimed it, for n from 1 to 7.
	Before(n int) Line
	// Claim marks the n lines before the current one as recognised.
	Claim(n int)
	// Acquit says that the unrecognised lines after line number since came from something that succeeded.
	Acquit(since int)
	// NextStep ends a step of a CI job at the current line, and starts the next, whose title may be empty. A step
	// that failed with no recognised cause is searched for one, whatever was found in other steps.
	NextStep(title string, failed bool)
	// NumberedLines says whether the lines from here on start with a label like "41: ", which is then cut.
	NumberedLines(on bool)
	// Directory says where the tool now runs, as make does. It is joined to the relative files of the problems that
	// are added from here on. "" is the build's own directory.
	Directory(path string)
	// LineNumber is the number of the current line, from 1.
	LineNumber() int

	// Start says that a test is running. One that never ends is reported as crashed or hung.
	Start(test string)
	// End counts a test. Use the name that a Problem of that test would have. took may be zero.
	End(test string, outcome Outcome, took time.Duration)
	// Running returns the tests that any format started and did not end, oldest first.
	Running() []string
	// Abandon returns the tests that this format started and did not end, oldest first, and forgets them.
	Abandon() []string
	// Totals adds the figures of a summary line. A format's counts are the larger of its totals and
	// what End and Add saw.
	Totals(tests, failed, skipped int)
	// Retried says that a test that had failed passed on a retry, and withdraws its problems.
	Retried(test string)

	// Failed says that the tool declared the whole run a failure, which holds even if the exit status is 0.
	Failed()
	// NoTests says that a run found no tests. It counts only if no format sees any.
	NoTests()
	// RanTests says that some tests ran, though the tool did not say how many.
	RanTests()
	// Remark records a line that the digest shows whatever the verdict, such as a coverage figure.
	Remark(text string)
	// Summary records the tool's own closing count of tests, which is shown after a pass. Of several, the one
	// with the most tests is kept.
	Summary(text string, tests int)
	// Product records the path of what was built. The last one is shown after a successful build.
	Product(path string)
	// ResultBundle records the path of an Xcode result bundle.
	ResultBundle(path string)

	// Command describes the command that wrote the log. It is a hint: scripts run anything.
	Command() Command
	// Own reports whether a path seems to be in the project, not in a dependency, SDK or generated folder.
	Own(path string) bool
}

// Command is what is known of the command that wrote a log. All of it may be empty.
type Command struct {
	Argv []string
	// Tool is the program, as trim.Detect names it.
	Tool string
	// WantsOutput says that the command asked for the tests' own output, so a format should decline it.
	WantsOutput bool
}

// Outcome is how a test ended.
type Outcome int

// The outcomes.
const (
	Pass Outcome = iota
	Fail
	Skip
	Expected      // a failure that was expected: it counts as passed, but the test is not fixed
	UncountedPass // of a test or a suite, where only the tool's summary can tell how many tests there were
	Uncounted     // a repeat of a test that was counted, or one that was cut short
)

// Kind sorts problems by what went wrong.
type Kind string

// The kinds of problem.
const (
	Error       Kind = "error"       // from a compiler, linker, linter or the build system
	Test        Kind = "test"        // a failing test
	Crash       Kind = "crash"       // a crash, panic or hang
	Environment Kind = "environment" // the machine is at fault, not the code
	Warning     Kind = "warning"
)

// Problem is a cause of failure, or a warning, in the tool's own words.
//
// After exit status 0 problems are dropped, unless one names a Test or a format called [Log.Failed].
type Problem struct {
	// Kind is Error if empty.
	Kind    Kind
	Message string
	// Test names the test that failed or was running. A test may have several problems.
	Test         string
	File         string
	Line, Column int
	// Context holds the lines that explain the problem. A digest that is short of room keeps the first
	// ones and the last.
	Context []string
	// Selector picks this test on the command line. See [Spec.Rerun].
	Selector string
	// Symptom marks a problem that says that something failed but not why, such as "make: *** Error 1".
	// It is left out when a cause is known (for a test: another problem of that test), and otherwise the
	// unrecognised lines around it are shown.
	Symptom bool
	// Withdrawn takes the problem back.
	Withdrawn bool
	// First and Last are the problem's lines in the log. Add sets those that are zero to the current line.
	First, Last int
}
