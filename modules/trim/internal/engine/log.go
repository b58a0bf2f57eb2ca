package engine

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/fallback"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

const (
	maxContextLines = 90
	maxContextLine  = 1000
	maxRemarks      = 100
	gap             = "…" // stands for lines of context that were left out
	maxKept         = 200
)

// Facts are what formats said about the run as a whole.
type Facts struct {
	Failed       bool
	NoTests      string // the line that said so
	Remarks      []string
	MoreRemarks  int // that there was no room for
	Summary      string
	summarised   int // tests in Summary
	Product      string
	ResultBundle string
	Kept         []fallback.Line // by the user's patterns
}

func (f *Facts) keep(number int, raw string) {
	if len(f.Kept) == maxKept { // the first lines stay, and the rest give way to later ones
		f.Kept = slices.Delete(f.Kept, maxKept/2, maxKept/2+1)
	}
	f.Kept = append(f.Kept, fallback.Line{Number: number, Text: strings.Clone(lines.Clip(raw, maxContextLine)), Weight: fallback.MaxWeight})
}

// Add implements format.Log.
func (e *Engine) Add(p format.Problem) *format.Problem {
	if p.First == 0 {
		p.First = e.line
	}
	if p.Last == 0 {
		p.Last = e.line
	}
	open := openProblem{&p, e.current, e.directory}
	if e.folder != nil && open.directory == "" {
		open.directory = *e.folder
	}
	if p.Kind == format.Warning {
		e.warnings.add(open)
		return &p
	}
	if p.Symptom || p.File == "" || p.Test != "" {
		e.unknown.Mark()
	}
	if !p.Symptom || p.Test != "" {
		e.unknown.Explain()
	}
	e.problems.add(open)
	return &p
}

// Context implements format.Log.
func (e *Engine) Context(p *format.Problem, more ...string) {
	p.Last = e.line
	for _, line := range more {
		if len(p.Context) >= maxContextLines {
			p.Context = append(p.Context[:maxContextLines-2], gap)
		}
		// A clone, so that a short line does not keep its whole arena alive.
		p.Context = append(p.Context, strings.Clone(lines.Clip(line, maxContextLine)))
	}
}

// Hold implements format.Log.
func (e *Engine) Hold(take func(format.Line) bool) { e.holder, e.hold = e.current, take }

// Output implements format.Log.
func (e *Engine) Output(since, most int) []string { return e.OutputBetween(since, e.line+1, most) }

// OutputBetween implements format.Log.
func (e *Engine) OutputBetween(since, until, most int) []string {
	return e.unknown.Between(since, until, most)
}

// Before implements format.Log.
func (e *Engine) Before(n int) format.Line {
	if n < 1 || n >= min(e.line, len(e.recent)) {
		return format.Line{}
	}
	return e.earlier(n)
}

// Claim implements format.Log.
func (e *Engine) Claim(n int) { e.unknown.Retract(e.line - n) }

// Acquit implements format.Log.
func (e *Engine) Acquit(since int) { e.unknown.Acquit(since) }

// NextStep implements format.Log.
func (e *Engine) NextStep(title string, failed bool) { e.unknown.NextStep(e.line, title, failed) }

// NumberedLines implements format.Log.
func (e *Engine) NumberedLines(on bool) { e.numbered = on }

// Directory implements format.Log.
func (e *Engine) Directory(path string) { e.directory = path }

// LineNumber implements format.Log.
func (e *Engine) LineNumber() int { return e.line }

// Failed implements format.Log.
func (e *Engine) Failed() { e.facts.Failed = true }

// NoTests implements format.Log.
func (e *Engine) NoTests() {
	if e.facts.NoTests == "" {
		e.facts.NoTests = e.earlier(0).Text
	}
}

// RanTests implements format.Log.
func (e *Engine) RanTests() { e.ranTests = true }

// Remark implements format.Log.
func (e *Engine) Remark(text string) {
	switch text = lines.Clip(text, maxContextLine); {
	case slices.Contains(e.facts.Remarks, text):
	case len(e.facts.Remarks) < maxRemarks:
		e.facts.Remarks = append(e.facts.Remarks, text)
	default: // the last remark is often a total
		e.facts.Remarks[maxRemarks-1] = text
		e.facts.MoreRemarks++
	}
}

// Summary implements format.Log.
func (e *Engine) Summary(text string, tests int) {
	if tests >= e.facts.summarised {
		e.facts.Summary, e.facts.summarised = lines.Clip(text, maxContextLine), tests
	}
}

// Product implements format.Log.
func (e *Engine) Product(path string) { e.facts.Product = path }

// ResultBundle implements format.Log.
func (e *Engine) ResultBundle(path string) { e.facts.ResultBundle = path }

// Command implements format.Log.
func (e *Engine) Command() format.Command { return e.config.Command }

// Own implements format.Log.
func (e *Engine) Own(path string) bool { return e.config.Paths.Own(path) }

// Findings are everything that the log has said so far. The text in them is not yet masked.
type Findings struct {
	Facts
	Tests
	Problems, Warnings Folded
	Unknown            *fallback.Pool
	Last               fallback.Line // the last line that is not blank
	Lines              int
	Bytes              int64
}

// Findings takes a snapshot, which is valid until the next Write.
func (e *Engine) Findings() Findings {
	f := Findings{
		Facts: e.facts, Problems: e.problems.snapshot(), Warnings: e.warnings.snapshot(),
		Unknown: &e.unknown, Lines: e.line, Bytes: e.bytes,
	}
	f.Tests = e.testFindings()
	if e.ranTests || f.Total > 0 {
		f.NoTests = ""
	}
	for n := e.line; n > max(0, e.line-len(e.recent)) && f.Last.Text == ""; n-- {
		f.Last = fallback.Line{Number: n, Text: e.earlier(e.line - n).Text}
	}
	return f
}
