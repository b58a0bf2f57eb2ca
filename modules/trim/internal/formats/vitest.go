package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// vitest reads Vitest, which describes its failures at the end, in sections between rules.
type vitest struct {
	*shared
	active bool
	tape   tape
	// printing is the test whose output is being recorded.
	printing   string
	takeOutput func(format.Line) bool

	// failure is the error being read. Tests that fail alike share one, and are listed in also.
	failure *detail
	also    []*format.Problem
	// blamed says that the error is over, and only general advice follows.
	blamed bool
}

func (*vitest) Spec() format.Spec {
	return format.Spec{
		Name:     "vitest",
		Prefixes: []string{"RUN  v", "⎯⎯", "FAIL  ", "Tests  ", "× ", "No test files found"},
		Needles:  []string{"stdout | ", "stderr | "}, // the dot reporter leaves its dots before them
		Chatter:  []string{"✓ ", "↓ ", "❯ ", "→ ", "Test Files  ", "Start at  ", "Duration  ", "Errors  ", "Coverage enabled", "% Coverage report"},
		Tools:    []string{"vitest"},
		Rerun:    byTitle,
	}
}

func (v *vitest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case strings.HasPrefix(text, "RUN  v"):
		v.active = true
	case format.HasPrefix(strings.TrimLeft(text, "·x-*"), "stdout | ", "stderr | "):
		if wantsPrints(log) {
			return false
		}
		if v.takeOutput == nil {
			v.takeOutput = func(line format.Line) bool { return v.output(log, line) }
		}
		_, v.printing, _ = strings.Cut(text, " | ")
		log.Hold(v.takeOutput)
	case strings.HasPrefix(text, "⎯⎯"), isVitestHeading(line) && strings.Contains(text, " > "): // the rule may be cut off or garbled
		v.survived()
		v.take(log, line)
		hold(log, longestBlock, func(line format.Line) bool { return v.take(log, line) })
	case strings.HasPrefix(text, "Tests  ") && strings.HasPrefix(log.Before(1).Text, "Test Files "):
		scriptTotals(log, text, numberAfter(text, "("))
		v.survived()
	case strings.HasPrefix(text, "× ") && v.active: // all there is, should the run not get to the end
		holdIndented(log, addSymptom(log, text), line)
	case strings.HasPrefix(text, "No test files found"):
		log.NoTests()
		return false
	default:
		return false
	}
	return true
}

func isVitestHeading(line format.Line) bool {
	return strings.HasPrefix(line.Text, "FAIL  ") && line.Indent() <= 1
}

func (v *vitest) output(log format.Log, line format.Line) bool {
	if line.Text != "" && !strings.HasPrefix(line.Text, "at ") {
		v.tape.record(v.printing, line.Text, log.LineNumber())
	}
	return line.Text != ""
}

// rule ends an error. One titled "Unhandled Rejection" or the like starts another.
func (v *vitest) rule(log format.Log, text string) {
	v.failure, v.also, v.blamed = nil, nil, false
	if title, ok := banner(text, "⎯"); ok && !format.HasPrefix(title, "Failed ", "Unhandled Errors") {
		v.failure = begin(log, format.Problem{})
		v.failure.print(title)
	}
}

func (v *vitest) take(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case format.HasPrefix(text, "Test Files  ", "Snapshots  ", "npm ", "ELIFECYCLE", "make: "):
		return false
	case strings.HasPrefix(text, "⎯⎯"):
		v.rule(log, text)
	case isVitestHeading(line):
		v.fail(log, strings.TrimSpace(text[len("FAIL"):]))
	case v.failure == nil:
	case format.HasPrefix(text, "This error originated in", "The latest test that might"):
		sentence, _, _ := strings.Cut(text, ". It ")
		v.failure.print(sentence)
		v.blamed = true
	case !v.blamed:
		v.describe(line)
	}
	return true
}

// fail reads "file > suite > test", or "file [ file ]" for one that could not be loaded.
func (v *vitest) fail(log format.Log, name string) {
	const mostAlike = 90 // as many as can still be edited
	file, _, isTest := strings.Cut(name, " > ")
	file, _, _ = strings.Cut(file, " [ ")
	p := format.Problem{File: file[strings.LastIndexByte(file, ' ')+1:]} // a project's name may come first
	if isTest {
		p.Kind, p.Test = format.Test, name
		_, p.Selector, _ = cutLast(name, " > ")
	}
	if v.failure != nil && v.failure.problem.Message == "" {
		if len(v.also) < mostAlike {
			v.also = append(v.also, log.Add(p))
		}
		return
	}
	v.failure, v.also = begin(log, p), nil
	if !isTest {
		v.failure.print("FAIL " + p.File)
	}
	for _, text := range v.tape.of(name) {
		v.failure.print(text)
	}
}

func (v *vitest) describe(line format.Line) {
	d := v.failure
	number, code, _ := format.CutNumber(line.Text)
	if location, ok := strings.CutPrefix(line.Text, "❯ "); ok {
		function, path, named := cutLast(location, " ")
		if !named {
			function, path = "", location
		}
		place, _ := wholePlace(path)
		d.frame(frame{Place: place, function: function})
	} else if code, ok := strings.CutPrefix(code, "|"); ok && number > 0 && number == d.problem.Line {
		d.code(code)
	} else {
		d.script(line)
	}
	for _, p := range v.also {
		p.Message, p.Context = d.problem.Message, d.problem.Context
		p.At(format.Place{File: d.problem.File, Line: d.problem.Line, Column: d.problem.Column})
	}
}
