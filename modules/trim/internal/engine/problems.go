package engine

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

const (
	editable = 128 // problems that their formats may still change

	// Room shrinks in steps, so that many problems of one shape cannot keep out one of another.
	maxPerMessage = 40  // places with one message
	maxMessages   = 50  // of one shape
	maxPerShape   = 100 // past this, only a new message of the shape gets in
	maxRepeats    = 150 // problems in all; past this, only a new message gets in
	maxAnyShape   = 220 // past this, only a new shape
	maxNewShapes  = 300 // past this, only a crash or a fault of the environment
	maxProblems   = 320

	maxMessage  = 2000
	maxName     = 500
	richShapes  = 60 // the first of this many shapes, and a few like it, keep a long context
	richContext = 4000
	leanContext = 500

	maxRemembered = 1 << 16 // hashes of problems that were not kept; past it, their repeats count as new
)

// Entry is a distinct problem.
type Entry struct {
	format.Problem
	Count int // times it occurred
	Alike int // problems of its shape that there was no room for

	reader *reader
}

// Folded holds the problems of a log, less repeats and those that there was no room for.
type Folded struct {
	Entries []Entry
	// Omitted counts the problems left out that are like none of the Entries.
	Omitted int
	// Distinct counts problems outside tests, kept or not, but no symptoms.
	Distinct int
	// Tests counts the tests that had a problem.
	Tests int

	index  map[uint64]int // by identity: index in Entries, or -1
	shapes map[uint64]shape
	said   map[uint64]int // entries, by message
	tests  map[uint64]bool
}

type shape struct {
	members, messages int
	first             int // index in Entries
}

// problemSet folds problems once their formats can no longer change them.
type problemSet struct {
	open   []openProblem
	folded Folded
}

type openProblem struct {
	*format.Problem
	reader    *reader
	directory string // where its tool ran, if not where the build did
}

// placed returns the problem with its file as seen from the build's directory. Test runners that give only a
// file's name mean no particular folder.
func (p openProblem) placed() *format.Problem {
	if p.directory == "" || p.File == "" || format.HasPrefix(p.File, "/", "<", "node:", "file:", p.directory+"/") ||
		p.Test != "" && !strings.Contains(p.File, "/") {
		return p.Problem
	}
	moved := *p.Problem
	moved.File = path.Join(p.directory, p.File)
	return &moved
}

func (s *problemSet) add(p openProblem) {
	if len(s.open) == 2*editable {
		for _, old := range s.open[:editable] {
			s.folded.fold(old.placed(), old.reader)
		}
		s.open = slices.Delete(s.open, 0, editable)
	}
	s.open = append(s.open, p)
}

// withdraw takes back the problems of a test.
func (s *problemSet) withdraw(test string) {
	for _, p := range s.open {
		p.Withdrawn = p.Withdrawn || p.Test == test
	}
	f := &s.folded
	if key := lines.Hash(test); f.tests[key] {
		delete(f.tests, key)
		f.Tests--
		for i := range f.Entries {
			f.Entries[i].Withdrawn = f.Entries[i].Withdrawn || f.Entries[i].Test == test
		}
	}
}

func (s *problemSet) snapshot() Folded {
	f := s.folded
	f.Entries, f.index, f.shapes = slices.Clone(f.Entries), maps.Clone(f.index), maps.Clone(f.shapes)
	f.said, f.tests = maps.Clone(f.said), maps.Clone(f.tests)
	for _, p := range s.open {
		f.fold(p.placed(), p.reader)
	}
	f.Entries = slices.DeleteFunc(f.Entries, func(e Entry) bool { return e.Withdrawn })
	return f
}

func (f *Folded) fold(p *format.Problem, r *reader) {
	if p.Withdrawn {
		return
	}
	if f.index == nil {
		f.index, f.said, f.shapes, f.tests = map[uint64]int{}, map[uint64]int{}, map[uint64]shape{}, map[uint64]bool{}
	}
	message, id := identity(p)
	if at, repeat := f.index[id]; repeat {
		if at >= 0 {
			f.Entries[at].repeat(p)
		}
		return
	}
	f.count(p)

	key := lines.Shape(p.Message) ^ lines.Hash(string(p.Kind))
	s, known := f.shapes[key]
	if !f.hasRoom(p, s, message) {
		if known {
			f.Entries[s.first].Alike++
		} else {
			f.Omitted++
		}
		if len(f.index) < maxRemembered {
			f.index[id] = -1
		}
		return
	}
	if !known {
		s.first = len(f.Entries)
	}
	s.members++
	if f.said[message]++; f.said[message] == 1 {
		s.messages++
	}
	f.shapes[key] = s
	room := leanContext
	if s.messages <= 10 && f.said[message] <= 10 && len(f.Entries) < richShapes {
		room = richContext
		if len(f.Entries) < 5 {
			room *= 2
		}
	}
	f.index[id] = len(f.Entries)
	f.Entries = append(f.Entries, Entry{Problem: bounded(*p, room), Count: 1, reader: r})
}

func (f *Folded) count(p *format.Problem) {
	switch key := lines.Hash(p.Test); {
	case p.Test == "" && !p.Symptom && p.Kind != format.Test:
		f.Distinct++
	case p.Test != "" && !f.tests[key]:
		f.Tests++
		if len(f.tests) < maxRemembered {
			f.tests[key] = true
		}
	}
}

func (f *Folded) hasRoom(p *format.Problem, s shape, message uint64) bool {
	switch n := len(f.Entries); {
	case s.members > 0 && f.said[message] > 0:
		return f.said[message] < maxPerMessage && s.members < maxPerShape && n < maxRepeats
	case s.members > 0:
		return s.messages < maxMessages && n < maxAnyShape
	case p.Kind == format.Crash || p.Kind == format.Environment:
		return n < maxProblems
	default:
		return n < maxNewShapes
	}
}

// repeat counts another occurrence, which may be the one that came with an explanation.
func (e *Entry) repeat(p *format.Problem) {
	e.Count++
	if len(e.Context) == 0 {
		e.Context = boundedContext(p.Context, leanContext)
	}
}

// identity hashes what a problem says, and that with where it is. A test's values are often in the context, so
// there it counts.
func identity(p *format.Problem) (message, id uint64) {
	message = lines.Hash(p.Message)
	if p.Kind == format.Test && len(p.Context) > 0 {
		message = message*31 + lines.Hash(p.Context[0])
	}
	return message, ((message*31+lines.Hash(p.File))*31+lines.Hash(p.Test))*31 + uint64(p.Line)<<20 + uint64(p.Column)
}

// Bounded cuts a problem from another source than the log to the size of an Entry.
func Bounded(p format.Problem) format.Problem { return bounded(p, leanContext) }

func bounded(p format.Problem, contextRoom int) format.Problem {
	if p.Kind == "" {
		p.Kind = format.Error
	}
	p.Message = strings.Clone(lines.Clip(p.Message, maxMessage))
	for _, name := range [...]*string{&p.Test, &p.File, &p.Selector} {
		*name = strings.Clone(lines.Clip(*name, maxName))
	}
	p.Context = boundedContext(p.Context, contextRoom)
	return p
}

// boundedContext keeps the lines that fit, and the last.
func boundedContext(context []string, room int) []string {
	var kept []string
	for i, line := range context {
		switch full := room <= 0 || len(kept) >= maxContextLines-2; {
		case strings.TrimSpace(line) == "":
		case !full || i == len(context)-1:
			line = strings.Clone(lines.Clip(line, maxContextLine))
			kept, room = append(kept, line), room-len(line)
		case kept[len(kept)-1] != gap:
			kept = append(kept, gap)
		}
	}
	return kept
}
