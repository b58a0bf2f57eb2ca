package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// nodeTest reads the spec reporter of Node's test runner. It describes each failure again at the end, with its
// place; the first account matters only if the run does not get that far.
type nodeTest struct {
	*shared
	active, closing bool
	totals          nodeTotals
	// since is the line of the latest result that was a failure or at the top level.
	since int
}

func (*nodeTest) Spec() format.Spec {
	return format.Spec{
		Name:     "node --test",
		Prefixes: []string{"✔ ", "✖ ", "⚠ ", "﹣ ", "▶ ", "ℹ ", "test at "},
		Rerun:    byNamePattern,
	}
}

func byNamePattern(tests []string) string {
	return "--test-name-pattern=" + lines.ShellWord(anyOf(tests))
}

func (n *nodeTest) Read(log format.Log, line format.Line) bool {
	mark, rest, _ := strings.Cut(line.Text, " ")
	name, took, timed := cutLast(rest, " (")
	took, directive, _ := strings.Cut(took, "ms)")
	timed = timed && startsWithDigit(took) && strings.Contains(took, ".") && !strings.Contains(took, " ")
	n.active = n.active || timed
	switch {
	case mark == "▶":
		return n.active || log.Command().Tool == "node"
	case !n.active && (mark != "✖" || log.Command().Tool != "node"):
		return false
	case mark == "ℹ":
		return n.totals.read(log, rest) || lateError(log, rest)
	case rest == "failing tests:":
		n.closing = true
	case mark == "test":
		return n.closing
	case mark == "✖" && directive == "":
		if !timed {
			name = rest
		}
		n.since = log.LineNumber()
		n.failure(log, line, name)
	case !timed:
		return false
	default:
		// A suite's line looks like a test's, so the counts are left to the summary.
		if mark == "✔" && directive == "" {
			log.End(name, format.UncountedPass, 0)
		}
		if n.closing = n.closing && mark != "✔"; mark != "✔" {
			log.Hold(func(next format.Line) bool { return isNodeError(next, line) })
		} else if line.Indent() == 0 { // a file's output comes before any of its results
			log.Acquit(n.since)
			n.since = log.LineNumber()
		}
	}
	return true
}

// isNodeError tells whether a line belongs to the error under a test's heading.
func isNodeError(line, heading format.Line) bool {
	return line.Text == "" || line.Indent() > heading.Indent() && !format.HasPrefix(line.Text, "✔ ", "✖ ", "▶ ")
}

func (n *nodeTest) failure(log format.Log, heading format.Line, name string) {
	p := format.Problem{Symptom: true, Message: heading.Text}
	if n.closing {
		p = nodeFailure(name)
		place, _ := wholePlace(strings.TrimPrefix(log.Before(1).Text, "test at "))
		p.At(place)
	} else {
		n.blameFile(name)
	}
	d := begin(log, p)
	log.Hold(func(line format.Line) bool {
		if !isNodeError(line, heading) {
			return false
		}
		d.script(line)
		d.problem.Symptom = d.problem.Symptom || d.problem.Message == "'test failed'"
		return true
	})
}

// nodeFailure starts the problem of a test, or of a whole file, which the runner counts as one.
func nodeFailure(name string) format.Problem {
	p := format.Problem{Kind: format.Test, Test: name}
	if !strings.HasPrefix(name, "/") {
		p.Selector = name
	}
	return p
}

// blameFile gives the crash that has just been read to the test file that it ended.
func (s *shared) blameFile(name string) {
	if s.crash != nil && s.crash.Test == "" && hasSuffix(name, "js", "ts") {
		s.crash.Test = name
	}
}

// lateError reads the runner's remark on an error that came after its test had ended.
func lateError(log format.Log, text string) bool {
	late := strings.Contains(text, "generated asynchronous activity after the test ended")
	if late {
		log.Add(format.Problem{Message: text})
	}
	return late
}

// nodeTotals gathers the runner's summary, which has one figure to a line.
type nodeTotals struct{ tests, failed, skipped int }

func (t *nodeTotals) read(log format.Log, text string) bool {
	label, figure, _ := strings.Cut(text, " ")
	n, _, ok := format.CutNumber(strings.TrimLeft(figure, " "))
	switch label {
	case "tests":
		*t = nodeTotals{tests: n}
	case "fail", "cancelled":
		t.failed += n
	case "skipped", "todo":
		t.skipped += n
	case "duration_ms":
		if log.Totals(t.tests, t.failed, t.skipped); t.tests == 0 {
			log.NoTests()
		}
	case "pass":
		log.Summary(text, n)
	case "suites":
	default:
		return false
	}
	return ok
}
