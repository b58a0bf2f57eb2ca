package trim

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// Each line of a digest has a cost. The cheaper it is, the sooner it gets room.
const (
	costCause     = 1000 // the first problem of each shape
	costNote      = 1500
	costAlike     = 2100 // further problems of a shape
	costContext   = 2700 // the first lines of context
	costDetail    = 4000 // later context, and long messages in full
	costExtra     = 9000
	costUnwelcome = 1 << 30 // never shown

	shortMessage = 400
	mostAlike    = 30  // problems of one shape
	mostRepeats  = 20  // problems with the very same message
	fullRepeats  = 3   // of those, how many keep their context
	briefContext = 10  // lines for the third and later problems of a shape
	warningsRoom = 200 // no warning is added once this many characters of them are shown
)

// page is a digest whose length is not yet chosen.
type page struct {
	report  *Report
	options DigestOptions
	items   []item
	output  []row
	closing []row
}

// item is a problem on a page.
type item struct {
	Problem
	cost    int
	context []row
	repeats bool // has the message of the item before it
}

type row struct {
	text string
	cost int
	line int // in the log, for output
}

func newPage(r *Report, o DigestOptions) *page {
	p := &page{report: r, options: o}
	p.addProblems()
	p.addOutput()
	p.addClosing()
	return p
}

func (p *page) addProblems() {
	problems := slices.DeleteFunc(slices.Clone(p.report.Problems), func(q Problem) bool { return q.Guessed })
	alike, repeats := map[uint64]int{}, map[string]int{}
	for i, problem := range groupRepeats(problems) {
		shape, said := lines.Shape(problem.Message), problem.said()
		it := item{Problem: problem, cost: costCause + min(i, 400), repeats: i > 0 && repeats[said] > 0 && p.items[i-1].said() == said}
		switch n := alike[shape]; {
		case n >= mostAlike || repeats[said] >= mostRepeats:
			it.cost = costUnwelcome
		case n >= 3:
			it.cost = costAlike + 15*n + min(i, 14)
		case n > 0:
			it.cost += 300 * n
		}
		if !it.repeats || problem.Test == "" && repeats[said] < fullRepeats {
			it.context = contextRows(problem.Context, it.cost, i, alike[shape])
		}
		alike[shape]++
		repeats[said]++
		p.items = append(p.items, it)
	}
}

// said is equal for problems that differ only in where they are.
func (p Problem) said() string {
	if p.Test == "" {
		return p.Message
	}
	// Each test reaches a shared failure through frames of its own.
	context := p.Context
	if frame := slices.IndexFunc(context, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "at ") }); frame >= 0 && p.File != "" {
		return string(p.Kind) + p.place() + p.Message + strings.Join(context[:frame], "\n")
	}
	return string(p.Kind) + p.Message + strings.Join(context, "\n")
}

// groupRepeats moves each problem up behind the first that says the same, and keeps each test's together.
func groupRepeats(problems []Problem) []Problem {
	perTest := map[string]int{}
	for _, p := range problems {
		perTest[p.Test]++
	}
	key := func(p Problem) string {
		if p.Test != "" && perTest[p.Test] > 1 {
			return p.Test
		}
		return p.said()
	}
	var groups [][]Problem
	index := map[string]int{}
	for _, p := range problems {
		at, known := index[key(p)]
		if !known {
			at, index[key(p)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], p)
	}
	return slices.Concat(groups...)
}

func contextRows(context []string, after, index, alike int) []row {
	rows := make([]row, len(context))
	for i, text := range dedent(context) {
		cost := costContext + 150*i + 20*index
		switch {
		case i == 0 && alike < 3:
			cost = after + 600
		case i < 4:
		case i == len(context)-1:
			cost = costContext + 150*4 + 20*index
		case i >= briefContext && alike >= 2:
			cost = costUnwelcome
		default:
			cost = costDetail + 100*(i-4) + 50*index
		}
		rows[i] = row{text: "  " + text, cost: max(cost, after+1+min(i, 4))}
	}
	return rows
}

// dedent removes the indentation that all lines share.
func dedent(texts []string) []string {
	common := -1
	for _, text := range texts {
		if indent := len(text) - len(strings.TrimLeft(text, " \t")); common < 0 || indent < common {
			common = indent
		}
	}
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = text[common:]
	}
	return out
}

func (p *page) addOutput() {
	for i, line := range p.report.Output {
		// The heaviest lines rank with the causes, and the lightest with the details.
		p.output = append(p.output, row{text: line.Text, line: line.Line, cost: costCause + 300 + (100-line.Weight)*50 + i%50})
	}
}

func (p *page) addClosing() {
	r := p.report
	add := func(cost int, text string) { p.closing = append(p.closing, row{text: text, cost: cost}) }
	for i, remark := range r.Remarks {
		add(costAlike+20*min(i, len(r.Remarks)-1-i), remark)
	}
	if r.Verdict == Running && len(r.RunningTests) > 0 {
		add(costNote, "Running: "+list(r.RunningTests))
	} else if len(r.RunningTests) > 1 && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Kind == KindCrash && p.Test != "" }) {
		add(costNote, "Started and never finished: "+list(r.RunningTests))
	}
	if len(r.Retried) > 0 {
		add(costNote, "Passed on retry: "+list(r.Retried))
	}
	if r.Rerun != "" {
		add(costDetail, "Rerun with: "+r.Rerun)
	}
	if r.NeedsResultBundle() {
		add(costNote, "The failure messages are in the result bundle, which was not read: "+resultBundleLine(r.ResultBundle))
	}
	for i, warning := range r.warningsToShow() {
		add(costDetail+500*i, strings.TrimPrefix(warning.place()+": warning: ", ": ")+lines.Clip(warning.Message, shortMessage/2))
	}
	if r.Product != "" {
		add(costNote, "Product: "+r.Product)
	}
	for _, note := range r.Notes {
		add(costCause-1, note)
	}
}

func list(names []string) string {
	const most = 10
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// warningsToShow picks a few distinct warnings: after a success, new ones in the project's own files; after
// an unexplained failure, the last ones, which may be its cause.
func (r *Report) warningsToShow() []Problem {
	warnings, room := slices.Clone(r.Warnings), warningsRoom
	switch {
	case r.succeeded():
		warnings = slices.DeleteFunc(warnings, func(w Problem) bool { return w.Foreign || w.Old })
	case r.Verdict == Failed && !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Test != "" || !p.Vague && !p.Guessed }):
		slices.SortFunc(warnings, func(a, b Problem) int { return b.Log.First - a.Log.First })
		room *= 4
	default:
		return nil
	}
	var picked []Problem
	for _, w := range warnings {
		alike := func(other Problem) bool { return lines.Shape(other.Message) == lines.Shape(w.Message) }
		if room > 0 && !slices.ContainsFunc(picked, alike) {
			picked, room = append(picked, w), room-len(w.File)-len(w.Message)
		}
	}
	return picked
}

// costs lists the costs at which the page changes, cheapest first.
func (p *page) costs() []int {
	costs := []int{0, costDetail + 1000, costExtra}
	rows := slices.Concat(p.output, p.closing)
	for _, it := range p.items {
		costs, rows = append(costs, it.cost), append(rows, it.context...)
	}
	for _, row := range rows {
		costs = append(costs, row.cost)
	}
	costs = slices.DeleteFunc(costs, func(cost int) bool { return cost >= costUnwelcome })
	slices.Sort(costs)
	return slices.Compact(costs)
}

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
	repeats := it.repeats && w.last.said() == it.said()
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
			w.line(w.clip(row.text))
		} else if i > 0 && it.context[i-1].cost <= w.limit {
			w.line("  …")
		}
	}
	w.last = it
}

// place gives a long absolute path in full only once.
func (w *writer) place(p Problem) string {
	const long = 60
	if base := path.Base(p.File); path.IsAbs(p.File) && len(p.File) > long {
		if w.named[base] == p.File {
			p.File = base
		} else {
			w.named[base] = p.File
		}
	}
	return p.place()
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
