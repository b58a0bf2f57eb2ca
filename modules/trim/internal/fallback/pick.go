package fallback

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// Need says how much is wanted of the unrecognised lines.
type Need int

// The needs.
const (
	Closing  Need = iota // the build passed: its last words
	Asked                // the command asked for output
	Aside                // the failure is explained: only what looks like another cause
	Doubtful             // errors were recognised, but none with a place or a test
	Cause                // nothing explains the failure
	ofStep               // nothing explains this step of a CI job, though another is explained
)

// limits returns the least weight that is worth reading, and the most bytes.
func (n Need) limits() (floor, room int) {
	switch n {
	case Closing:
		return 1, 250
	case Aside:
		return 55, 1200
	case Doubtful:
		return 40, 2200
	case ofStep:
		return 16, 1500
	default:
		return 8, 7500
	}
}

// candidate is a line of the pool under close reading.
type candidate struct {
	number    int
	raw, text string // with and without indentation
	acquitted bool
	flagged   bool
	repeat    bool // the same text came earlier
	alike     int  // lines of its shape in the pool
	rank      int  // among those, from the nearer end
	run       int  // lines like it that come straight before it
	row       int  // in a long list of calm lines, its place from the nearer end
	head      int  // of a stack frame, the number of the line that the stack is under
	margin    int  // of a mild line, the indentation of the warning that it belongs to
	kind      kind
	alarm     int
	weight    int
}

func (c candidate) indent() int { return len(c.raw) - len(c.text) }

// follow settles what depends on the line before.
func (c *candidate) follow(before *candidate, sameShape bool) {
	c.margin = c.indent()
	if c.number-before.number > 2 {
		return
	}
	if before.kind == mild && c.alarm < plainAlarm && (c.kind == quoted || c.kind == prose && c.indent() > before.margin) {
		c.kind, c.alarm, c.margin = mild, c.alarm/3, before.margin
	}
	if c.kind == stack {
		c.head = cmp.Or(before.head, before.number)
	}
	if sameShape || c.kind == stack && before.kind == stack {
		c.run = before.run + 1
	}
}

func (p *Pool) read(entries []entry) []candidate {
	if len(entries) == 0 {
		return nil
	}
	base := entries[0].start
	text := string(p.text[base:entries[len(entries)-1].end])
	candidates := make([]candidate, len(entries))
	shapes := make([]uint64, len(entries))
	alike, first := map[uint64]int{}, make(map[string]int, len(entries))
	for i, e := range entries {
		c := candidate{number: e.number, raw: text[e.start-base : e.end-base], acquitted: e.acquitted, flagged: e.flagged}
		c.text = strings.TrimLeft(c.raw, " \t")
		if at, repeat := first[c.text]; repeat {
			c.repeat, c.alarm, c.kind, shapes[i] = true, candidates[at].alarm, candidates[at].kind, shapes[at]
		} else {
			first[c.text], shapes[i] = i, lines.Shape(c.text)
			c.alarm, c.kind = rate(c.text)
		}
		if i > 0 {
			c.follow(&candidates[i-1], shapes[i] == shapes[i-1])
		}
		if e.flagged {
			c.alarm = max(c.alarm, strongAlarm)
		}
		c.rank = alike[shapes[i]]
		alike[shapes[i]]++
		candidates[i] = c
	}
	for i := range candidates {
		c := &candidates[i]
		c.alike = alike[shapes[i]]
		c.rank = min(c.rank, c.alike-1-c.rank)
	}
	numberRows(candidates)
	return candidates
}

// numberRows finds the long lists of calm lines that start alike, such as progress through files.
func numberRows(candidates []candidate) {
	const shortest = 16
	var end int
	for start := 0; start < len(candidates); start = max(end, start+1) {
		words := opening(candidates[start].text)
		for end = start; end < len(candidates); end++ {
			if c := &candidates[end]; c.kind != prose || c.alarm > weakAlarm || c.routine() || opening(c.text) != words {
				break
			}
		}
		for i := start; i < end && end-start >= shortest; i++ {
			candidates[i].row = min(i-start, end-1-i)
		}
	}
}

// Pick returns the lines worth reading, in the log's order. marks are the lines where something is
// known to have failed, and shown reports whether a line is in the digest already.
func (p *Pool) Pick(need Need, marks []int, shown func(number int, text string) bool) []Line {
	entries := p.entries
	if need == Closing {
		entries = entries[max(0, len(entries)-5):]
	}
	candidates := p.read(entries)
	switch need {
	case Closing:
		p.weighClosing(candidates)
	case Asked:
		weighAsked(candidates)
	default:
		p.weighFailure(candidates, need, marks)
	}
	picked := choose(candidates, need, shown)
	if need == Aside || need == Doubtful {
		picked = append(p.pickSteps(shown), picked...)
		slices.SortStableFunc(picked, func(a, b Line) int { return cmp.Compare(a.Number, b.Number) })
	}
	return slices.CompactFunc(picked, func(a, b Line) bool { return a.Number == b.Number })
}

// choose takes the heaviest lines that fit.
func choose(candidates []candidate, need Need, shown func(int, string) bool) []Line {
	floor, room := need.limits()
	if need == Cause && slices.ContainsFunc(candidates, func(c candidate) bool { return c.weight > strongAlarm }) {
		floor *= 2 // with a clear suspect, less of the rest
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.weight < floor || isRule(c.text) })
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.head, b.head), cmp.Compare(b.number, a.number))
	})
	var picked []Line
	taken, numbers := map[string]bool{}, map[int]bool{0: true}
	for _, c := range candidates {
		// Short lines, such as braces and values, mean something new in each place.
		if taken[c.text] && (len(c.text) > 40 || c.alike > commonShape) || shown(c.number, c.text) || !numbers[c.head] && need != Asked {
			continue
		}
		if room -= len(c.raw) + 1; room < 0 {
			break
		}
		taken[c.text], numbers[c.number] = true, true
		picked = append(picked, Line{Number: c.number, Text: c.raw, Weight: min(c.weight, MaxWeight-1), Cause: c.alarm >= plainAlarm})
	}
	slices.SortFunc(picked, func(a, b Line) int { return cmp.Compare(a.Number, b.Number) })
	return picked
}

// weighClosing favours the lines after the last one that a format knew.
func (p *Pool) weighClosing(candidates []candidate) {
	for i := range candidates {
		if c := &candidates[i]; c.number > p.lastKnown && !c.acquitted {
			c.weight = i + 1
		}
	}
}

// weighAsked favours lines that are rare, and those near either end.
func weighAsked(candidates []candidate) {
	for i := range candidates {
		c := &candidates[i]
		c.weight = 10 + 40/(1+c.rank) + 20*20/(20+min(i, len(candidates)-1-i))
	}
}

// EndsBadly reports whether one of the last lines of the log reads like an error message.
func (p *Pool) EndsBadly() bool {
	const within = 12
	latest := p.read(p.entries[max(0, len(p.entries)-within):])
	return slices.ContainsFunc(latest, func(c candidate) bool {
		return c.alarm >= plainAlarm && !c.acquitted && c.number+within/2 > p.lastKnown
	})
}
