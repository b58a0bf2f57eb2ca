package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// holdMessage takes the further lines of a test's failure message, whose first line is start. They cannot be
// told for sure from what tests print, so unless greedy it goes on only while a bracket is open, the lines
// look like a diff or are indented, or start promised more.
func holdMessage(log format.Log, p *format.Problem, start string, greedy bool) {
	const longest = 400
	open, taken := opened(start), 0
	greedy = greedy || strings.HasSuffix(start, ":") || strings.HasSuffix(start, "…")
	log.Hold(func(line format.Line) bool {
		text := line.Text
		if taken++; taken > longest || isRunnerLine(text) || open <= 0 && isErrorLine(text) {
			return false
		}
		if text == "" {
			greedy = greedy || taken == 1 // a heading and a paragraph
			return true
		}
		if !greedy && open <= 0 && line.Indent() == 0 && !format.HasPrefix(text, "-", "+", "−", "@", "\u2007") {
			return false
		}
		open += opened(text)
		log.Context(p, line.Raw)
		return true
	})
}

// opened counts the brackets that text opens and does not close.
func opened(text string) int {
	return strings.Count(text, "(") + strings.Count(text, "[") - strings.Count(text, ")") - strings.Count(text, "]")
}

// isRunnerLine recognises a line that a test runner or what runs it would print, and no message would hold.
func isRunnerLine(text string) bool {
	_, isEvent := cutEvent(text)
	_, isLogged := cutProcess(text)
	return isEvent || isLogged || format.HasPrefix(text, "✔ ", "✖ ", "✓ ", "✗ ") && strings.Contains(text, " seconds)") || format.Contains(text, "Test Case '", ": error: -[", ": Fatal error: ") ||
		format.HasPrefix(text, "Test case '", "Test Suite '", "Executed ", "t = ", "Restarting after", "*** ", "** ",
			"Failing tests:", "Testing failed:", "Test session results", "##[", "Process completed with")
}

func isErrorLine(text string) bool {
	return strings.HasPrefix(text, "error: ") || format.Contains(text, ": error: ", "Fatal error", "Precondition failed", "Assertion failed")
}
