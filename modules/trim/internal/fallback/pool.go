// Package fallback keeps the lines that no format recognised, and picks those that most likely tell why a
// build failed.
//
// It works in two steps. While the log streams, a [Pool] holds a bounded sample, chosen by cheap signs: the
// latest lines, and those near an alarming word or a known failure. At the end, [Pool.Pick] reads that
// sample closely.
package fallback

import (
	"cmp"
	"slices"

	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

const (
	poolSize   = 6144
	poolLatest = 1024 // kept whatever their heat
	poolHot    = 1024 // kept of the older lines
	maxText    = 600

	// Lines this near to a hot one are kept with it.
	heatBefore  = 3
	heatAfter   = 12
	failureLead = 80

	maxHeat     = 7
	commonShape = 8 // a shape seen more often heats nothing
)

// Pool holds a bounded sample of the unrecognised lines. The zero value is empty.
type Pool struct {
	entries []entry
	text    []byte
	shapes  *[1 << 12]shapeCount
	glow    uint8 // heat that the next lines get from an earlier one
	glowFor int

	acquitted [2]int // the lines that were last acquitted: after the first, up to the second
	lastKnown int    // the last line that a format recognised

	step        step // the current one
	unexplained []step
}

type entry struct {
	number     int
	start, end int32 // in Pool.text
	heat       uint8
	acquitted  bool // printed by a test that passed
	flagged    bool // marked as an error by a CI system
}

type shapeCount struct {
	shape uint32
	count uint32
}

// Line is a picked line.
type Line struct {
	Number int
	Text   string
	// Weight is from 1 to MaxWeight.
	Weight int
	// Cause says that the line itself reads like an error, and is not only near one.
	Cause bool
}

// MaxWeight is the weight of a line that must be shown.
const MaxWeight = 100

// Add takes an unrecognised line, with the heat of the hottest of the Alarms in it. flagged says that a CI
// system marked it as an error.
func (p *Pool) Add(number int, raw string, heat int, flagged bool) {
	if len(p.entries) == poolSize {
		p.thin()
	}
	start := len(p.text)
	if len(raw) > maxText {
		p.text = append(p.text, lines.Clip(raw, maxText)...)
	} else {
		p.text = append(p.text, raw...)
	}
	e := entry{number: number, start: int32(start), end: int32(len(p.text)), flagged: flagged}
	if flagged {
		heat, p.step.flagged = 3, true
		p.Mark()
	}
	if p.glowFor > 0 {
		p.glowFor--
		e.heat = p.glow
	}
	if heat > 0 && p.novel(raw) && !namesTest(raw) {
		near := uint8(2*heat - 1)
		p.warm(heatBefore, near)
		p.glow, p.glowFor = max(near, e.heat), heatAfter
		e.heat = max(e.heat, near+1)
	}
	p.entries = append(p.entries, e)
}

// Known notes a line that a format recognised.
func (p *Pool) Known(number int) { p.lastKnown = number }

// Retract removes the lines from this number on, which a format recognised after all.
func (p *Pool) Retract(from int) {
	for n := len(p.entries); n > 0 && p.entries[n-1].number >= from; n-- {
		p.entries, p.text = p.entries[:n-1], p.text[:p.entries[n-1].start]
	}
}

// Mark notes that something has just failed, so that the latest lines may hold the cause.
func (p *Pool) Mark() {
	for i := len(p.entries) - 1; i >= max(0, len(p.entries)-failureLead) && p.entries[i].heat < maxHeat; i-- {
		p.entries[i].heat = maxHeat
	}
}

// Acquit notes that the lines after this one were printed by something that succeeded. It stops at a line that
// a CI system flagged.
func (p *Pool) Acquit(since int) {
	from := since
	if since >= p.acquitted[0] { // do no line twice
		from = max(since, p.acquitted[1])
	}
	for i := len(p.entries) - 1; i >= 0 && p.entries[i].number > from; i-- {
		e := &p.entries[i]
		if e.flagged {
			break
		}
		e.acquitted, e.heat = true, min(e.heat, 1)
	}
	if n := len(p.entries); n > 0 {
		p.acquitted = [2]int{since, p.entries[n-1].number}
	}
	p.glowFor = 0
}

// Between returns the most telling of the lines between two line numbers, in their order: errors, then the latest.
func (p *Pool) Between(since, until, most int) []string {
	const reach, mostOwnFrames = 200, 4
	end := p.indexOf(until)
	from := end
	for from > 0 && end-from < reach && p.entries[from-1].number > since {
		from--
	}
	candidates := p.read(p.entries[from:end])
	ownFrames := 0
	for i := range candidates {
		c := &candidates[i]
		c.weight = c.alarm + 20/(len(candidates)-i)
		if i > 0 && candidates[i-1].alarm >= weakAlarm {
			c.weight = max(c.weight, candidates[i-1].alarm/2)
		}
		if c.kind == stack && !isForeignFrame(c.text) && ownFrames < mostOwnFrames {
			c.weight, ownFrames = max(c.weight, plainAlarm), ownFrames+1
		}
		if c.repeat = c.repeat || c.kind == stack && c.run > 0 && isForeignFrame(c.text); c.repeat {
			c.weight = -1
		}
	}
	slices.Reverse(candidates)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
	candidates = slices.DeleteFunc(candidates[:max(0, min(most, len(candidates)))], func(c candidate) bool { return c.repeat })
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.number, b.number) })
	var texts []string
	for _, c := range candidates {
		texts = append(texts, c.raw)
	}
	return texts
}

// novel counts the line's shape and reports whether it is still rare.
func (p *Pool) novel(raw string) bool {
	if p.shapes == nil {
		p.shapes = new([1 << 12]shapeCount)
	}
	shape := lines.Shape(raw[:min(len(raw), 64)])
	slot := &p.shapes[shape%uint64(len(p.shapes))]
	if slot.shape != uint32(shape>>32) {
		*slot = shapeCount{shape: uint32(shape >> 32)}
	}
	slot.count++
	return slot.count <= commonShape
}

func (p *Pool) warm(count int, heat uint8) {
	for i := max(0, len(p.entries)-count); i < len(p.entries); i++ {
		if e := &p.entries[i]; !e.acquitted {
			e.heat = max(e.heat, heat)
		}
	}
}

// thin drops all but the latest lines and the hottest of the rest. Of lines that are equally hot it keeps
// the first and the last.
func (p *Pool) thin() {
	older := len(p.entries) - poolLatest
	var byHeat [maxHeat + 1]int
	for _, e := range p.entries[:older] {
		byHeat[e.heat]++
	}
	edge, room := uint8(maxHeat), poolHot
	for edge > 0 && byHeat[edge] <= room {
		room -= byHeat[edge]
		edge--
	}
	kept, end, tied := p.entries[:0], int32(0), 0
	for i, e := range p.entries {
		if i < older && e.heat == edge {
			tied++
		}
		if i < older && (e.heat < edge || e.heat == edge && tied > room/2 && tied <= byHeat[edge]-room/2) {
			continue
		}
		size := int32(copy(p.text[end:], p.text[e.start:e.end]))
		e.start, e.end, end = end, end+size, end+size
		kept = append(kept, e)
	}
	p.entries, p.text = kept, p.text[:end]
}
