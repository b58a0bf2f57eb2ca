package history

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"os"
	"sort"

	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// defaultWidth is the most bytes of a line that a Log returns, unless its Width is changed.
	defaultWidth = 2000
	// longestLine is the most bytes of a line that are looked at.
	longestLine = megabyte
)

// Log reads a build's log as it was when it was opened, as plain text with its secrets masked. Any line is
// reached by reading at most a megabyte before it. A Log is not safe for concurrent use.
type Log struct {
	// Width is the most bytes of a line that are returned.
	Width int

	file *os.File
	size int64
	// newlines[i] counts the newlines in the first i+1 blocks.
	newlines []int
	err      error
}

// Line is one line of a log.
type Line struct {
	// Number counts from 1, as trim.Span does.
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Cut says that Text is only a part of the line.
	Cut bool `json:"cut,omitempty"`
}

// OpenLog opens a build's log.
func (s *Store) OpenLog(id string) (*Log, error) {
	all := s.folders()
	defer all.close()
	r, err := all.find(id)
	if err != nil {
		return nil, err
	}
	file, err := r.folder.open(id+logExt, os.O_RDONLY)
	if errors.Is(err, os.ErrNotExist) {
		return nil, notFound(id)
	}
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	l := &Log{Width: defaultWidth, file: file, size: info.Size()}
	if r.folder.spool {
		l.size = min(l.size, s.maxLog())
	}
	// What the line index lacks is counted when it is needed.
	entries, _ := r.folder.read(id+linesExt, maxRecord)
	for last := 0; len(entries) >= lineEntrySize && len(l.newlines) < l.blocks(); entries = entries[lineEntrySize:] {
		n := int(binary.LittleEndian.Uint64(entries))
		if n < last || n > last+lineBlock {
			break
		}
		l.newlines, last = append(l.newlines, n), n
	}
	return l, nil
}

// Close closes the log's file.
func (l *Log) Close() error { return l.file.Close() }

// Size returns the log's size in bytes.
func (l *Log) Size() int64 { return l.size }

// Err returns the first error that ended a read early.
func (l *Log) Err() error { return l.err }

func (l *Log) fail(err error) {
	if l.err == nil && !errors.Is(err, io.EOF) {
		l.err = err
	}
}

func (l *Log) blocks() int { return int(l.size / lineBlock) }

// newlinesBefore returns the number of newlines before a block.
func (l *Log) newlinesBefore(block int) int {
	for len(l.newlines) < block {
		known := len(l.newlines)
		l.newlines = append(l.newlines, l.newlinesBefore(known)+l.newlinesIn(known))
	}
	if block == 0 {
		return 0
	}
	return l.newlines[block-1]
}

func (l *Log) newlinesIn(block int) (count int) {
	start := int64(block) * lineBlock
	section := io.NewSectionReader(l.file, start, min(lineBlock, l.size-start))
	buf := make([]byte, 64<<10)
	for {
		n, err := section.Read(buf)
		count += bytes.Count(buf[:n], []byte{'\n'})
		if err != nil {
			l.fail(err)
			return count
		}
	}
}

// Count returns the number of lines, an unfinished last one included.
func (l *Log) Count() int {
	count := l.newlinesBefore(l.blocks()) + l.newlinesIn(l.blocks())
	var last [1]byte
	if _, err := l.file.ReadAt(last[:], l.size-1); err == nil && last[0] != '\n' {
		count++
	}
	return count
}

// raw yields the lines from first on, unchanged but for their newline, and cut at longestLine.
func (l *Log) raw(ctx context.Context, first int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		// The block that holds the newline before the first line.
		block := sort.Search(l.blocks(), func(i int) bool { return l.newlinesBefore(i+1) >= first-1 })
		start := int64(block) * lineBlock
		reader := bufio.NewReaderSize(io.NewSectionReader(l.file, start, l.size-start), longestLine)
		for number := l.newlinesBefore(block) + 1; number%1024 != 0 || ctx.Err() == nil; number++ {
			line, err := reader.ReadSlice('\n')
			if number >= first && len(line) > 0 && !yield(number, bytes.TrimSuffix(line, []byte{'\n'})) {
				return
			}
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = reader.ReadSlice('\n')
			}
			if err != nil {
				l.fail(err)
				return
			}
		}
	}
}

func clean(raw []byte) string { return trim.Mask(trim.Plain(raw)) }

// line returns as much of text as fits, with the given position in view.
func (l *Log) line(number int, text string, position int) Line {
	if len(text) <= l.Width {
		return Line{Number: number, Text: text}
	}
	if position > l.Width*3/4 {
		text = "…" + text[len(cut(text, position-l.Width/4)):]
	}
	return Line{Number: number, Text: cut(text, l.Width), Cut: true}
}

// Lines yields the lines from number first on.
func (l *Log) Lines(first int) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for number, raw := range l.raw(context.Background(), first) {
			if !yield(l.line(number, clean(raw), 0)) {
				return
			}
		}
	}
}

// Search yields the lines that match, from number first on, until ctx ends. What is matched is the masked
// text, so a search cannot be used to guess a secret.
func (l *Log) Search(ctx context.Context, m Matcher, first int) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for number, raw := range l.raw(ctx, first) {
			if !decorated(raw) && !m.matches(raw) {
				continue
			}
			text := clean(raw)
			if position := m.index(text); position >= 0 && !yield(l.line(number, text, position)) {
				return
			}
		}
	}
}

// decorated reports whether a line may read differently as plain text.
func decorated(raw []byte) bool {
	for _, c := range []byte("\x1b\r\b\x00") {
		if bytes.IndexByte(raw, c) >= 0 {
			return true
		}
	}
	return false
}

// WriteTo writes the whole log, with no line cut.
func (l *Log) WriteTo(w io.Writer) (written int64, err error) {
	lines := bufio.NewScanner(io.NewSectionReader(l.file, 0, l.size))
	lines.Buffer(nil, longestLine)
	lines.Split(splitPieces)
	out := bufio.NewWriterSize(w, 64<<10)
	for lines.Scan() {
		piece, whole := bytes.CutSuffix(lines.Bytes(), []byte{'\n'})
		text := clean(piece)
		if whole {
			text += "\n"
		}
		n, err := out.WriteString(text)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	return written, errors.Join(lines.Err(), out.Flush())
}

// splitPieces splits at newlines, and a line that is too long before a space, so as not to halve a secret.
func splitPieces(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	end := bytes.IndexByte(data, '\n') + 1
	if end == 0 && len(data) >= longestLine {
		if end = bytes.LastIndexByte(data, ' '); end <= 0 {
			end = len(data)
		}
	}
	if end == 0 && atEOF {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}
