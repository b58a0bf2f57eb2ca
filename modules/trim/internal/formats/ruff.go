package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// ruff reads Ruff in its full and concise styles. Flake8 and Pylint print the concise one too.
type ruff struct{}

func (ruff) Spec() format.Spec {
	return format.Spec{
		Name:     "ruff",
		Prefixes: []string{"--> ", "Would reformat: ", "would reformat "},
		Needles:  []string{".py:", ".pyi:"},
		Chatter:  []string{"Found ", "All checks passed"},
		Tools:    []string{"ruff"},
	}
}

func (ruff) Read(log format.Log, line format.Line) bool {
	if format.HasPrefix(line.Text, "Would reformat: ", "would reformat ") { // the second is Black's
		const words = len("would reformat")
		log.Add(format.Problem{File: strings.TrimLeft(line.Text[words:], ": "), Message: line.Text[:words]})
		return true
	}
	location, full := strings.CutPrefix(line.Text, "--> ")
	place, message, ok := format.CutPlace(location)
	if full {
		message = log.Before(1).Text
	}
	if !ok || !hasSuffix(place.File, ".py", ".pyi") || format.HasPrefix(place.File, "#", "+", "-", `"`) ||
		!full && !isRuleCode(message) && !format.HasPrefix(message, "SyntaxError: ", "invalid-syntax: ") {
		return false
	}
	p := addAt(log, format.Error, place, message)
	if full {
		claimHeading(log, p)
	}
	// Of the source, only the line at fault is worth its room: there are often many findings.
	log.Hold(func(line format.Line) bool {
		number, rest, numbered := format.CutNumber(line.Text)
		switch {
		case format.HasPrefix(line.Text, "help: ", "= help: "), numbered && number == place.Line && strings.HasPrefix(rest, " |") && len(p.Context) == 0:
			log.Context(p, line.Text)
		case line.Text == "" || line.Indent() == 0 && !numbered:
			return false
		}
		return true
	})
	return true
}

// isRuleCode tells a message that starts with a code such as F401 or PLR0913.
func isRuleCode(message string) bool {
	number := strings.TrimLeft(message, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	_, rest, ok := format.CutNumber(number)
	return ok && len(number) < len(message) && format.HasPrefix(rest, " ", ":")
}
