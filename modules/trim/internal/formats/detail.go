package formats

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// How much of each part of a failure is kept.
const (
	mostBodyLines    = 24
	mostMessageLines = 36
	mostChainLines   = 17 // of all causes together
	mostFrames       = 4
	mostCauseLines   = 10
	framesPerCause   = 3
	// diffContext is how many unchanged lines are kept on each side of a change.
	diffContext = 3
	// longestBlock is the most lines that are held for one failure.
	longestBlock = 100_000
)

// detail fills in a problem from the lines that describe it. Tools print the parts in different orders;
// the problem always has them in the order of their use: message, values, source, causes, callers, output.
type detail struct {
	log     format.Log
	problem *format.Problem

	body    []string // the rest of the message
	rest    sample   // of a message too long to keep
	sides   *sides   // of a comparison that is printed in full
	margin  int      // the indentation of the message
	source  string   // the line of code that failed
	frames  []frame  // the project's frames, innermost first
	causes  []string // underlying errors, each with its frames
	values  []string // of variables
	printed sample   // what the test printed

	sourceNext  bool // the line of code follows
	sawFrame    bool // of any kind, so the message is over
	causeFrames int  // frames under the latest cause

	inDiff       bool
	unchanged    []string // the lines of a diff that wait to see whether a change follows
	changeIndent int      // of the latest change
	trailing     int      // how many more unchanged lines to keep after a change
}

// begin adds a problem, to be filled in.
func begin(log format.Log, p format.Problem) *detail {
	return &detail{log: log, problem: log.Add(p)}
}

// text takes a line of the message. Of a diff it keeps the changes and the lines next to them.
func (d *detail) text(line format.Line) {
	switch {
	case line.Text == "":
		return
	case d.problem.Message == "":
		d.margin = line.Indent()
		earlier := d.body
		d.say(line.Text)
		d.body = earlier
	case startsDiff(line.Text):
		d.inDiff, d.unchanged, d.sides, d.trailing, d.changeIndent = true, nil, nil, diffContext, -1
		if !format.HasPrefix(line.Text, "@@", "Diff:", "Full diff:") {
			d.keep(line.Text)
		}
	case d.compare(line):
	case !d.inDiff:
		if d.keep(d.dedent(line)); headsSide(line.Text) && len(d.rest) == 0 {
			d.sides = &sides{at: len(d.body)}
		}
	case format.HasPrefix(line.Text, "-", "+", "?"):
		d.keep(append(d.unchanged, d.dedent(line))...)
		d.unchanged, d.trailing, d.changeIndent = nil, diffContext, line.Indent()
	case line.Indent() <= d.changeIndent && line.Text[0] < utf8.RuneSelf && d.changeIndent > 0: // after the diff; go-cmp may indent with a no-break space
		d.keep(d.dedent(line))
	case d.trailing > 0:
		d.trailing--
		d.keep(d.dedent(line))
	default:
		d.unchanged = appendLast(d.unchanged, diffContext, d.dedent(line))
	}
	d.update()
}

// say starts the message afresh.
func (d *detail) say(text string) {
	d.problem.Message, d.body, d.rest, d.sides, d.inDiff = contrastWithin(text), nil, nil, nil, startsDiff(text)
	if headsSide(text) {
		d.sides = new(sides)
	}
}

func startsDiff(text string) bool {
	if text == "- Expected:" || text == "+ Received:" { // Vitest's, over values of different types
		return false
	}
	return format.HasPrefix(text, "@@ ", "Diff:", "Full diff:", "- Expected", "+ Received", "- Snapshot", "+ actual - expected", "--- Expected",
		"+++ Actual") || format.Contains(text, "(-want", "(-got")
}

func (d *detail) dedent(line format.Line) string {
	return line.Raw[min(d.margin, line.Indent()):]
}

func (d *detail) keep(texts ...string) {
	for _, line := range texts {
		line = contrastWithin(line)
		if last := len(d.body) - 1; last >= 0 && len(d.rest) == 0 {
			d.body[last], line = contrast(d.body[last], line)
		}
		if len(d.body) == mostMessageLines {
			d.body = foldRuns(d.body)
		}
		switch {
		case len(d.body) < mostMessageLines:
			d.body = append(d.body, line)
			continue
		case len(d.body) == mostMessageLines:
			d.body = append(d.body, elision)
		}
		if isChange(line) {
			d.rest.put(sampled{text: line, shape: lines.Hash(line), worth: change})
		} else {
			d.rest.add(line)
		}
	}
}

// code takes a line of source. The first one counts.
func (d *detail) code(text string) {
	if d.source == "" {
		d.source = strings.TrimSpace(text)
		d.update()
	}
}

// frame takes a frame of a stack that is printed innermost first.
func (d *detail) frame(f frame) {
	d.sawFrame = true
	switch {
	case !f.own(d.log):
	case len(d.causes) > 0 && len(d.frames) > 0:
		if d.causeFrames < framesPerCause && len(d.causes) < mostChainLines && d.causes[len(d.causes)-1] != "  "+f.String() {
			d.causeFrames++
			d.causes = append(d.causes, "  "+f.String())
		}
	case slices.ContainsFunc(d.frames, f.sameLine):
	case len(d.frames) < mostFrames, len(d.frames) == mostFrames && f.inTest() && !slices.ContainsFunc(d.frames, frame.inTest):
		d.frames = append(d.frames, f)
	}
	d.update()
}

// deeper takes a frame of a stack that is printed outermost first, and reports whether it is the project's.
// The outermost frame stays, since it is the test's.
func (d *detail) deeper(f frame) bool {
	d.sawFrame = true
	if !f.own(d.log) {
		return false
	}
	d.frames = slices.Insert(slices.DeleteFunc(d.frames, f.sameLine), 0, f)
	if len(d.frames) > mostFrames {
		d.frames = slices.Delete(d.frames, mostFrames-1, mostFrames)
	}
	d.source = ""
	d.update()
	return true
}

// cause starts an underlying error, or another stack of the same report. The frames that follow are its own.
// In a long chain the middle gives way, since the last cause is the root.
func (d *detail) cause(text string) {
	if over := len(d.causes) + 1 + framesPerCause - mostChainLines; over > 0 {
		d.causes = slices.Delete(d.causes, 1+framesPerCause, 1+framesPerCause+over)
	}
	d.causes, d.causeFrames = append(d.causes, text), 0
	d.update()
}

// demote turns the error so far into the cause of the one that follows, for tools that print the root first.
func (d *detail) demote() {
	d.cause("Caused by: " + d.problem.Message)
	for _, f := range d.frames[:min(len(d.frames), framesPerCause)] {
		d.causes = append(d.causes, "  "+f.String())
	}
	d.restart()
	d.source, d.frames = "", nil
}

// restart forgets the message, for a better one to follow.
func (d *detail) restart() { d.say("") }

// print takes lines that the test printed.
func (d *detail) print(texts ...string) {
	for _, text := range texts {
		if text != "" {
			d.printed.add(text)
		}
	}
	d.update()
}

// note is print for a line that stands apart from the problem in the log.
func (d *detail) note(text string) {
	last := d.problem.Last
	d.print(text)
	d.problem.Last = last
}

// update writes the parts into the problem.
func (d *detail) update() {
	p := d.problem
	p.Last = d.log.LineNumber()
	p.Context = d.rest.appendTo(append(p.Context[:0], d.body...))
	if d.source != "" {
		p.Context = append(p.Context, "> "+d.source)
	}
	if len(d.frames) > 0 {
		first := d.frames[0]
		p.At(first.Place)
		if first.function != "" && (len(d.frames) > 1 || p.Kind == format.Crash) && !strings.HasSuffix(p.Test, first.function) {
			p.Context = append(p.Context, "in "+first.function)
		}
		for _, f := range d.frames[1:] {
			p.Context = append(p.Context, f.String())
		}
	}
	p.Context = d.printed.appendTo(append(append(p.Context, d.causes...), d.values...))
}

// hold is Log.Hold with a limit, for blocks whose end is a line that a killed tool never prints.
func hold(log format.Log, most int, take func(format.Line) bool) {
	log.Hold(func(line format.Line) bool {
		most--
		return most >= 0 && take(line)
	})
}

// holdIndented adds the lines that follow to p's context, while they are indented deeper than the heading.
func holdIndented(log format.Log, p *format.Problem, heading format.Line) {
	margin := -1
	log.Hold(func(line format.Line) bool {
		if line.Text == "" || line.Indent() <= heading.Indent() {
			return false
		}
		if margin < 0 {
			margin = line.Indent()
		}
		log.Context(p, line.Raw[min(margin, line.Indent()):])
		return true
	})
}
