package transcript

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const (
	// maxLine is the longest line that is held as it is, and the most that is kept of a longer one's outline.
	maxLine = 2 << 20
	// maxInline is the longest string that an outline holds itself.
	maxInline = 512
	// readSize is how much is read at once. It is small, since a list of conversations needs only the start of each.
	readSize = 64 << 10
)

// lineReader splits a transcript into lines.
type lineReader struct {
	in *bufio.Reader
	// held is the last line that was longer than one read.
	held []byte
	// offset is how far the file has been read, and ended how far in lines that have their line end.
	offset, ended int64
}

func newLineReader(file io.ReaderAt, from, to int64) *lineReader {
	in := bufio.NewReaderSize(io.NewSectionReader(file, from, to-from), int(min(to-from+1, readSize)))
	return &lineReader{in: in, offset: from, ended: from}
}

// next returns the next line, which is valid until the following call. A long line comes as its outline.
func (l *lineReader) next() (line []byte, long bool, err error) {
	line, err = l.start()
	if long = errors.Is(err, bufio.ErrBufferFull); long {
		var o outline
		for errors.Is(err, bufio.ErrBufferFull) {
			o.add(line, l.offset)
			l.offset += int64(len(line))
			line, err = l.in.ReadSlice('\n')
		}
		o.add(line, l.offset)
		l.offset += int64(len(line))
		line = o.json
	} else {
		l.offset += int64(len(line))
	}
	if err == nil {
		l.ended = l.offset
	} else if len(line) > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return line, long, err
}

// start reads a line, or with bufio.ErrBufferFull about the first maxLine bytes of it.
func (l *lineReader) start() ([]byte, error) {
	part, err := l.in.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return part, err
	}
	l.held = append(l.held[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) && len(l.held) < maxLine {
		part, err = l.in.ReadSlice('\n')
		l.held = append(l.held, part...)
	}
	return l.held, err
}

// outline is a line of JSON in which each long string has given way to a string that says where it lies
// in the file. If even that is too large, the outline ends after the last top-level field that fits.
type outline struct {
	json []byte
	full bool
	// depth counts open brackets, and lastField is the length of json at the last top-level comma.
	depth, lastField int
	// The content of the current string starts at start in the file and at from in json.
	inString, escaped bool
	start             int64
	from              int
}

// add takes the part of the line that lies at offset in the file.
func (o *outline) add(part []byte, offset int64) {
	for i, c := range part {
		switch {
		case o.full:
			return
		case !o.inString:
			o.addSyntax(c, offset+int64(i))
		case c == '"' && !o.escaped:
			o.endString(offset + int64(i))
		default:
			o.escaped = c == '\\' && !o.escaped
			if len(o.json)-o.from <= maxInline {
				o.json = append(o.json, c)
			}
		}
	}
}

func (o *outline) addSyntax(c byte, at int64) {
	if len(o.json) > maxLine {
		o.json, o.full = append(o.json[:o.lastField], '}'), true
		return
	}
	switch c {
	case '"':
		o.inString, o.start, o.from = true, at+1, len(o.json)+1
	case '{', '[':
		o.depth++
	case '}', ']':
		o.depth--
	case ',':
		if o.depth == 1 {
			o.lastField = len(o.json)
		}
	}
	o.json = append(o.json, c)
}

func (o *outline) endString(at int64) {
	// A string that only looks like a span becomes one too, so that none is mistaken.
	if content := o.json[o.from:]; len(content) > maxInline || strings.HasPrefix(string(content), `\u0000`) {
		o.json = fmt.Appendf(o.json[:o.from], `\u0000%d:%d`, o.start, at)
	}
	o.json, o.inString = append(o.json, '"'), false
}

// span is where the content of a JSON string lies in the file.
type span struct{ start, end int64 }

// parseSpan reads a decoded string of an outline.
func parseSpan(s string) (span, bool) {
	s, ok := strings.CutPrefix(s, "\x00")
	if !ok {
		return span{}, false
	}
	first, second, _ := strings.Cut(s, ":")
	start, errStart := strconv.ParseInt(first, 10, 64)
	end, errEnd := strconv.ParseInt(second, 10, 64)
	return span{start, end}, errStart == nil && errEnd == nil
}
