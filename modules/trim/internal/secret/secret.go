// Package secret hides credentials in text. It reads the text once and looks closer only at a few bytes:
// the signs that give a name its value, and the starts of long words.
package secret

import "strings"

// hidden stands in for a secret.
const hidden = "[masked]"

// span is a part of the text, from start up to end. The zero span means that nothing was found.
type span struct{ start, end int }

// Mask returns text with its secrets hidden. It never adds or removes a line.
func Mask(text string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		found, next := scan(text, i)
		if found.end > found.start && found.start >= copied {
			out.WriteString(text[copied:found.start])
			hide(&out, text[found.start:found.end])
			copied = found.end
		}
		i = max(next, found.end)
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func hide(out *strings.Builder, secret string) {
	for line := range strings.Lines(secret) {
		body := strings.TrimRight(line, "\r\n")
		if body != "" {
			out.WriteString(hidden)
		}
		out.WriteString(line[len(body):])
	}
}

// scan reads the next word after i, and returns the secret that it is or introduces, and where to go on.
func scan(text string, i int) (found span, next int) {
	for i < len(text) && !wordBytes.has(text[i]) {
		i += separatorLength(text[i:])
	}
	word := span{i, wordBytes.skip(text, i)}
	if word.end-word.start >= shortestToken {
		if found = token(text, word); found.end > 0 {
			return found, word.end
		}
	}
	if found = keyLine(text, word.start); found.end > 0 {
		return found, word.end
	}
	if word.end == len(text) {
		return span{}, word.end
	}
	switch name := text[word.start:word.end]; {
	case strings.HasPrefix(text[word.end:], "://"):
		found = inURL(text, word.end+len("://"))
	case name == "-----BEGIN":
		found = privateKey(text, word.end)
	default:
		found = named(text, word)
	}
	return found, word.end
}

// separatorLength is the length of what s starts with, which is not a word. The letters of an escaped line
// end or a colour code must not be taken for the start of the next word.
func separatorLength(s string) int {
	switch {
	case s[0] == '\\' && len(s) > 1 && (s[1] == 'n' || s[1] == 't'):
		return 2
	case s[0] == '\x1b' && len(s) > 1 && s[1] == '[':
		return min(len(s)-len(strings.TrimLeft(s[2:], "0123456789;"))+1, len(s))
	}
	return 1
}

// byteSet is a set of ASCII bytes. As two masks, it needs no work at start-up.
type byteSet struct{ low, high uint64 }

const (
	digitBits  = (1<<10 - 1) << '0'
	upperBits  = (1<<26 - 1) << ('A' - 64)
	lowerBits  = (1<<26 - 1) << ('a' - 64)
	letterBits = upperBits | lowerBits
)

var (
	digits      = byteSet{low: digitBits}
	uppers      = byteSet{high: upperBits}
	lowers      = byteSet{high: lowerBits}
	blanks      = byteSet{low: 1<<' ' | 1<<'\t'}
	wordBytes   = byteSet{digitBits | 1<<'-', letterBits | 1<<('_'-64)}
	dottedBytes = byteSet{digitBits | 1<<'-' | 1<<'.', letterBits | 1<<('_'-64)}
	base64Bytes = byteSet{digitBits | 1<<'+' | 1<<'/' | 1<<'=', letterBits}
)

func (s byteSet) has(c byte) bool {
	if c < 64 {
		return s.low>>c&1 != 0
	}
	return s.high>>(c-64)&1 != 0
}

// skip returns the end of the run of the set's bytes that starts at i.
func (s byteSet) skip(text string, i int) int {
	for i < len(text) && s.has(text[i]) {
		i++
	}
	return i
}

func (s byteSet) count(text string) int {
	n := 0
	for i := range len(text) {
		if s.has(text[i]) {
			n++
		}
	}
	return n
}

// until returns the index of the first of the stop bytes from i on, or the text's length.
func until(text string, i int, stops string) int {
	if n := strings.IndexAny(text[i:], stops); n >= 0 {
		return i + n
	}
	return len(text)
}
