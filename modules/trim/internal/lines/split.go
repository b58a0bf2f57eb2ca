// Package lines turns a stream of terminal output into plain lines.
package lines

import "bytes"

const (
	// MaxLine is the length to which a line is cut. Of a longer one, the last keptEnd bytes are kept too.
	MaxLine = 8 << 10
	keptEnd = 512

	// edge is how much of each end of an overlong line is read at all. The end matters because it holds the
	// last state of a progress display.
	edge = 32 << 10
)

// Splitter cuts a stream into lines in bounded memory. How the stream is divided among calls has no effect
// on the lines.
//
// Lines come in blocks: strings of at most MaxLine+1 bytes that hold one or more plain lines, each with its line
// break. A block costs one allocation, and whoever keeps a part of it keeps little else alive.
type Splitter struct {
	partial []byte // the start of a line whose end has not come
	plain   []byte // scratch for a cleaned block
}

// Split calls emit with the lines that p completes.
func (s *Splitter) Split(p []byte, emit func(block string)) {
	for len(p) > 0 {
		if len(s.partial) == 0 {
			if n := wholeLines(p[:min(len(p), MaxLine)]); n > 0 {
				emit(s.block(p[:n]))
				p = p[n:]
				continue
			}
		}
		line, rest, complete := bytes.Cut(p, []byte("\n"))
		switch {
		case !complete:
			s.keep(line)
		case len(s.partial) == 0 && len(line) <= 2*edge:
			emit(s.single(line))
		default:
			s.keep(line)
			s.Flush(emit)
		}
		p = rest
	}
}

// wholeLines measures p up to its last line break. Only a search forwards is vectorised, so that finds the stretch.
func wholeLines(p []byte) int {
	const stretch = 256
	for end := len(p); end > 0; end -= stretch {
		if bytes.IndexByte(p[max(0, end-stretch):end], '\n') >= 0 {
			return bytes.LastIndexByte(p[:end], '\n') + 1
		}
	}
	return 0
}

// Flush emits the last line if it had no line break.
func (s *Splitter) Flush(emit func(block string)) {
	if len(s.partial) == 0 {
		return
	}
	s.dropMiddle()
	block := s.single(s.partial)
	s.partial = s.partial[:0]
	emit(block)
}

func (s *Splitter) keep(p []byte) {
	if len(p) > 2*edge {
		s.partial = append(s.partial, p[:edge]...)
		p = p[len(p)-edge:]
	}
	s.partial = append(s.partial, p...)
	if len(s.partial) > 8*edge {
		s.dropMiddle()
	}
}

func (s *Splitter) dropMiddle() {
	if len(s.partial) > 2*edge {
		s.partial = append(s.partial[:edge], s.partial[len(s.partial)-edge:]...)
	}
}

// block makes a block of whole lines, none of them overlong.
func (s *Splitter) block(whole []byte) string {
	if !hasControls(whole) {
		return string(whole)
	}
	s.plain = AppendPlain(s.plain[:0], whole)
	return string(s.plain)
}

// single makes a block of one line, of any length and without its break.
func (s *Splitter) single(line []byte) string {
	if hasControls(line) {
		s.plain = AppendPlain(s.plain[:0], line)
		line = s.plain
	}
	if len(line) <= MaxLine {
		return string(line) + "\n"
	}
	return string(line[:MaxLine-keptEnd-len(ellipsis)]) + ellipsis + string(line[len(line)-keptEnd:]) + "\n"
}

func hasControls(p []byte) bool {
	return bytes.IndexByte(p, escape) >= 0 || bytes.IndexByte(p, '\r') >= 0 ||
		bytes.IndexByte(p, 0) >= 0 || bytes.IndexByte(p, '\b') >= 0
}
