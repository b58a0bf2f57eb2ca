package fallback

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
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
	alarm     int
	weight    int
}

func (c candidate) indent() int { return len(c.raw) - len(c.text) }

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
			c.repeat, c.alarm, shapes[i] = true, candidates[at].alarm, shapes[at]
		} else {
			first[c.text], c.alarm, shapes[i] = i, alarm(c.text), lines.Shape(c.text)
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
	return candidates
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
	return choose(candidates, need, shown)
}

// choose takes the heaviest lines that fit.
func choose(candidates []candidate, need Need, shown func(int, string) bool) []Line {
	floor, room := need.limits()
	if need == Cause && slices.ContainsFunc(candidates, func(c candidate) bool { return c.weight > strongAlarm }) {
		floor *= 2 // with a clear suspect, less of the rest
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.weight < floor })
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.number, a.number))
	})
	var picked []Line
	taken := map[string]bool{}
	for _, c := range candidates {
		// Short lines, such as braces and values, mean something new in each place.
		if taken[c.text] && (len(c.text) > 40 || c.alike > commonShape) || shown(c.number, c.text) {
			continue
		}
		if room -= len(c.raw) + 1; room < 0 {
			break
		}
		taken[c.text] = true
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

// weighFailure weighs each line by its own words, by how near it is before a point of failure, and by the
// alarming lines that it belongs with.
func (p *Pool) weighFailure(candidates []candidate, need Need, marks []int) {
	end := failurePoint(candidates, marks)
	near := p.nearness(candidates, end, need, marks)
	suspects := slices.ContainsFunc(candidates[:end+1], func(c candidate) bool { return !c.acquitted && c.alarm >= plainAlarm })
	own := make([]int, len(candidates))
	for i, c := range candidates {
		weight := c.alarm
		if weight > 0 {
			weight += near[i] / 3
		}
		switch {
		case i > end: // clean-up
			weight /= 10
		case c.acquitted && (suspects || c.alike > commonShape):
			weight /= 12
		case c.acquitted:
			weight /= 4
		case c.alike > commonShape && need != Cause: // routine
			weight /= 2
		}
		own[i] = weight * 6 / (6 + c.rank)
	}
	for i := range candidates {
		c := &candidates[i]
		c.weight = max(c.weight, own[i])
		if need != Aside {
			c.weight = max(c.weight, near[i]*6/(6+c.rank))
		}
		if own[i] >= weakAlarm && c.alarm > weakAlarm {
			spread(candidates, i, own[i])
		}
	}
}

// failurePoint returns the index of the last line before the clean-up of a CI job, or else of the last line.
func failurePoint(candidates []candidate, marks []int) int {
	lastMark := slices.Max(append([]int{0}, marks...))
	end := len(candidates) - 1
	for i, c := range slices.Backward(candidates) {
		if c.number < lastMark || c.flagged || strings.HasPrefix(c.text, "Current runner version") { // a log may hold several jobs
			break
		}
		if format.HasPrefix(c.text, "Post job cleanup", "Running after_script", "Uploading artifacts for failed job") {
			end = i - 1
		}
	}
	return end
}

// nearness rates each line by how closely it comes before the end or before a mark.
func (p *Pool) nearness(candidates []candidate, end int, need Need, marks []int) []int {
	const nearest, halfway = 62, 12 // the rating halves over this many lines
	near := make([]int, len(candidates))
	lead := func(from, number int) {
		for i, steps := from, 0; i >= 0; i, steps = i-1, steps+1 {
			distance := number - candidates[i].number
			if need == Cause { // recognised lines in between explain nothing, so they count for less
				distance = steps + (distance-steps)/4
			}
			rating := nearest * halfway / (halfway + distance)
			if rating < 5 {
				break
			}
			if !candidates[i].acquitted {
				near[i] = max(near[i], rating)
			}
		}
	}
	if end >= 0 && (need == Cause || candidates[end].number > p.lastKnown) {
		lead(end, candidates[end].number)
	}
	for _, c := range candidates {
		if c.flagged && len(marks) < 1000 {
			marks = append(marks, c.number)
		}
	}
	for _, mark := range marks {
		at, _ := slices.BinarySearchFunc(candidates, mark, func(c candidate, number int) int { return cmp.Compare(c.number, number) })
		lead(at-1, mark)
	}
	return near
}

// spread gives some of an alarming line's weight to its neighbours: most to the block that it introduces.
func spread(candidates []candidate, at, weight int) {
	head := candidates[at]
	block, share := true, weight
	for i := at + 1; i < len(candidates) && share > 5; i++ {
		c, gap := &candidates[i], candidates[i].number-candidates[i-1].number
		if gap > 3 {
			break
		}
		block = block && (c.indent() > head.indent() || gap == 1 && strings.HasSuffix(head.text, ":") || isFrame(c.text))
		if block {
			share = share * 93 / 100
		} else {
			share = share * (80 - 8*gap) / 100
		}
		if c.acquitted == head.acquitted {
			c.weight = max(c.weight, share*12/(12+c.rank))
		}
	}
	share = weight
	for i := at - 1; i >= 0 && share > 5 && candidates[i+1].number-candidates[i].number <= 2; i-- {
		share = share * 62 / 100
		candidates[i].weight = max(candidates[i].weight, share*12/(12+candidates[i].rank))
	}
}

// isFrame recognises the lines that tools draw around a message or a piece of source.
func isFrame(text string) bool {
	_, rest, _ := format.CutNumber(text)
	return format.HasPrefix(strings.TrimLeft(rest, " "), "|", "│", "╭", "╰", "┌", "└", "-->", "^")
}

// EndsBadly reports whether one of the last lines of the log reads like an error message.
func (p *Pool) EndsBadly() bool {
	const within = 12
	latest := p.read(p.entries[max(0, len(p.entries)-within):])
	return slices.ContainsFunc(latest, func(c candidate) bool {
		return c.alarm >= plainAlarm && !c.acquitted && c.number+within/2 > p.lastKnown
	})
}
