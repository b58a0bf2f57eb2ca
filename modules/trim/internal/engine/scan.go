package engine

import (
	"errors"
	"io"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
	"github.com/buildtrim/buildtrim/modules/trim/internal/match"
)

const (
	maxScanned = 1024 // needles are looked for no further

	readSize   = 64 << 10
	batchLines = 1024
	batches    = 6 // between the scanner and the formats, when they run side by side
)

// scanner does the part of reading that depends on no format's state: it cuts the stream into plain lines and
// finds the patterns in them. So it can run ahead of the formats.
type scanner struct {
	patterns *match.Set
	splitter lines.Splitter
	labels   lines.Labels
	batch    *batch
	// deliver has a batch read, and returns an empty one.
	deliver func(*batch) *batch
}

// batch is a run of scanned lines.
type batch struct {
	lines []scanned
	ids   []int32 // of the patterns in those lines
	// search says to look for needles at once. Otherwise that is left until a line turns out to need it.
	search bool
}

// scanned is a line and where its ids are in the batch: those of prefixes from first, and of needles from
// middle to end.
type scanned struct {
	format.Line
	folder             *string // from its label
	first, middle, end int32
	searched           bool
	flag               lines.Flag
}

func (s *scanner) write(p []byte) {
	s.splitter.Split(p, s.block)
	s.batch = s.deliver(s.batch)
}

func (s *scanner) flush() {
	s.splitter.Flush(s.block)
	s.batch = s.deliver(s.batch)
}

func (s *scanner) block(block string) {
	b := s.batch
	for block != "" {
		end := strings.IndexByte(block, '\n')
		raw, flag := s.labels.Cut(block[:end])
		block = block[end+1:]
		b.lines = append(b.lines, scanned{Line: trimBlanks(raw), folder: s.labels.Folder, flag: flag})
		b.match(s.patterns, &b.lines[len(b.lines)-1])
		if len(b.lines) == batchLines {
			b = s.deliver(b)
		}
	}
	s.batch = b
}

// match finds a line's patterns.
func (b *batch) match(patterns *match.Set, l *scanned) {
	l.first = int32(len(b.ids))
	if l.Text != "" {
		b.ids = patterns.Prefixes(b.ids, l.Text)
	}
	l.middle, l.searched = int32(len(b.ids)), false
	// A format that asked for a line's start mostly claims it.
	if b.search && (l.first == l.middle || b.ids[l.first] >= chatterID) {
		b.needles(patterns, l)
	}
}

// needles returns the ids of a line's needles. It searches the line if that has not been done.
func (b *batch) needles(patterns *match.Set, l *scanned) []int32 {
	from := int(l.middle)
	if !l.searched {
		from = len(b.ids)
		b.ids = patterns.Needles(b.ids, l.Text[:min(len(l.Text), maxScanned)])
		l.end, l.searched = int32(len(b.ids)), true
	}
	return b.ids[from:l.end]
}

// ReadFrom reads r to its end. A second goroutine reads and scans, while the formats run on the caller's.
func (e *Engine) ReadFrom(r io.Reader) (total int64, err error) {
	s := e.start()
	full, empty := make(chan *batch, batches), make(chan *batch, batches)
	for range batches - 1 {
		empty <- new(batch)
	}
	s.deliver = func(b *batch) *batch {
		behind := len(full) > 0
		full <- b
		b = <-empty
		b.search = behind // whichever side has time to spare does the searching
		return b
	}
	go func() {
		defer close(full)
		buffer := make([]byte, readSize)
		for err == nil {
			var n int
			n, err = r.Read(buffer)
			total += int64(n)
			s.write(buffer[:n])
		}
	}()
	for b := range full {
		empty <- e.readBatch(b)
	}
	s.deliver, s.batch.search = e.readBatch, false
	e.bytes += total
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return total, err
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
