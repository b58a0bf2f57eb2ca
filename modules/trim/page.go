package trim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// Each line of a digest has a cost. The cheaper it is, the sooner it gets room.
const (
	costCause     = 1000 // the first problem of each shape
	costNote      = 1500
	costAlike     = 2100 // further messages of a shape
	costRepeat    = 2400 // further places with a message
	costContext   = 2700 // the first lines of context
	costDetail    = 4000 // later context, and long messages in full
	costExtra     = 9000
	costUnwelcome = 1 << 30 // never shown

	shortMessage = 400
	mostAlike    = 30  // messages of one shape
	mostRepeats  = 20  // problems with the very same message
	mostFiles    = 12  // files with that message that are named even so
	mostForeign  = 2   // errors in others' files that keep their context beside one in the project's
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
	said    string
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

// addProblems ranks a new shape of message before a new message of a known shape, and that before a message's
// repeats, of which those in other files come first.
func (p *page) addProblems() {
	problems := slices.DeleteFunc(slices.Clone(p.report.Problems), func(q Problem) bool { return q.Guessed })
	type message struct {
		cost, alike int // of its first problem, and how many of its shape came before that
		times       int
		files       map[string]int
		context     []string
	}
	shapes, messages := map[uint64]int{}, map[string]*message{}
	// One mistake in the use of a template makes dozens of errors in the library.
	foreign, hasOwn := 0, slices.ContainsFunc(problems, func(q Problem) bool { return q.Kind == KindError && q.File != "" && !q.Foreign })
	for _, problem := range groupRepeats(problems) {
		said := problem.wording()
		m := messages[said]
		if m == nil {
			shape := lines.Shape(problem.Message)
			m = &message{cost: messageCost(len(messages), shapes[shape]), alike: shapes[shape], files: map[string]int{}}
			messages[said] = m
			shapes[shape]++
		}
		it := item{Problem: problem, said: said, cost: m.cost}
		if times := m.times; times > 0 {
			if problem.Test != "" { // a test's name says more than a line number
				times /= 2
			}
			it.cost = max(m.cost+1, repeatCost(times, len(m.files), m.files[problem.File]))
			it.repeats = p.items[len(p.items)-1].said == said
		}
		if !it.repeats || problem.Test == "" && m.times < fullRepeats {
			context := dedent(problem.Context)
			if it.repeats {
				context = slices.DeleteFunc(context, func(line string) bool { return slices.Contains(m.context, line) })
			}
			m.context = append(m.context, context...)
			it.context = contextRows(context, it.cost, len(messages)-1+m.times, m.alike+m.times)
		}
		if problem.Foreign {
			if foreign++; foreign > mostForeign && hasOwn {
				if it.cost, it.context = max(it.cost, costDetail+100*foreign), nil; foreign > 4*mostForeign {
					it.cost = costUnwelcome
				}
			}
		}
		m.times++
		m.files[problem.File]++
		p.items = append(p.items, it)
	}
}

// messageCost is that of the index'th distinct message, which follows that many alike.
func messageCost(index, alike int) int {
	switch {
	case alike >= mostAlike:
		return costUnwelcome
	case alike >= 3:
		return costAlike + 15*alike + min(index, 14)
	}
	return costCause + min(index, 400) + 300*alike
}

// repeatCost is that of a message that has come so many times, in so many files, and so often in this file.
func repeatCost(times, files, here int) int {
	switch {
	case here == 0 && files < mostFiles:
		return costRepeat + 15*files
	case times < mostRepeats:
		return costRepeat + 300 + 15*times
	}
	return costUnwelcome
}

// wording is equal for problems that differ only in where they are.
func (p Problem) wording() string {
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
		return p.wording()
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
	for i, text := range context {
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
	const errorWeight = 70
	urgent := 3
	for i, line := range p.report.Output {
		// The heaviest lines rank with the causes, and the lightest with the details.
		cost := costCause + 300 + (100-line.Weight)*50 + i%50
		if line.Weight >= errorWeight && urgent > 0 { // another cause must not wait behind hundreds of findings
			cost, urgent = costCause+10, urgent-1
		}
		p.output = append(p.output, row{text: line.Text, line: line.Line, cost: cost})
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
