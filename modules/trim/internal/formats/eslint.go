package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// eslint reads the default output of ESLint and Stylelint: a file's name, then a row for each finding.
type eslint struct{ warnings warningList }

func (*eslint) Spec() format.Spec {
	return format.Spec{
		Name:     "eslint",
		Prefixes: []string{"ESLint found too many warnings"},
		Needles:  []string{"  error  ", "  warning  ", "  ✖  ", "  ⚠  ", " problems (", " problem ("},
		Tools:    []string{"eslint"},
	}
}

func (e *eslint) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case strings.HasPrefix(text, "ESLint found"):
		e.warnings.fail(log, text)
		return true
	case strings.HasPrefix(text, "✖ "):
		log.Hold(func(line format.Line) bool { return strings.Contains(line.Text, "potentially fixable") })
		return true
	}
	file := log.Before(1).Text
	p := e.row(log, file, line.Text)
	if p == nil {
		return false
	}
	claimHeading(log, p)
	log.Hold(func(line format.Line) bool { return e.row(log, file, line.Text) != nil })
	return true
}

// row reads "3:7  error  'max' is constant  no-const-assign".
func (e *eslint) row(log format.Log, file, text string) *format.Problem {
	place := format.Place{File: file}
	var numbered, ok bool
	place.Line, text, numbered = format.CutNumber(text)
	place.Column, text, ok = format.CutNumber(strings.TrimPrefix(text, ":"))
	severity, message, _ := strings.Cut(strings.TrimLeft(text, " "), "  ")
	isWarning := severity == "warning" || severity == "⚠"
	if !numbered || !ok || !isWarning && severity != "error" && severity != "✖" {
		return nil
	}
	message = strings.TrimLeft(message, " ")
	if words, rule, ok := cutLast(message, "  "); ok {
		message = strings.TrimRight(words, " ") + " (" + rule + ")"
	}
	return e.warnings.add(log, isWarning, place, message)
}
