package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// appendLast appends item and keeps the last few.
func appendLast[T any](list []T, most int, item T) []T {
	if len(list) >= most {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}

// plainLine makes a line of text that was cut out of another.
func plainLine(raw string) format.Line {
	return format.Line{Raw: raw, Text: strings.TrimLeft(raw, " \t")}
}

// between returns what stands between the first open and the next end, or "".
func between(text, open, end string) string {
	_, rest, _ := strings.Cut(text, open)
	if inside, _, ok := strings.Cut(rest, end); ok {
		return inside
	}
	return ""
}

// cutLast is strings.Cut around the last separator.
func cutLast(text, separator string) (before, after string, found bool) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):], true
	}
	return text, "", false
}

// numberAfter returns the number that follows label and any blanks, or 0.
func numberAfter(text, label string) int {
	_, rest, _ := strings.Cut(text, label)
	n, _, _ := format.CutNumber(strings.TrimLeft(rest, " "))
	return n
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// lastNames returns the last n parts of a dotted name.
func lastNames(name string, n int) string {
	start := len(name)
	for ; n > 0 && start >= 0; n-- {
		start = strings.LastIndexByte(name[:start], '.')
	}
	return name[start+1:]
}

// banner returns the title of a line such as "==== FAILURES ====".
func banner(text, mark string) (title string, ok bool) {
	title = strings.Trim(text, mark)
	ok = strings.HasPrefix(text, mark) && strings.HasSuffix(text, mark) && len(title) > 2 && title[0] == ' ' && title[len(title)-1] == ' '
	return strings.TrimSpace(title), ok
}

// cutParenPlace reads "file(line,column): rest", as Microsoft's compilers print it.
func cutParenPlace(text string) (place format.Place, rest string, ok bool) {
	location, rest, ok := strings.Cut(text, "): ")
	file, numbers, found := cutLast(location, "(")
	line, numbers, numbered := format.CutNumber(numbers)
	if !ok || !found || !numbered {
		return format.Place{}, text, false
	}
	column, _, _ := format.CutNumber(strings.TrimPrefix(numbers, ","))
	return format.Place{File: file, Line: line, Column: column}, rest, true
}

// addAt records a diagnostic.
func addAt(log format.Log, kind format.Kind, place format.Place, message string) *format.Problem {
	return log.Add(format.Problem{Kind: kind, Message: message, File: place.File, Line: place.Line, Column: place.Column})
}

// claimHeading makes the line before a problem part of it.
func claimHeading(log format.Log, p *format.Problem) {
	p.First = max(1, p.First-1)
	log.Claim(1)
}

// addSymptom records a line that says that something failed, but not why.
func addSymptom(log format.Log, text string) *format.Problem {
	return log.Add(format.Problem{Message: text, Symptom: true})
}

func kindOf(isWarning bool) format.Kind {
	if isWarning {
		return format.Warning
	}
	return format.Error
}

// anyOf makes a regular expression that matches each of the names literally.
func anyOf(names []string) string {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = regexp.QuoteMeta(name)
	}
	return strings.Join(patterns, "|")
}

// eachAfter makes a Spec.Rerun that gives each test as a shell word, after flag.
func eachAfter(flag string) func([]string) string {
	return func(tests []string) string {
		parts := make([]string, len(tests))
		for i, test := range tests {
			parts[i] = flag + lines.ShellWord(test)
		}
		return strings.Join(parts, " ")
	}
}

// squeeze takes the padding out of a table's row.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
