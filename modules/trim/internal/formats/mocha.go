package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// mocha reads the epilogue that Mocha's reporters share: the counts, and then each failure.
type mocha struct{ *shared }

func (*mocha) Spec() format.Spec {
	return format.Spec{
		Name:    "mocha",
		Needles: []string{" passing ("},
		Rerun:   func(titles []string) string { return "-g " + lines.ShellWord(anyOf(titles)) },
	}
}

func (m *mocha) Read(log format.Log, line format.Line) bool {
	passing, rest, ok := format.CutNumber(line.Text)
	if !ok || !strings.HasPrefix(rest, " passing (") || !hasSuffix(rest, "s)", "m)", "h)") {
		return false
	}
	m.survived()
	log.Totals(passing, 0, 0)
	log.Summary(line.Text, passing)
	hold(log, 2, func(next format.Line) bool {
		count, word, _ := format.CutNumber(next.Text)
		switch word {
		case " pending":
			log.Totals(count, 0, count)
		case " failing":
			log.Totals(count, count, 0)
			holdMochaFailures(log, next.Indent())
		default:
			return false
		}
		return true
	})
	return true
}

// holdMochaFailures reads the numbered failures. A title runs over a line for each suite, and ends with a colon.
func holdMochaFailures(log format.Log, margin int) {
	const longestTitle = 1000
	var d *detail
	number, titled := 0, false
	hold(log, longestBlock, func(line format.Line) bool {
		text := line.Text
		if n, rest, _ := format.CutNumber(text); n == number+1 && line.Indent() == margin && strings.HasPrefix(rest, ") ") {
			number, titled, text = n, false, rest[len(") "):]
			d = begin(log, format.Problem{Kind: format.Test})
		} else if text == "" || d == nil {
			return text == ""
		} else if line.Indent() <= margin && (d.sawFrame || !titled || len(d.body) >= mostBodyLines || format.HasPrefix(text, "npm ", "error Command")) {
			return false // only a message's later lines stand this far left
		}
		if titled {
			d.script(line)
			return true
		}
		p := d.problem
		text, titled = strings.CutSuffix(text, ":")
		p.Test = strings.TrimSpace(p.Test + " " + text)
		if titled = titled || len(p.Test) > longestTitle; !strings.Contains(p.Test, `" hook`) {
			p.Selector = p.Test
		} else {
			p.Selector = ""
		}
		return true
	})
}
