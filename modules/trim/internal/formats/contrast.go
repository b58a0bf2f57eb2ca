package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// longValue is the length from which a value is cut down to where it differs from its counterpart.
const longValue = 300

// contrast shortens two long lines that are alike but for their labels and a few places, such as "left: ..." and
// "right: ...". It keeps their starts and what surrounds each difference. Other lines come back as they are.
func contrast(a, b string) (string, string) {
	const around, anchor, reach = 70, 40, 2000
	if min(len(a), len(b)) < longValue {
		return a, b
	}
	var shortA, shortB strings.Builder
	for a != "" && b != "" {
		// Find the next stretch that both have.
		i, j := 0, -1
		for ; i+anchor <= min(len(a), reach); i += anchor {
			if j = nearestIndex(b[:min(len(b), reach)], a[i:i+anchor], i); j >= 0 {
				break
			}
		}
		if j < 0 {
			break
		}
		n := anchor
		for i+n < len(a) && j+n < len(b) && a[i+n] == b[j+n] {
			n++
		}
		same := a[i : i+n]
		if n > 3*around {
			same = strings.ToValidUTF8(same[:around]+" … "+same[n-around:], "")
		}
		shortA.WriteString(a[:i] + same)
		shortB.WriteString(b[:j] + same)
		a, b = a[i+n:], b[j+n:]
	}
	return shortA.String() + a, shortB.String() + b
}

// nearestIndex finds the part in text, at or just before the index if it can. Values repeat themselves, so the
// first occurrence may be the wrong one.
func nearestIndex(text, part string, index int) int {
	from := min(len(text), max(0, index-len(part)/2))
	if i := strings.Index(text[from:], part); i >= 0 {
		return from + i
	}
	return strings.LastIndex(text, part)
}

// contrastWithin does the same for a line that holds both values.
func contrastWithin(text string) string {
	if len(text) < 2*longValue {
		return text
	}
	for _, word := range [...]string{" but was", ", want", " want:", ", expected", ", got", " != ", " == ", " to equal ", " to be "} {
		if i := strings.Index(text[longValue:], word); i >= 0 {
			a, b := contrast(text[:longValue+i], text[longValue+i:])
			return a + b
		}
	}
	return text
}

// sides compares two blocks of lines that a test prints in full, under headings such as "got:" and "want:".
type sides struct {
	at                    int      // where the first block starts in the message
	first                 []string // less the lines that have been matched or passed over
	heading               string   // of the second block, once it has begun
	onlyFirst, onlySecond []string
}

const (
	shortSide   = 12 // lines; a shorter block is shown whole
	longestSide = 5000
)

// headsSide tells the heading of a block, alone or at the end of a message.
func headsSide(text string) bool {
	word, ok := strings.CutSuffix(text, ":")
	return ok && slices.Contains([]string{"got", "want", "wanted", "expected", "actual", "received"},
		strings.ToLower(word[strings.LastIndexByte(word, ' ')+1:]))
}

// compare takes a line of the message, and reports whether it belongs to a long second block, in which case the
// message has been rewritten to hold only the lines that differ.
func (d *detail) compare(line format.Line) bool {
	const reach = 50
	s, text := d.sides, d.dedent(line)
	switch {
	case s == nil:
		return false
	case s.heading != "":
		if i := slices.Index(s.first[:min(len(s.first), reach)], text); i >= 0 {
			s.onlyFirst, s.first = appendFirst(s.onlyFirst, s.first[:i]...), s.first[i+1:]
		} else {
			s.onlySecond = appendFirst(s.onlySecond, text)
		}
	case !headsSide(line.Text):
		if len(s.first) < longestSide {
			s.first = append(s.first, strings.Clone(text))
		}
		return false
	case len(s.first) <= shortSide:
		d.sides = nil
		return false
	default:
		s.heading = text
	}
	d.rest = nil
	d.body = slices.Concat(d.body[:min(s.at, len(d.body))], appendFirst(slices.Clip(s.onlyFirst), s.first...),
		[]string{s.heading}, s.onlySecond, []string{"(lines that both have are left out)"})
	return true
}

// appendFirst appends as many lines as a side has room for.
func appendFirst(side []string, more ...string) []string {
	return append(side, more[:min(len(more), shortSide+shortSide/2-len(side))]...)
}
