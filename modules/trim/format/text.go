package format

import (
	"strings"
	"time"
)

// Place is a position in a source file. Line and Column are zero where they are unknown.
type Place struct {
	File         string
	Line, Column int
}

// At sets the problem's position.
func (p *Problem) At(place Place) {
	p.File, p.Line, p.Column = place.File, place.Line, place.Column
}

// CutPlace reads "file:line" or "file:line:column" at the start of text. rest is what follows, without
// the colon and blanks before it. The file's name may hold spaces, but not ": ".
func CutPlace(text string) (place Place, rest string, ok bool) {
	for i := 1; i < len(text)-1; i++ {
		if text[i] != ':' {
			continue
		}
		if text[i+1] == ' ' {
			break
		}
		line, after, found := CutNumber(text[i+1:])
		if !found || after != "" && !strings.Contains(": ),", after[:1]) {
			continue
		}
		place = Place{File: text[:i], Line: line}
		if column, end, found := CutNumber(strings.TrimPrefix(after, ":")); found {
			place.Column, after = column, end
		}
		return place, strings.TrimLeft(strings.TrimPrefix(after, ":"), " "), true
	}
	return Place{}, text, false
}

// CutNumber reads up to nine decimal digits at the start of text.
func CutNumber(text string) (n int, rest string, ok bool) {
	i := 0
	for ; i < len(text) && i < 9 && isDigit(text[i]); i++ {
		n = n*10 + int(text[i]-'0')
	}
	return n, text[i:], i > 0
}

// NumberBefore returns the number that stands before label in text, or 0: for " failed" in
// "3 passed, 2 failed" it is 2.
func NumberBefore(text, label string) int {
	for {
		before, after, found := strings.Cut(text, label)
		if !found {
			return 0
		}
		start := len(before)
		for start > 0 && isDigit(before[start-1]) {
			start--
		}
		if n, _, ok := CutNumber(before[start:]); ok {
			return n
		}
		text = after
	}
}

// Seconds reads a decimal number of seconds, such as "0.25", at the start of text. It returns 0 if there is none.
func Seconds(text string) time.Duration {
	whole, rest, _ := CutNumber(text)
	took := time.Duration(whole) * time.Second
	if rest == "" || rest[0] != '.' && rest[0] != ',' {
		return took
	}
	for i, unit := 1, time.Second/10; i < len(rest) && isDigit(rest[i]); i, unit = i+1, unit/10 {
		took += time.Duration(rest[i]-'0') * unit
	}
	return took
}

// HasPrefix reports whether text starts with one of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		// Most differ in their first byte, which takes no call to find out.
		if n := len(prefix); n == 0 || n <= len(text) && text[0] == prefix[0] && text[:n] == prefix {
			return true
		}
	}
	return false
}

// Contains reports whether text holds one of the parts.
func Contains(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
