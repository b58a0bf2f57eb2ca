// Package engine reads a log line by line, hands lines to the formats that want them, and keeps what they
// find in bounded memory.
package engine

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/fallback"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
	"github.com/buildtrim/buildtrim/modules/trim/internal/match"
)

const maxRecent = 400 // bytes that Before gives of a line

// Config is what an Engine needs to know before the first line.
type Config struct {
	Formats    []format.Format
	Command    format.Command
	Paths      Paths
	Keep, Drop []*regexp.Regexp
}

// Engine reads one log. It is the format.Log of each of its formats.
type Engine struct {
	config   Config
	readers  []reader
	patterns *match.Set // built at the first write
	scanner  *scanner   // apart, since another core may be writing to it
	numbered bool       // lines start with "41: "
	faults   []error

	line      int       // number of the current line
	recent    [8]string // the latest lines, by line number
	bytes     int64
	folder    *string // that the current line's label names
	directory string  // that a format named
	current   *reader // the format that is being called
	holder    *reader
	hold      func(format.Line) bool

	unknown  fallback.Pool
	problems problemSet
	warnings problemSet
	tests    testSet
	facts    Facts
	ranTests bool
}

// reader is a format and what the engine knows of it.
type reader struct {
	format format.Format
	name   string
	rerun  func(selectors []string) string
	awake  bool // its chatter applies
	broken bool
	seen   tally // from End
	totals tally // from Totals
}

// A pattern's id says what a match means. Ids sort formats by their order, then chatter, then alarms.
const (
	chatterID = 1 << 16 // plus the format's index
	alarmID   = 2 << 16 // plus the alarm's heat
)

// New returns an Engine at the start of a log.
func New(config Config) *Engine {
	return &Engine{config: config}
}

// Write reads more of the log.
func (e *Engine) Write(p []byte) {
	e.bytes += int64(len(p))
	e.start().write(p)
}

// Flush reads a last line that has no line break.
func (e *Engine) Flush() {
	if e.scanner != nil {
		e.scanner.flush()
	}
}

// Faults returns the panics of formats.
func (e *Engine) Faults() []error { return slices.Clone(e.faults) }

// start indexes the formats' patterns, the first time.
func (e *Engine) start() *scanner {
	if e.scanner != nil {
		return e.scanner
	}
	e.patterns = new(match.Set)
	e.readers = make([]reader, len(e.config.Formats))
	for i, f := range e.config.Formats {
		e.readers[i] = reader{format: f, name: "without a name"}
		e.register(i)
	}
	for _, alarm := range fallback.Alarms() {
		e.patterns.AddNeedle(alarm.Word, alarmID+alarm.Heat, true)
	}
	e.scanner = &scanner{patterns: e.patterns, batch: new(batch), deliver: e.readBatch}
	return e.scanner
}

func (e *Engine) register(i int) {
	r := &e.readers[i]
	defer e.contain(r)
	spec := r.format.Spec()
	r.name, r.awake = spec.Name, slices.Contains(spec.Tools, e.config.Command.Tool)
	r.rerun = spec.Rerun
	for _, prefix := range spec.Prefixes {
		e.patterns.AddPrefix(prefix, i)
	}
	for _, needle := range spec.Needles {
		e.patterns.AddNeedle(needle, i, false)
	}
	for _, prefix := range spec.Chatter {
		e.patterns.AddPrefix(prefix, chatterID+i)
	}
}

// contain, when deferred, switches off a format that panics.
func (e *Engine) contain(r *reader) {
	cause := recover()
	if cause == nil {
		return
	}
	r.broken, r.awake = true, false
	e.hold = nil
	e.faults = append(e.faults, fmt.Errorf("format %s switched off at line %d: %v", r.name, e.line, cause))
}

// readBatch reads a batch's lines, and returns it empty.
func (e *Engine) readBatch(b *batch) *batch {
	for i := range b.lines {
		e.read(b, &b.lines[i])
	}
	clear(b.lines)
	b.lines, b.ids = b.lines[:0], b.ids[:0]
	return b
}

// read sends one line to the format that holds the stream, a format that claims it, nowhere, or the fallback.
func (e *Engine) read(b *batch, l *scanned) {
	e.line++
	e.folder = l.folder
	if e.numbered {
		if rest, ok := lines.CutNumber(l.Raw); ok {
			l.Line = trimBlanks(rest)
			b.match(e.patterns, l)
		}
	}
	if l.flag == lines.Boundary {
		e.hold = nil
	}
	slot := &e.recent[uint(e.line)%uint(len(e.recent))]
	if l.flag == lines.Silent || len(e.config.Keep)+len(e.config.Drop) > 0 && e.filtered(l.Raw) {
		*slot = ""
		return
	}
	*slot = l.Raw
	if e.hold != nil && e.held(l.Line) {
		e.unknown.Known(e.line)
		return
	}
	if l.Text == "" {
		return
	}
	if heat, known := e.route(b, l); known {
		e.unknown.Known(e.line)
	} else {
		e.unknown.Add(e.line, l.Raw, heat, l.flag == lines.Error)
	}
}

// route offers a line to the formats that asked for its start, and then to those whose needles it holds, so that
// most lines of a test run are never searched. Of a line that none knows it returns the heat.
func (e *Engine) route(b *batch, l *scanned) (heat int, known bool) {
	byPrefix, chatter := b.ids[l.first:l.middle], false
	for _, id := range byPrefix {
		if id >= chatterID {
			chatter = chatter || e.readers[id-chatterID].awake
		} else if e.claims(&e.readers[id], l.Line) {
			return 0, true
		}
	}
	for _, id := range b.needles(e.patterns, l) {
		if id >= alarmID {
			heat = int(id - alarmID)
		} else if !slices.Contains(byPrefix, id) && e.claims(&e.readers[id], l.Line) {
			return 0, true
		}
	}
	return heat, chatter
}

// filtered applies the user's patterns, and reports whether the line is to be dropped.
func (e *Engine) filtered(raw string) bool {
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(raw) }
	if slices.ContainsFunc(e.config.Keep, matches) {
		e.facts.keep(e.line, raw)
		return false
	}
	return slices.ContainsFunc(e.config.Drop, matches)
}

// earlier returns the nth line before the current one.
func (e *Engine) earlier(n int) format.Line {
	raw := e.recent[(e.line-n)%len(e.recent)]
	return trimBlanks(raw[:min(len(raw), maxRecent)])
}

func (e *Engine) claims(r *reader, line format.Line) bool {
	if r.broken {
		return false
	}
	defer e.contain(r)
	e.current = r
	if !r.format.Read(e, line) {
		return false
	}
	r.awake = true
	return true
}

func (e *Engine) held(line format.Line) bool {
	defer e.contain(e.holder)
	take := e.hold
	e.current, e.hold = e.holder, nil
	taken := take(line)
	if taken && e.hold == nil { // take may have passed the stream on with another Hold
		e.hold = take
	}
	return taken
}
