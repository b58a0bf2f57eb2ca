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
	maxScanned = 1024 // needles are looked for no further
	maxRecent  = 400  // of the start of an earlier line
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
	ids      [32]int32 // scratch
	faults   []error

	line    int       // number of the current line
	recent  [8]string // the latest lines, by line number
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
	e.splitter.Split(p, e.readBlock)
}

// Flush reads a last line that has no line break.
func (e *Engine) Flush() { e.splitter.Flush(e.readBlock) }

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

func (e *Engine) readBlock(block string) {
	if e.patterns == nil {
		e.index()
	}
	for block != "" {
		end := strings.IndexByte(block, '\n')
		e.read(block[:end])
		block = block[end+1:]
	}
}

// read sends one line to the format that holds the stream, a format that claims it, nowhere, or the fallback.
func (e *Engine) read(raw string) {
	e.line++
	raw, flag := e.labels.Cut(raw)
	line := trimBlanks(raw)
	e.recent[uint(e.line)%uint(len(e.recent))] = line.Raw
	if flag == lines.Boundary {
		e.hold = nil
	}
	if len(e.config.Keep)+len(e.config.Drop) > 0 && e.filtered(line.Raw) {
		return
	}
	if e.hold != nil && e.held(line) {
		e.unknown.Known(e.line)
		return
	}
	if line.Text == "" {
		return
	}
	if heat, known := e.route(line); known {
		e.unknown.Known(e.line)
	} else {
		e.unknown.Add(e.line, line.Raw, heat, flag == lines.Error)
	}
}

// route offers a line to the formats that asked for its start, and then to those whose needles it holds, so that
// most lines of a test run are never searched. Of a line that none knows it returns the heat.
func (e *Engine) route(line format.Line) (heat int, known bool) {
	ids := e.patterns.Prefixes(e.ids[:0], line.Text)
	chatter := false
	for _, id := range ids {
		if id >= chatterID {
			chatter = chatter || e.readers[id-chatterID].awake
		} else if e.claims(&e.readers[id], line) {
			return 0, true
		}
	}
	declined := ids
	for _, id := range e.patterns.Needles(ids[len(ids):], line.Text[:min(len(line.Text), maxScanned)]) {
		if id >= alarmID {
			heat = int(id - alarmID)
		} else if !slices.Contains(declined, id) && e.claims(&e.readers[id], line) {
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

// trimBlanks removes trailing blanks and finds the end of the leading ones.
func trimBlanks(raw string) format.Line {
	end, indent := len(raw), 0
	for end > 0 && (raw[end-1] == ' ' || raw[end-1] == '\t') {
		end--
	}
	for indent < end && (raw[indent] == ' ' || raw[indent] == '\t') {
		indent++
	}
	return format.Line{Raw: raw[:end], Text: raw[indent:end]}
}
