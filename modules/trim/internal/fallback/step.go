package fallback

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxSteps   = 24 // unexplained ones that are remembered; the jobs of a matrix repeat each other
	stepsShown = 3
)

// step is a step of a CI job: the lines after one number, up to another.
type step struct {
	since, until int
	title        string
	flagged      bool // has a line that the CI system marked as an error
	explained    bool // has a problem that a format recognised
}

// Explain notes that a format found a cause in the current step.
func (p *Pool) Explain() { p.step.explained = true }

// NextStep ends the current step at this line, and starts one with this title, which may be empty.
func (p *Pool) NextStep(number int, title string, failed bool) {
	p.unexplained = p.withStep(p.unexplained, number, failed)
	p.step = step{since: number, title: strings.Clone(title[:min(len(title), maxText)])}
}

// withStep adds the current step to a list, if it failed for no recognised reason.
func (p *Pool) withStep(steps []step, until int, failed bool) []step {
	s := p.step
	if s.until = until; (failed || s.flagged) && !s.explained && len(steps) < maxSteps {
		return append(steps, s)
	}
	return steps
}

// pickSteps reads each failed step that no format explains as if it were a log of its own, since one step's
// errors say nothing about another's. All its lines weigh as much as errors do, so that they keep their room.
func (p *Pool) pickSteps(shown func(number int, text string) bool) []Line {
	const lightest = 80
	steps := p.unexplained
	if n := len(p.entries); n > 0 && p.step.since > 0 {
		steps = p.withStep(slices.Clip(steps), p.entries[n-1].number+1, false)
	}
	var picked []Line
	taken, left := map[string]bool{}, stepsShown
	for _, s := range steps {
		candidates := p.read(p.entries[p.indexOf(s.since+1):p.indexOf(s.until)])
		p.weighFailure(candidates, Cause, nil)
		own := choose(candidates, ofStep, shown)
		// The same failure in another job has the same heaviest line.
		if len(own) == 0 || taken[slices.MaxFunc(own, func(a, b Line) int { return cmp.Compare(a.Weight, b.Weight) }).Text] {
			continue
		}
		if s.title != "" {
			picked = append(picked, Line{Number: s.since, Text: s.title, Weight: MaxWeight - 1})
		}
		for _, line := range own {
			line.Weight = lightest + line.Weight*(MaxWeight-lightest)/MaxWeight
			picked, taken[line.Text] = append(picked, line), true
		}
		if left--; left == 0 {
			break
		}
	}
	return picked
}

// indexOf returns the index of the first entry at or after a line number.
func (p *Pool) indexOf(number int) int {
	at, _ := slices.BinarySearchFunc(p.entries, number, func(e entry, number int) int { return cmp.Compare(e.number, number) })
	return at
}
