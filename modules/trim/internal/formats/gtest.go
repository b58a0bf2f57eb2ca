package formats

import (
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// gtest reads GoogleTest and GoogleMock.
type gtest struct {
	*shared
	// since is the line where the running test began, and failure its latest.
	since   int
	failure *detail
}

func (g *gtest) Spec() format.Spec {
	return format.Spec{
		Name:     "gtest",
		Prefixes: []string{"[ RUN      ] ", "[       OK ] ", "[  FAILED  ] ", "[  SKIPPED ] ", "[==========] ", "[  PASSED  ] ", "Running main() from"},
		Needles:  []string{": Failure", " FAILED TEST", ": ERROR: this mock object"},
		Chatter:  []string{"[----------]", "[ DISABLED ]", "Note: Google Test filter"},
		Rerun:    g.rerun,
	}
}

func (g *gtest) rerun(tests []string) string {
	if g.underCTest {
		return "--rerun-failed --output-on-failure"
	}
	return lines.ShellWord("--gtest_filter=" + strings.Join(tests, ":"))
}

func (g *gtest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	if text[0] != '[' {
		return hasSuffix(text, " FAILED TEST", " FAILED TESTS", "_main.cc") || g.assertion(log, text)
	}
	label, rest, _ := strings.Cut(text, "] ")
	test, took, timed := cutLast(rest, " (")
	switch {
	case label == "[ RUN      ":
		g.running, g.since, g.failure = rest, log.LineNumber(), nil
		if !g.underCTest {
			log.Start(rest)
		}
	case label == "[  PASSED  ":
		log.Summary(text, numberAfter(rest, ""))
	case label == "[==========":
		if strings.HasPrefix(rest, "0 tests from") {
			log.NoTests()
		} else if strings.Contains(rest, " ran.") && !g.underCTest {
			log.Totals(numberAfter(rest, ""), 0, 0)
		}
	case timed && strings.HasSuffix(took, " ms)"): // the list at the end has no times
		g.end(log, label, test, time.Duration(numberAfter(took, ""))*time.Millisecond)
	}
	return true
}

func (g *gtest) end(log format.Log, label, test string, took time.Duration) {
	test, parameter, _ := strings.Cut(test, ", where ")
	outcome := format.Pass
	switch label {
	case "[  SKIPPED ":
		outcome = format.Skip
	case "[  FAILED  ":
		outcome = format.Fail
		if g.failure != nil {
			g.failure.print(parameter)
			g.failure.print(outputSince(log, g.since)...)
		}
	}
	if crash := g.crash; outcome == format.Pass && crash != nil && crash.Test == test { // a sanitizer's complaint that was not fatal
		crash.Test = ""
	}
	if g.running = ""; !g.underCTest {
		log.End(test, outcome, took)
	}
}

// assertion reads "cart_test.cc:12: Failure" and the lines after it.
func (g *gtest) assertion(log format.Log, text string) bool {
	place, rest, ok := format.CutPlace(text)
	if strings.HasPrefix(rest, "ERROR: this mock object") {
		addAt(log, format.Error, place, rest)
		return true
	}
	if (!ok || rest != "Failure") && text != "unknown file: Failure" {
		return false
	}
	p := format.Problem{Kind: format.Test, Test: g.running, Selector: g.running}
	p.At(place)
	d := begin(log, p)
	g.failure = d
	g.explained++
	hold(log, 10*mostBodyLines, func(line format.Line) bool {
		if format.HasPrefix(line.Raw, "[       OK", "[  FAILED", "[  SKIPPED", "[ RUN", "[---", "[===", "==") || strings.HasSuffix(line.Text, ": Failure") || isAbort(line.Text) ||
			strings.Contains(line.Text, " Test ") && strings.HasSuffix(line.Text, " sec") {
			return false
		}
		if isRecord(line.Text) && line.Indent() == 0 {
			d.print(line.Text)
		} else {
			d.text(line)
		}
		return true
	})
	return true
}
