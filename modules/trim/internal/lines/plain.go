package lines

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	escape = 0x1b
	bell   = 0x07
)

// AppendPlain appends what a terminal would leave on the line: no escape sequences or NULs, and of text
// that carriage returns overwrite, the last.
func AppendPlain(dst, line []byte) []byte {
	start, overwrite := len(dst), false
	for len(line) > 0 {
		n := 0
		for n < len(line) && (line[n] > escape || !isControl(line[n])) {
			n++
		}
		if n > 0 {
			if overwrite && len(bytes.TrimSpace(line[:n])) > 0 {
				dst, overwrite = dst[:start], false
			}
			dst = append(dst, line[:n]...)
			line = line[n:]
			continue
		}
		n = 1
		switch line[0] {
		case '\r':
			overwrite = true
		case '\b':
			_, size := utf8.DecodeLastRune(dst[start:])
			dst = dst[:len(dst)-size]
		case escape:
			n = sequenceLength(line)
			// Moving to the first column is a carriage return by another name.
			overwrite = overwrite || string(line[1:n]) == "[G" || string(line[1:n]) == "[1G"
		}
		line = line[n:]
	}
	return dst
}

func isControl(c byte) bool { return c == escape || c == '\r' || c == '\b' || c == 0 }

// sequenceLength measures the escape sequence at the start of p.
func sequenceLength(p []byte) int {
	if len(p) < 2 {
		return len(p)
	}
	n := 2
	switch p[1] {
	case '[': // parameters, then a final letter
		for n < len(p) && p[n] >= ' ' && p[n] < '@' {
			n++
		}
		return min(n+1, len(p))
	case ']': // a title or link, ended by a bell or by ESC \
		for n < len(p) && p[n] != bell && p[n] != escape {
			n++
		}
		if n < len(p) && p[n] == bell {
			n++
		}
	case '(', ')': // a character set
		n = min(3, len(p))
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
	const ellipsis = " … "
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
