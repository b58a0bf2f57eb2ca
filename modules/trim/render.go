package trim

import (
	"fmt"
	"path"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// render writes the lines that cost no more than limit.
func (p *page) render(limit int) string {
	w := &writer{limit: limit, named: map[string]string{}}
	headline := p.report.Headline()
	if p.options.Change != "" {
		headline += "; " + p.options.Change
	}
	w.line(headline)
	left := p.report.Omitted
	for _, it := range p.items {
		left += it.Alike
		if it.cost > limit {
			left++
			continue
		}
		w.item(it)
	}
	if left > 0 {
		w.line(fmt.Sprintf("… and %s not shown", plural(left, "more problem")))
	}
	w.output(p.output, len(p.items) > 0)
	w.rows(p.closing)
	w.line(p.footer())
	return w.text.String()
}

func (p *page) footer() string {
	footer := plural(p.report.Counts.Lines, "line")
	if n := p.report.Counts.Warnings; n > 0 {
		footer = plural(n, "warning") + ". " + footer
	}
	if p.options.More == "" {
		return footer + " in the log."
	}
	return footer + ": " + p.options.More
}

// writer renders a page once.
type writer struct {
	text  strings.Builder
	limit int
	last  item              // the item before
	named map[string]string // long paths that were given in full, by base name
}

func (w *writer) line(text string) {
	w.text.WriteString(text)
	w.text.WriteByte('\n')
}

func (w *writer) clip(text string) string {
	return lines.Clip(text, shortMessage+max(0, w.limit-costDetail)/2)
}

func (w *writer) rows(rows []row) {
	for _, row := range rows {
		if row.cost <= w.limit {
			w.line(row.text)
		}
	}
}

func (w *writer) item(it item) {
	place, message := w.place(it.Problem), w.clip(it.Message)
	repeats := it.repeats && w.last.said == it.said
	switch {
	case it.Test == "" && repeats && place != "":
		w.line(place + ": the same")
	case it.Test == "":
		w.line(strings.TrimPrefix(place+": ", ": ") + it.label() + message)
	case repeats && w.last.place() == it.place():
		w.line(it.title() + ": the same")
	case repeats:
		w.line(strings.TrimSpace(it.title()+"  "+place) + ": the same")
	default:
		w.line(strings.TrimSpace(it.title() + "  " + place))
		if message != "" {
			w.line("  " + message)
		}
	}
	for i, row := range it.context {
		if row.cost <= w.limit {
			w.line(w.clip(w.reference(row.text)))
		} else if i > 0 && it.context[i-1].cost <= w.limit {
			w.line("  …")
		}
	}
	w.last = it
}

func (w *writer) place(p Problem) string {
	p.File = w.file(p.File)
	return p.place()
}

// reference shortens the path in a note or a stack frame, as file does.
func (w *writer) reference(text string) string {
	before, after, _ := strings.Cut(text, " /")
	if lead := strings.TrimSpace(before); lead == "note:" || lead == "at" {
		if place, _, ok := format.CutPlace("/" + after); ok {
			return before + " " + w.file(place.File) + after[len(place.File)-1:]
		}
	}
	return text
}

// file gives a long absolute path in full only once.
func (w *writer) file(file string) string {
	const long = 60
	if base := path.Base(file); path.IsAbs(file) && len(file) > long {
		if w.named[base] == file {
			return base
		}
		w.named[base] = file
	}
	return file
}

func (w *writer) output(rows []row, titled bool) {
	previous := 0
	for _, row := range rows {
		if row.cost > w.limit {
			continue
		}
		switch {
		case previous == 0 && titled:
			w.line(fmt.Sprintf("Other output, from line %d:", row.line))
		case previous > 0 && row.line > previous+3:
			w.line(fmt.Sprintf("… line %d:", row.line))
		}
		w.line(row.text)
		previous = row.line
	}
}

func (p Problem) place() string {
	switch {
	case p.File == "" || p.Line == 0:
		return p.File
	case p.Column == 0 || p.Test != "":
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

func (p Problem) title() string {
	title := p.Test
	if p.Kind == KindCrash && !p.Vague {
		title += " crashed"
	}
	if p.Flaky {
		title += " (flaky)"
	}
	return title
}

func (p Problem) label() string {
	if p.Kind == KindEnvironment {
		return "The environment is at fault, not the code: "
	}
	return ""
}
