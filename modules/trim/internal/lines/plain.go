package lines

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	escape = 0x1b
	bell   = 0x07

	ellipsis = " … "

	jenkinsNote = "\x1b[8mha:" // starts concealed data, which lasts until the next escape
)

// AppendPlain appends what a terminal would leave on each line of text: no escape sequences or NULs, and of
// what carriage returns overwrite, the last.
func AppendPlain(dst, text []byte) []byte {
	start, overwrite := len(dst), false // start is that of the line
	for len(text) > 0 {
		if n := printableLength(text); n > 0 {
			if overwrite && len(bytes.TrimSpace(text[:n])) > 0 {
				dst, overwrite = dst[:start], false
			}
			dst = append(dst, text[:n]...)
			if text = text[n:]; len(text) == 0 {
				break
			}
		}
		n := 1
		switch text[0] {
		case 0:
		case '\n':
			dst = append(dst, '\n')
			start, overwrite = len(dst), false
		case '\r':
			overwrite = true
		case '\b':
			_, size := utf8.DecodeLastRune(dst[start:])
			dst = dst[:len(dst)-size]
		case escape:
			n = sequenceLength(text)
			// Moving to the first column is a carriage return by another name.
			overwrite = overwrite || text[n-1] == 'G' && (string(text[1:n]) == "[G" || string(text[1:n]) == "[1G")
		}
		text = text[n:]
	}
	return dst
}

// printableLength measures the text before the first byte that AppendPlain acts on.
func printableLength(text []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	const controls = 1<<0 | 1<<'\b' | 1<<'\n' | 1<<'\r' | 1<<escape
	for n := 0; ; n++ {
		for ; n+8 <= len(text); n += 8 { // to the next byte under a space, eight at a time
			word := binary.LittleEndian.Uint64(text[n:])
			if low := (word - ' '*ones) &^ word & highs; low != 0 {
				n += bits.TrailingZeros64(low) / 8
				break
			}
		}
		if n == len(text) || uint32(controls)>>text[n]&1 != 0 {
			return n
		}
	}
}

// sequenceLength measures the escape sequence at the start of p. One that is cut short ends with its line.
func sequenceLength(p []byte) int {
	if len(p) < 2 || p[1] < ' ' {
		return 1
	}
	n := 2
	switch p[1] {
	case '[': // parameters, then a final letter
		if len(p) > len(jenkinsNote) && string(p[:len(jenkinsNote)]) == jenkinsNote {
			if end := bytes.IndexAny(p[1:], "\x1b\n"); end >= 0 {
				return 1 + end
			}
			return len(p)
		}
		for n < len(p) && p[n] >= ' ' && p[n] < '@' {
			n++
		}
	case ']': // a title or link, ended by a bell or by ESC \
		for n < len(p) && p[n] != bell && p[n] != escape && p[n] != '\n' {
			n++
		}
		if n < len(p) && p[n] == bell {
			n++
		}
		return n
	case '(', ')': // a character set
	default:
		return n
	}
	if n < len(p) && p[n] >= ' ' {
		n++
	}
	return n
}

// Printable removes invalid UTF-8 and every control character but the tab.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) || r == '\ufeff' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, ""))
}

// Clip shortens text to at most limit bytes by replacing its middle with an ellipsis. The end is kept
// because messages often close with their reason.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if limit <= len(ellipsis) {
		return ""
	}
	room := limit - len(ellipsis)
	head, tail := room-room/3, len(text)-room/3
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + ellipsis + text[tail:]
}
