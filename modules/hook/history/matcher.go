package history

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Matcher chooses the lines of a search.
type Matcher struct {
	pattern *regexp.Regexp
	// needs holds texts of which every match has one. Looking for them is many times faster than the pattern.
	needs []literal
}

// literal is ASCII text. With fold it is in lower case, and stands for either case.
type literal struct {
	text []byte
	fold bool
}

// Text matches the lines that hold the given text, in either letter case.
func Text(text string) Matcher {
	m, _ := Pattern("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(cut(text, longestLine), "\uFFFD"))) // quoted text is always valid
	return m
}

// Pattern matches the lines that a regular expression matches.
func Pattern(expression string) (Matcher, error) {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return Matcher{}, err
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return Matcher{}, err
	}
	return Matcher{pattern: pattern, needs: needed(tree)}, nil
}

// needed returns literals of which every match of re has one, or nil if it finds none.
func needed(re *syntax.Regexp) (needs []literal) {
	switch re.Op {
	case syntax.OpLiteral:
		text, fold := string(re.Rune), re.Flags&syntax.FoldCase != 0
		if utf8.RuneCountInString(text) != len(text) {
			return nil
		}
		if fold {
			text = strings.ToLower(text)
		}
		return []literal{{[]byte(text), fold}}
	case syntax.OpCapture, syntax.OpPlus:
		return needed(re.Sub[0])
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if own := needed(part); shortest(own) > shortest(needs) {
				needs = own
			}
		}
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			own := needed(choice)
			if own == nil {
				return nil
			}
			needs = append(needs, own...)
		}
	}
	return needs
}

func shortest(literals []literal) int {
	if literals == nil {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}

func (m Matcher) matches(line []byte) bool {
	if m.needs != nil && !slices.ContainsFunc(m.needs, func(l literal) bool { return l.in(line) }) {
		return false
	}
	return m.pattern.Match(line)
}

// index returns where the first match starts, or -1.
func (m Matcher) index(line string) int {
	if match := m.pattern.FindStringIndex(line); match != nil {
		return match[0]
	}
	return -1
}

func (l literal) in(line []byte) bool {
	if !l.fold {
		return bytes.Contains(line, l.text)
	}
	const caseBit = 'a' - 'A'
	first, last := l.text[0]|caseBit, len(l.text)-1
	for i := 0; i+last < len(line); i++ {
		if line[i]|caseBit == first && line[i+last]|caseBit == l.text[last]|caseBit && bytes.EqualFold(line[i:i+last+1], l.text) {
			return true
		}
	}
	return false
}
