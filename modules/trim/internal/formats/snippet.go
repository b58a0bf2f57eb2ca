package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// snippet reads the annotated source that rustc and Ruff print under a diagnostic:
//
//	 --> src/cart.rs:3:5
//	  |
//	3 |     items.push(x);
//	  |     ^^^^^^^^^^^^^ mutable borrow occurs here
//	help: ...
type snippet struct {
	log     format.Log
	problem *format.Problem
}

func (s *snippet) take(line format.Line) bool {
	p, text := s.problem, line.Text
	if text == "" || line.Indent() == 0 && !startsWithDigit(text) && !format.HasPrefix(text, "note: ", "help: ", "...") ||
		line.Indent() > 0 && isCargoStatus(text) {
		return false
	}
	if format.HasPrefix(text, "--> ", "::: ") {
		place, ok := wholePlace(text[len("--> "):])
		if ok && (p.File == "" || !s.log.Own(p.File) && s.log.Own(place.File)) {
			p.At(place)
			return true
		}
	}
	if _, lint, ok := strings.Cut(text, "/index.html#"); ok && p.Kind != format.Warning && strings.Contains(text, "rust-clippy") {
		p.Message += " (clippy::" + lint + ")"
	} else if p.Kind != format.Warning && !isSnippetFiller(text) {
		s.log.Context(p, line.Raw)
	}
	return true
}

// isSnippetFiller tells the lines that say nothing of this diagnostic in particular.
func isSnippetFiller(text string) bool {
	return strings.Trim(text, " |^+~._") == "" || format.HasPrefix(text,
		"= help: for further information visit", "= note: `#[warn", "= help: to override `-D", "= note: this error originates in",
		"--> /rustc/", "::: /rustc/", "= note: some arguments are omitted", "= note: LC_ALL=", `= note:  "`, "= note: env ",
		"note: To improve backtraces", "For more information about", "error: aborting due to", "collect2: error: ld returned")
}
