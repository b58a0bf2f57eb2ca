// Package engine reads a log line by line, hands lines to the formats that want them, and keeps what they
// find in bounded memory.
package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/fallback"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
	"github.com/buildtrim/buildtrim/modules/trim/internal/match"
)

const (
	maxLine    = 8 << 10 // a format sees no more of a line
	maxScanned = 1024    // needles are looked for no further
	maxRecent  = 400
	arenaSize  = 4 << 10
)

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
	patterns *match.Set // built at the first line
	splitter lines.Splitter
	labels   lines.Labels
	arena    strings.Builder // holds the lines that formats are offered, many to an allocation
	short    []byte          // scratch for an overlong line
	ids      []int32
	faults   []error

	line    int       // number of the current line
	text    []byte    // the current line
	recent  [8][]byte // the starts of the latest lines, by line number
	bytes   int64
	current *reader // the format that is being called
	holder  *reader
	hold    func(format.Line) bool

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
	e.splitter.Split(p, e.read)
}

// Flush reads a last line that has no line break.
func (e *Engine) Flush() { e.splitter.Flush(e.read) }

// Faults returns the panics of formats.
func (e *Engine) Faults() []error { return slices.Clone(e.faults) }

func (e *Engine) index() {
	e.patterns = new(match.Set)
	e.readers = make([]reader, len(e.config.Formats))
	for i, f := range e.config.Formats {
		e.readers[i] = reader{format: f, name: "without a name"}
		e.register(i)
	}
	for _, alarm := range fallback.Alarms() {
		e.patterns.AddNeedle(alarm.Word, alarmID+alarm.Heat, true)
	}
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

// read sends one line to the format that holds the stream, a format that claims it, nowhere, or the fallback.
func (e *Engine) read(raw []byte) {
	if e.patterns == nil {
		e.index()
	}
	e.line++
	raw, flag := e.labels.Cut(raw)
	raw, indent := trimBlanks(e.shorten(raw))
	text := raw[indent:]
	e.text = text
	slot := &e.recent[uint(e.line)%uint(len(e.recent))]
	*slot = append((*slot)[:0], raw[:min(len(raw), maxRecent)]...)
	if len(e.config.Keep)+len(e.config.Drop) > 0 && e.filtered(raw) {
		return
	}

	var line format.Line
	if flag == lines.Boundary {
		e.hold = nil
	}
	if e.hold != nil {
		line = e.offer(raw, indent)
		if e.held(line) {
			e.unknown.Known(e.line)
			return
		}
	}
	if len(text) == 0 {
		return
	}

	e.ids = e.patterns.Find(e.ids[:0], text[:min(len(text), maxScanned)])
	if len(e.ids) > 1 {
		slices.Sort(e.ids)
		e.ids = slices.Compact(e.ids)
	}
	heat := 0
	for _, id := range e.ids {
		known := false
		switch {
		case id >= alarmID:
			heat = int(id - alarmID)
		case id >= chatterID:
			known = e.readers[id-chatterID].awake
		default:
			if line.Raw == "" {
				line = e.offer(raw, indent)
			}
			known = e.claims(&e.readers[id], line)
		}
		if known {
			e.unknown.Known(e.line)
			return
		}
	}
	e.unknown.Add(e.line, raw, heat, flag == lines.Error)
}

// shorten keeps the start and the end of an overlong line.
func (e *Engine) shorten(raw []byte) []byte {
	const ellipsis, tail = " … ", 512
	if len(raw) <= maxLine {
		return raw
	}
	e.short = append(append(append(e.short[:0], raw[:maxLine-tail-len(ellipsis)]...), ellipsis...), raw[len(raw)-tail:]...)
	return e.short
}

// filtered applies the user's patterns, and reports whether the line is to be dropped.
func (e *Engine) filtered(raw []byte) bool {
	matches := func(pattern *regexp.Regexp) bool { return pattern.Match(raw) }
	if slices.ContainsFunc(e.config.Keep, matches) {
		e.facts.keep(e.line, raw)
		return false
	}
	return slices.ContainsFunc(e.config.Drop, matches)
}

// offer copies a line into strings that a format may keep.
func (e *Engine) offer(raw []byte, indent int) format.Line {
	if e.arena.Cap()-e.arena.Len() < len(raw) {
		e.arena.Reset()
		e.arena.Grow(max(arenaSize, len(raw)))
	}
	start := e.arena.Len()
	e.arena.Write(raw)
	text := e.arena.String()[start:]
	return format.Line{Raw: text, Text: text[indent:]}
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

// trimBlanks removes trailing blanks and measures the leading ones.
func trimBlanks(raw []byte) (trimmed []byte, indent int) {
	end := len(raw)
	for end > 0 && (raw[end-1] == ' ' || raw[end-1] == '\t') {
		end--
	}
	for indent < end && (raw[indent] == ' ' || raw[indent] == '\t') {
		indent++
	}
	return raw[:end], indent
}
