package history

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// maxLabel is the most bytes in the one-line name of a problem.
const maxLabel = 200

// cut returns at most limit bytes of text, ending between characters.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// oneLine returns text on one line of about limit bytes at most.
func oneLine(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > limit {
		return cut(text, limit) + "…"
	}
	return text
}

// describe returns a problem on one line: its test or place, and its message.
func describe(p trim.Problem) string {
	where := p.Test
	if where == "" {
		where = Place(p)
	}
	if where == "" || p.Message == "" {
		return oneLine(where+p.Message, maxLabel)
	}
	return oneLine(where+": "+p.Message, maxLabel)
}

// Place returns a problem's file and line, as far as they are known.
func Place(p trim.Problem) string {
	if p.File == "" || p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}
