package transcript

import (
	"encoding/json"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// pieceSize is about how much of a long text is in memory at a time.
	pieceSize = 256 << 10
	// maxSecret is the size of the longest secret that is masked where two pieces meet: a private key.
	maxSecret = 8 << 10
)

// Text is text of any length. What is too long to hold stays in the file until it is read.
type Text struct {
	parts []part
	// label is the name of the argument that holds the text, which can be all that marks it as a secret.
	label string
}

// part is a string, or a span of a Reader's file.
type part struct {
	s      string
	reader *Reader
	span   span
}

// Empty reports whether there is no text.
func (t Text) Empty() bool { return len(t.parts) == 0 }

// Pieces yields the text in order, masked, with "\n" for every line end and no control codes.
func (t Text) Pieces() iter.Seq[string] {
	return func(yield func(string) bool) {
		var held string
		for _, p := range t.parts {
			for s := range p.decoded() {
				if held += s; len(held) < pieceSize {
					continue
				}
				cut := safeCut(held)
				if !yield(clean(held[:cut])) {
					return
				}
				held = held[cut:]
			}
		}
		yield(t.cleanWithLabel(held))
	}
}

// Line returns the start of the text as one line of at most n characters.
func (t Text) Line(n int) string {
	var line []rune
	for piece := range t.Pieces() {
		for word := range strings.FieldsSeq(piece) {
			if len(line) > 0 {
				line = append(line, ' ')
			}
			if line = append(line, []rune(word)...); len(line) > n {
				return string(line[:n-1]) + "…"
			}
		}
	}
	return string(line)
}

func (t Text) cleanWithLabel(s string) string {
	if t.label == "" {
		return clean(s)
	}
	prefix := `"` + t.label + `": "`
	if whole := prefix + s + `"`; len(s) < maxSecret && clean(s) == s {
		if masked, ok := strings.CutPrefix(clean(whole), prefix); ok {
			return strings.TrimSuffix(masked, `"`)
		}
	}
	return clean(s)
}

// clean drops control codes first, since a colour code can stand between a name and its secret.
func clean(s string) string {
	if strings.Contains(s, "\r") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	if strings.ContainsAny(s, "\x1b\x00") {
		lines := strings.Split(s, "\n")
		for i, line := range lines {
			lines[i] = trim.Plain([]byte(line))
		}
		s = strings.Join(lines, "\n")
	}
	return trim.Mask(s)
}

// safeCut finds a place near the end of s where cleaning the two sides apart changes nothing.
func safeCut(s string) int {
	cut := len(s) - maxSecret
	for range 16 {
		if i := strings.LastIndexByte(s[cut-maxSecret/2:cut], '\n'); i >= 0 {
			cut += i + 1 - maxSecret/2
		}
		for !utf8.RuneStart(s[cut]) {
			cut--
		}
		left, right := s[cut-maxSecret:cut], s[cut:cut+maxSecret]
		if clean(left)+clean(right) == clean(left+right) {
			return cut
		}
		cut -= maxSecret / 8
	}
	return cut + maxSecret/8
}

// decoded yields the part's text, a piece at a time.
func (p part) decoded() iter.Seq[string] {
	return func(yield func(string) bool) {
		if p.reader == nil {
			yield(p.s)
			return
		}
		buffer := make([]byte, min(p.span.end-p.span.start, pieceSize)+2)
		buffer[0] = '"'
		for at := p.span.start; at < p.span.end; {
			raw := buffer[1 : 1+min(p.span.end-at, pieceSize)]
			if _, err := p.reader.file.ReadAt(raw, at); err != nil {
				p.reader.fail(err)
				return
			}
			if at+int64(len(raw)) < p.span.end {
				raw = raw[:wholeCharacters(raw)]
			}
			at += int64(len(raw))
			var s string
			if json.Unmarshal(append(buffer[:1+len(raw)], '"'), &s) != nil {
				s = strings.ToValidUTF8(string(raw), "\uFFFD") // a bad escape: the text as it was written
			}
			if !yield(s) {
				return
			}
		}
	}
}

// wholeCharacters returns a length close to that of raw, the start of a JSON string's content, at which no
// escape, surrogate pair or UTF-8 sequence is split.
func wholeCharacters(raw []byte) int {
	const pair = len(`\ud83d\ude00`)
	i := 0
	for i < len(raw)-pair {
		switch {
		case raw[i] >= utf8.RuneSelf:
			_, size := utf8.DecodeRune(raw[i:])
			i += size
		case raw[i] != '\\':
			i++
		case raw[i+1] != 'u':
			i += 2
		case raw[i+2]|0x20 == 'd' && strings.IndexByte("89abAB", raw[i+3]) >= 0 && string(raw[i+6:i+8]) == `\u`:
			i += pair
		default:
			i += pair / 2
		}
	}
	return i
}
