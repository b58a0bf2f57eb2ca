package present

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/shell"
)

const (
	// mostCounted is the most matches that are counted past those that are shown.
	mostCounted = 10_000
	// mostContext is the most lines on each side of a match.
	mostContext = 1000
	// widest is the most of a line that is shown when it is asked for alone.
	widest = bodyRoom - 100
)

// excerpt shows a range of the log, or the matches in it.
func (v *view) excerpt() error {
	first, last := 1, math.MaxInt
	if v.Lines != "" {
		var err error
		if first, last, err = parseRange(v.Lines, v.log.Count()); err != nil {
			return err
		}
	}
	if v.Grep != "" {
		v.grep(first, last)
		return nil
	}
	if first == last {
		v.log.Width = widest
	}
	v.lines(first, last)
	return nil
}

// parseRange reads a range of lines, and limits it to a log of total lines.
func parseRange(text string, total int) (first, last int, err error) {
	from, to, isRange := strings.Cut(text, ":")
	if !isRange {
		to = from
	}
	bounds := [2]int{1, total}
	for i, bound := range []string{from, to} {
		if bound = strings.TrimSpace(bound); bound == "" {
			continue
		}
		if bounds[i], err = strconv.Atoi(bound); err != nil {
			return 0, 0, fmt.Errorf("--lines is %q; write a range such as 120:, -50: or 120:180", text)
		}
		if bounds[i] < 0 {
			bounds[i] += total + 1
		}
	}
	first, last = max(bounds[0], 1), min(bounds[1], total)
	if first > total {
		return 0, 0, fmt.Errorf("--lines is %q, but the log has %s", text, count(total, "line"))
	}
	if first > last {
		return 0, 0, fmt.Errorf("--lines is %q, which ends before it starts", text)
	}
	return first, last, nil
}

// add adds a line of the log if there is room. As in grep, the mark is ':', or '-' for context.
func (v *view) add(line history.Line, mark byte) bool {
	var ending string
	if line.Cut && v.log.Width == widest {
		ending = " [cut]"
	} else if line.Cut {
		ending = fmt.Sprintf(" [cut: --lines %d]", line.Number)
	}
	text := fmt.Sprintf("%d%c%s%s\n", line.Number, mark, line.Text, ending)
	if v.Len()+len(text) > bodyRoom {
		return false
	}
	v.WriteString(text)
	return true
}

func (v *view) lines(first, last int) {
	for line := range v.log.Lines(first) {
		if line.Number > last {
			return
		}
		if !v.add(line, ':') {
			v.say("%s: %s", count(last-line.Number+1, "more line"), v.command("--lines %d:%d", line.Number, last))
			return
		}
	}
}

func (v *view) matcher() history.Matcher {
	var flags string
	if v.IgnoreCase {
		flags = "(?i)"
	}
	// What is no expression, such as "total(", is text, as it would be for grep.
	for _, expression := range []string{v.Grep, regexp.QuoteMeta(v.Grep)} {
		if m, err := history.Pattern(flags + expression); err == nil {
			return m
		}
	}
	return history.Text(v.Grep)
}

func (v *view) grep(first, last int) {
	around := min(v.Context, mostContext)
	var previous, resume, left int // the last match shown, the first that is not, and how many are not
	for match := range v.log.Search(context.Background(), v.matcher(), first) {
		if match.Number > last || left == mostCounted {
			break
		}
		if left == 0 && v.addMatch(match, previous, around) {
			previous = match.Number
			continue
		}
		if left++; left == 1 {
			resume = match.Number
		}
	}
	switch {
	case left > 0:
		v.sayRest(left, resume, last)
	case previous > 0:
		v.context(previous+1, previous+around, bodyRoom)
	case strings.Contains(v.Grep, `\|`):
		v.say("No line matches. Alternatives are written a|b, as for grep -E.")
	default:
		v.say("No line matches.")
	}
}

// addMatch adds a match and the context since the previous one, and reports whether there was room.
func (v *view) addMatch(match history.Line, previous, around int) bool {
	// Context stops short of the end, so that the first match always fits.
	room := bodyRoom - 2*v.log.Width
	from := max(match.Number-around, 1)
	if previous > 0 && around > 0 {
		if v.Len() > room {
			return false
		}
		shown := min(previous+around, match.Number-1)
		v.context(previous+1, shown, room)
		if from = max(from, shown+1); from > shown+1 {
			v.say("--")
		}
	}
	v.context(from, match.Number-1, room)
	return v.add(match, ':')
}

func (v *view) context(first, last, room int) {
	if first > last {
		return
	}
	for line := range v.log.Lines(first) {
		if line.Number > last || v.Len()+len(line.Text) > room || !v.add(line, '-') {
			return
		}
	}
}

func (v *view) sayRest(left, resume, last int) {
	flags := "--grep " + shell.Quote(v.Grep)
	if v.IgnoreCase {
		flags += " -i"
	}
	if v.Context > 0 {
		flags += " -C " + strconv.Itoa(v.Context)
	}
	flags += fmt.Sprintf(" --lines %d:", resume)
	if last < v.log.Count() {
		flags += strconv.Itoa(last)
	}
	amount := count(left, "more matching line")
	if left == mostCounted {
		amount = "At least " + amount
	}
	v.say("%s: %s", amount, v.command("%s", flags))
}
