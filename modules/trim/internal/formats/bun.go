package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// bun reads bun test, which prints a test's error before its result.
type bun struct {
	active, repeating bool
	// since is the line of the latest result or file name.
	since int
}

func (*bun) Spec() format.Spec {
	return format.Spec{
		Name:     "bun test",
		Prefixes: []string{"bun test v", "(pass) ", "(fail) ", "(skip) ", "(todo) ", "Ran "},
		Needles:  []string{" tests failed:", " test failed:"},
		Rerun:    byTitle,
	}
}

func (b *bun) Read(log format.Log, line format.Line) bool {
	if !b.active && !strings.HasPrefix(line.Text, "bun test v") {
		return false
	}
	word, rest, _ := strings.Cut(line.Text, " ")
	test, _, _ := cutLast(rest, " [")
	switch {
	case word == "bun":
		b.active, b.repeating = true, false
	case word == "Ran":
		log.Totals(numberAfter(rest, ""), 0, 0)
	case word[0] != '(':
		b.repeating = startsWithDigit(word)
		return b.repeating
	case b.repeating:
	case word == "(pass)":
		log.End(test, format.Pass, 0)
		log.Acquit(b.since)
	case word == "(fail)":
		log.End(test, format.Fail, 0)
		b.failure(log, test)
	default:
		log.End(test, format.Skip, 0)
	}
	b.since = log.LineNumber()
	return true
}

// failure reads back over what the test printed, a code frame, and the error.
func (b *bun) failure(log format.Log, test string) {
	d := begin(log, format.Problem{Kind: format.Test, Test: test, Selector: strings.ReplaceAll(test, " > ", " ")})
	output := outputSince(log, b.since)
	start := len(output)
	for i, text := range output {
		if _, _, isCode := cutGutter(strings.TrimSpace(text)); isCode || isMarks(text) {
			start = i + 1
		}
	}
	for _, text := range output[start:] {
		d.script(plainLine(text))
	}
	if d.problem.Message != "" {
		log.Acquit(b.since)
	}
	hold(log, 1, func(line format.Line) bool { // "^ this test timed out after 5000ms."
		reason, ok := strings.CutPrefix(line.Text, "^ ")
		if ok {
			d.text(plainLine(reason))
		}
		return ok
	})
}
