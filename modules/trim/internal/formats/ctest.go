package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// ctest reads CTest. A test's output comes before its result with -V, after it with --output-on-failure, and
// otherwise not at all.
type ctest struct {
	*shared
	// since is the line of CTest's latest own word, and known the count of explained failures then.
	since, known int
	// failed is the latest failure, while its output may still be arriving.
	failed *format.Problem
}

func (*ctest) Spec() format.Spec {
	return format.Spec{
		Name:     "ctest",
		Prefixes: []string{"Start ", "Test project ", "The following tests ", "No tests were found", "Errors while running CTest"},
		Needles:  []string{" Test #", " Test  ", "% tests passed"},
		Chatter: []string{
			"Internal ctest changing", "UpdateCTestConfiguration", "Constructing a list", "Done constructing", "Updating test list", "Added 0 tests",
			"Checking test dependency", "Test command: ", "Working Directory: ", "Test timeout computed", "Total Test time", "Output from these tests",
		},
		Tools: []string{"ctest"},
		Rerun: func(tests []string) string {
			return "-R " + lines.ShellWord("^("+anyOf(tests)+")$") + " --output-on-failure"
		},
	}
}

func (c *ctest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case strings.HasPrefix(text, "Test project "):
		c.underCTest = true
		log.NumberedLines(true)
	case !c.underCTest:
		return false
	case strings.HasPrefix(text, "Start "):
		_, test, ok := strings.Cut(text, ": ")
		if !ok {
			return false
		}
		c.explain(log)
		log.Start(test)
	case strings.HasPrefix(text, "No tests were found"):
		log.NoTests()
	case strings.Contains(text, "% tests passed"):
		c.explain(log)
		log.NumberedLines(false)
		log.Summary(text, numberAfter(text, "out of"))
	case strings.HasPrefix(text, "The following tests "):
		log.Hold(func(line format.Line) bool { return line.Indent() > 0 })
	case strings.HasPrefix(text, "Errors while"):
		hold(log, 2, func(line format.Line) bool {
			return format.HasPrefix(line.Text, "Output from these", `Use "--rerun-failed`)
		})
	default:
		return c.result(log, text)
	}
	return true
}

// result reads "3/80 Test #3: name ......***Failed    0.01 sec".
func (c *ctest) result(log format.Log, text string) bool {
	_, rest, _ := strings.Cut(text, ": ")
	test, rest, ok := strings.Cut(rest, " .")
	if ok && strings.Contains(rest, " Regex=[") && !strings.HasSuffix(rest, " sec") { // each expression ends a line
		hold(log, mostCauseLines, func(line format.Line) bool {
			if rest += line.Text; strings.HasSuffix(rest, " sec") {
				c.end(log, test, rest)
				log.Hold(func(format.Line) bool { return false })
			}
			return true
		})
		return true
	}
	if !ok || !strings.HasSuffix(rest, " sec") {
		return false
	}
	c.end(log, test, rest)
	return true
}

// end reads the status and the time that follow a test's name.
func (c *ctest) end(log format.Log, test, rest string) {
	status, seconds, _ := cutLast(strings.TrimSuffix(rest, " sec"), " ")
	status = strings.Trim(strings.TrimSuffix(strings.TrimSpace(status), "***Exception:"), ".* ")
	outcome := format.Fail
	switch {
	case status == "Passed":
		outcome = format.Pass
	case status == "Skipped", strings.Contains(status, "Disabled"):
		outcome = format.Skip
	}
	log.End(test, outcome, format.Seconds(seconds))
	if outcome == format.Pass && c.failed == nil {
		c.survived()
	}
	if outcome != format.Fail || c.failed != nil {
		c.explain(log)
	}
	if outcome == format.Fail {
		c.failed = log.Add(format.Problem{Kind: format.Test, Test: test, Selector: test, Message: squeeze(status)})
	}
}

// explain gives the latest failure its output, unless another format has made sense of that.
func (c *ctest) explain(log format.Log) {
	if p := c.failed; p != nil {
		if c.crash != nil && c.crash.Test == "" { // after the last test of a program, as with leaks
			c.crash.Test = p.Test
		}
		if p.Symptom = c.crash != nil || c.explained > c.known && p.Message == "Failed"; c.explained == c.known {
			d := detail{log: log, problem: p}
			if c.running != "" && c.running != p.Test {
				d.keep("while running " + c.running)
			}
			d.print(outputSince(log, c.since)...)
		}
	}
	c.failed, c.crash, c.running, c.since, c.known = nil, nil, "", log.LineNumber(), c.explained
}
