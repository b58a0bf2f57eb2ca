package trim

import (
	"time"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// Verdict is how a build ended.
type Verdict string

// The verdicts. Running appears only in a snapshot of a build that has not ended.
const (
	Passed      Verdict = "passed"
	Failed      Verdict = "failed"
	NoTests     Verdict = "no-tests"
	Interrupted Verdict = "interrupted"
	Running     Verdict = "running"
)

// Kind sorts problems by what went wrong.
type Kind = format.Kind

// The kinds of problem.
const (
	KindError       = format.Error       // from a compiler, linker, linter or the build system
	KindTest        = format.Test        // a failing test
	KindCrash       = format.Crash       // a crash, panic or hang
	KindEnvironment = format.Environment // the machine is at fault, not the code
	KindWarning     = format.Warning     // only in [Report.Warnings]
)

// Span is a range of lines in the log, counted from 1, both ends included.
type Span struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// Problem is one cause of failure, or one warning, in the tool's own words.
type Problem struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Test names the test that failed or was running.
	Test   string `json:"test,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Context holds the lines that explain the problem: notes, values, source, stack frames.
	Context []string `json:"context,omitempty"`
	// Count is how many occurrences were folded into this one.
	Count int `json:"count"`
	// Alike is how many more problems of this shape, at other places or in other tests, the Report had no
	// room for.
	Alike int `json:"alike,omitempty"`
	// Vague marks a problem that says that something failed but not why. See [Report.Output].
	Vague bool `json:"vague,omitempty"`
	// Guessed marks a line that no format recognised, picked as a likely cause. It is in [Report.Output] too.
	Guessed bool `json:"guessed,omitempty"`
	// Log is where the first occurrence stands in the log.
	Log Span `json:"log"`
	// Fingerprint identifies the problem from run to run. It holds no line numbers, times or addresses.
	Fingerprint string `json:"fingerprint"`
	// Foreign marks a warning or an error that is not in one of the project's own files.
	Foreign bool `json:"foreign,omitempty"`
	// Flaky marks a test that also passed on the same source. The caller may set it before rendering.
	Flaky bool `json:"flaky,omitempty"`
	// Old marks a problem or warning that the previous run had too. The caller may set it before
	// rendering; a passing build's digest then leaves that warning out.
	Old bool `json:"old,omitempty"`
}

// Counts tallies the whole log, whatever the Report had room to keep.
type Counts struct {
	Errors       int   `json:"errors"`
	Warnings     int   `json:"warnings"`
	Tests        int   `json:"tests"`
	TestsFailed  int   `json:"tests_failed"`
	TestsSkipped int   `json:"tests_skipped"`
	Lines        int   `json:"lines"`
	Bytes        int64 `json:"bytes"`
}

// TestTime is how long one test took.
type TestTime struct {
	Test     string        `json:"test"`
	Duration time.Duration `json:"duration_ns"`
}

// OutputLine is a line that no format recognised.
type OutputLine struct {
	// Line is its number in the log.
	Line int    `json:"line"`
	Text string `json:"text"`
	// Weight, from 1 to 100, is how likely the line is to matter. A digest drops the lightest first.
	Weight int `json:"weight"`
}

// Report is what a build's output said. Its size is bounded and its secrets are masked.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Command is the build's short name, such as "xcodebuild test".
	Command string `json:"command,omitempty"`
	Exit    Exit   `json:"exit"`
	Counts  Counts `json:"counts"`
	// Problems are the causes of failure, root causes first.
	Problems []Problem `json:"problems"`
	// Omitted is how many problems, unlike any in Problems, the Report had no room for.
	Omitted int `json:"omitted,omitempty"`
	// Output holds the unrecognised lines worth reading, in the log's order: many when Problems do not
	// explain a failure or the command asked for output, otherwise few.
	Output []OutputLine `json:"output,omitempty"`
	// Remarks are lines that matter whatever the verdict, such as coverage figures.
	Remarks []string `json:"remarks,omitempty"`
	// Rerun holds the arguments that make the command run only the failing tests.
	Rerun string `json:"rerun,omitempty"`
	// Product is the path of what a successful build made.
	Product string `json:"product,omitempty"`
	// Warnings are the distinct warnings, those in the project's own files first.
	Warnings []Problem `json:"warnings,omitempty"`
	// RunningTests are the tests that had started and not finished.
	RunningTests []string `json:"running_tests,omitempty"`
	// Retried are the tests that failed and then passed on a retry.
	Retried []string `json:"retried,omitempty"`
	// Slowest are the slowest tests, slowest first.
	Slowest []TestTime `json:"slowest,omitempty"`
	// ResultBundle is the path of the result bundle that xcodebuild wrote.
	ResultBundle string `json:"result_bundle,omitempty"`
	// ResultBundleRead says that [Report.AddResultBundle] has been called.
	ResultBundleRead bool `json:"result_bundle_read,omitempty"`
	// Notes are remarks on the capture itself, such as a log that was capped. The caller may add to them.
	Notes []string `json:"notes,omitempty"`
	// PassedTests is an opaque set of hashes, for [Report.SawPass].
	PassedTests []byte `json:"passed_tests,omitempty"`
}
