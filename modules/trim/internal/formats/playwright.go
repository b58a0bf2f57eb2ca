package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// playwright reads the list, line and dot reporters of Playwright Test.
type playwright struct {
	active bool
	// failed are the names of the latest failures, which the summary may yet call flaky.
	failed []string
	flaky  bool // the summary is listing those
}

func (*playwright) Spec() format.Spec {
	return format.Spec{
		Name:     "playwright",
		Prefixes: []string{"Running "},
		Needles:  []string{" › ", " passed (", " failed", " flaky", " skipped"},
	}
}

func (p *playwright) Read(log format.Log, line format.Line) bool {
	text := line.Text
	if rest, ok := strings.CutPrefix(text, "Running "); ok && startsWithDigit(rest) && format.Contains(rest, " tests using ", " test using ") {
		*p = playwright{active: true}
		return true
	}
	if !p.active {
		return false
	}
	count, rest, counted := format.CutNumber(text)
	if counted && line.Indent() == 2 && p.totals(log, count, strings.TrimPrefix(rest, " ")) {
		return true
	}
	name := strings.TrimRight(strings.TrimPrefix(rest, ") "), " ─")
	place, ok := playwrightPlace(name)
	switch {
	case !ok:
		return false
	case counted && strings.HasPrefix(rest, ") "):
		p.failure(log, name, place)
	case strings.HasPrefix(text, "✓ "):
		name, _, _ = cutLast(strings.TrimLeft(text, "✓ 0123456789"), " (")
		log.End(name, format.UncountedPass, 0)
	case strings.HasPrefix(text, "✘ "): // all there is, should the run not get to the end
		addSymptom(log, squeeze(text))
	case p.flaky:
		for _, failed := range p.failed {
			if failed == name || strings.HasPrefix(failed, name+" › ") { // a failure's heading names its step too
				log.Retried(failed)
			}
		}
	}
	return true
}

// playwrightPlace finds the place in a test's name: "[chromium] › cart.spec.ts:3:5 › sums".
func playwrightPlace(name string) (format.Place, bool) {
	for part := range strings.SplitSeq(name, " › ") {
		if place, ok := wholePlace(part); ok && place.Column > 0 && part != name {
			return place, true
		}
	}
	return format.Place{}, false
}

// totals reads a line of the summary, such as "25 passed (8.9s)".
func (p *playwright) totals(log format.Log, count int, rest string) bool {
	outcome, _, _ := strings.Cut(rest, " (")
	switch outcome {
	case "failed":
		log.Totals(count, count, 0)
	case "skipped":
		log.Totals(count, 0, count)
	case "passed", "flaky":
		log.Totals(count, 0, 0)
	default:
		return false
	}
	p.flaky, p.active = outcome == "flaky", outcome != "passed"
	return true
}

// failure reads the errors of a test's first attempt.
func (p *playwright) failure(log format.Log, name string, place format.Place) {
	const mostFailed, margin = 500, 4
	p.failed = appendLast(p.failed, mostFailed, name)
	problem := format.Problem{Kind: format.Test, Test: name, File: place.File, Line: place.Line, Selector: lines.ShellWord(placeString(place))}
	d, over := begin(log, problem), false
	hold(log, longestBlock, func(line format.Line) bool {
		switch text := line.Text; {
		case text == "":
		case line.Indent() < margin:
			return false
		case over, format.HasPrefix(text, "Retry #", "attachment #", "Error Context: "):
			over = true
		case d.sawFrame && line.Indent() == margin && format.Contains(head(text), "Error: "):
			d = begin(log, problem)
			fallthrough
		default:
			d.script(line)
		}
		return true
	})
}
