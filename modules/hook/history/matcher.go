package history

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Matcher chooses the lines of a search.
type Matcher struct {
	pattern *regexp.Regexp
	// literal, if set, is ASCII in lower case that the pattern matches in either case. It is much the faster.
	literal string
}

// Text matches the lines that hold the given text, in either letter case.
func Text(text string) Matcher {
	text = strings.ToValidUTF8(text, "\uFFFD")
	m := Matcher{pattern: regexp.MustCompile("(?i)" + regexp.QuoteMeta(text))}
	if utf8.RuneCountInString(text) == len(text) {
		m.literal = strings.ToLower(text)
	}
	return m
}

// Pattern matches the lines that a regular expression matches.
func Pattern(expression string) (Matcher, error) {
	pattern, err := regexp.Compile(expression)
	return Matcher{pattern: pattern}, err
}

func (m Matcher) matches(line []byte) bool {
	if m.literal == "" {
		return m.pattern.Match(line)
	}
	return indexFold(line, m.literal) >= 0
}

// index returns where the first match starts, or -1.
func (m Matcher) index(line string) int {
	if m.literal != "" {
		return indexFold(line, m.literal)
	}
	if match := m.pattern.FindStringIndex(line); match != nil {
		return match[0]
	}
	return -1
}

// indexFold finds ASCII text, given in lower case, in either case.
func indexFold[T string | []byte](line T, text string) int {
	const caseBit = 'a' - 'A'
	first := text[0] | caseBit
next:
	for i := 0; i <= len(line)-len(text); i++ {
		if line[i]|caseBit != first {
			continue
		}
		for j := range len(text) {
			if c := line[i+j]; c != text[j] && (c < 'A' || c > 'Z' || c+caseBit != text[j]) {
				continue next
			}
		}
		return i
	}
	return -1
}
