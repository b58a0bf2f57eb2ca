package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// longestOverload is how much is kept of each signature that a call did not match.
const longestOverload = 200

// mypy reads mypy and Pyright.
type mypy struct {
	// last is the latest error, while notes may follow it.
	last *format.Problem
}

func (*mypy) Spec() format.Spec {
	return format.Spec{
		Name:    "mypy",
		Needles: []string{": error: ", ": note: ", ": warning: ", " - error: ", " - warning: ", " informations"},
		Chatter: []string{"Found ", "Success: no issues"},
		Tools:   []string{"mypy"},
	}
}

func (m *mypy) Read(log format.Log, line format.Line) bool {
	if startsWithDigit(line.Text) && strings.HasSuffix(line.Text, " informations") { // Pyright's count
		return true
	}
	place, rest, ok := format.CutPlace(line.Text)
	if !ok {
		place.File, rest, _ = strings.Cut(line.Text, ": ")
	}
	if !hasSuffix(place.File, ".py", ".pyi") {
		return false
	}
	severity, message, _ := strings.Cut(strings.TrimLeft(rest, "-0123456789: "), ": ")
	switch {
	case severity == "error", severity == "warning":
		m.last = addAt(log, kindOf(severity == "warning"), place, message)
		m.holdRest(log, line)
	case severity != "note":
		return false
	case strings.HasPrefix(message, "Revealed type"):
		log.Remark(line.Text)
	case m.last != nil && m.last.Last == log.LineNumber()-1 && !hasSuffix(message, "[annotation-unchecked]", ":") || m.last != nil &&
		m.last.File == place.File && m.last.Line == place.Line:
		if slices.Contains(m.last.Context, "note: Possible overload variants:") {
			message = lines.Clip(message, longestOverload)
		}
		if !strings.HasPrefix(message, "See http") {
			log.Context(m.last, "note: "+message)
		}
		m.last.Last = log.LineNumber()
	}
	return true
}

// holdRest reads what --pretty adds: the message wrapped up to its "[code]", then the source.
func (m *mypy) holdRest(log format.Log, heading format.Line) {
	p := m.last
	hold(log, mostCauseLines, func(line format.Line) bool {
		switch {
		case line.Text == "":
			return false
		case strings.HasPrefix(line.Text, "\u00a0"): // Pyright indents with no-break spaces
			log.Context(p, strings.ReplaceAll(line.Text, "\u00a0", " "))
		case line.Indent() > heading.Indent():
			if p.Last = log.LineNumber(); !isMarks(line.Text) {
				log.Context(p, line.Text)
			}
		case heading.Indent() > 0, strings.HasSuffix(p.Message, "]"), len(p.Context) > 0, format.Contains(line.Text, ".py:", ".pyi:", "Found "):
			return false
		default:
			p.Message, p.Last = p.Message+" "+line.Text, log.LineNumber()
		}
		return true
	})
}
