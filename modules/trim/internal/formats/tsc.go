package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// tsc reads the TypeScript compiler, plain and with --pretty.
type tsc struct{}

func (tsc) Spec() format.Spec {
	return format.Spec{Name: "tsc", Needles: []string{"error TS"}, Chatter: []string{"Found ", "Errors  Files"}, Tools: []string{"tsc"}}
}

func (tsc) Read(log format.Log, line format.Line) bool {
	place, rest, plain := cutParenPlace(line.Text)
	pretty := false
	if !plain && !strings.HasPrefix(rest, "error TS") {
		place, rest, pretty = format.CutPlace(line.Text)
	}
	message, ok := strings.CutPrefix(strings.TrimPrefix(rest, "- "), "error ")
	if !ok {
		return false
	}
	p := addAt(log, format.Error, place, message)
	if !pretty {
		holdIndented(log, p, line)
		return true
	}
	// The rest of the message, the source, and then related places, each with its source and remark.
	log.Hold(func(line format.Line) bool {
		number, source, numbered := format.CutNumber(line.Text)
		numbered = numbered && (source == "" || source[0] == ' ')
		switch {
		case line.Indent() == 0 && line.Text != "" && !numbered:
			return false
		case !isMarks(line.Text) && (!numbered || number == place.Line):
			log.Context(p, strings.TrimPrefix(line.Raw, "  "))
		}
		return true
	})
	return true
}
