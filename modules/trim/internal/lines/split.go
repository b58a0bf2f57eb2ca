// Package lines turns a stream of terminal output into plain lines.
package lines

import "bytes"

const (
	// edge is how much is kept of each end of an overlong line. The end matters because it holds the last
	// state of a progress display.
	edge = 32 << 10
	// window is how much input is searched for control bytes at a time.
	window = 16 << 10
)

// Splitter cuts a stream into lines in bounded memory. How the stream is divided among calls has no effect
// on the lines.
type Splitter struct {
	partial []byte // the start of a line whose end has not come
	plain   []byte // scratch for a cleaned line
}

// Split calls emit with each plain line that p completes. The line is valid during the call only.
func (s *Splitter) Split(p []byte, emit func(line []byte)) {
	for len(p) > 0 {
		part := p[:min(len(p), window)]
		p = p[len(part):]
		if len(s.partial) > 0 {
			end := bytes.IndexByte(part, '\n')
			if end < 0 {
				s.keep(part)
				continue
			}
			s.keep(part[:end])
			s.Flush(emit)
			part = part[end+1:]
		}
		dirty := hasControls(part)
		for {
			end := bytes.IndexByte(part, '\n')
			if end < 0 {
				break
			}
			if dirty {
				emit(s.clean(part[:end]))
			} else {
				emit(part[:end])
			}
			part = part[end+1:]
		}
		s.keep(part)
	}
}

// Flush emits the last line if it had no line break.
func (s *Splitter) Flush(emit func(line []byte)) {
	if len(s.partial) == 0 {
		return
	}
	line := s.Pending()
	s.partial = s.partial[:0]
	emit(line)
}

// Pending returns the plain text of the unfinished line.
func (s *Splitter) Pending() []byte {
	s.dropMiddle()
	return s.clean(s.partial)
}

func (s *Splitter) keep(p []byte) {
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

func (s *Splitter) clean(line []byte) []byte {
	line = bytes.TrimSuffix(line, []byte("\r"))
	if !hasControls(line) {
		return line
	}
	s.plain = AppendPlain(s.plain[:0], line)
	return s.plain
}

func hasControls(p []byte) bool {
	return bytes.IndexByte(p, escape) >= 0 || bytes.IndexByte(p, '\r') >= 0 ||
		bytes.IndexByte(p, 0) >= 0 || bytes.IndexByte(p, '\b') >= 0
}
