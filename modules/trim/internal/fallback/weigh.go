package fallback

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

const (
	nearest     = 62 // the weight of the line just before a failure
	firstErrors = 5  // count for a little more, since later errors often follow from them
)

// weighFailure weighs each line by its own words, by how near it is before a point of failure, and by the
// alarming lines that it belongs with.
func (p *Pool) weighFailure(candidates []candidate, need Need, marks []int) {
	end := failurePoint(candidates, marks)
	near := p.nearness(candidates, end, need, marks)
	suspects := slices.ContainsFunc(candidates[:end+1], func(c candidate) bool { return !c.acquitted && c.alarm >= plainAlarm })
	rareSuspects := slices.ContainsFunc(candidates[:end+1], func(c candidate) bool { return !c.acquitted && c.alarm >= strongAlarm && !c.routine() })
	first := firstErrors
	for i := range candidates {
		c := &candidates[i]
		own := c.alarm
		if !suspects && need == Cause && c.kind == mild && format.Contains(c.text, "warn", "Warn", "WARN") { // some tools fail for warnings
			own = weakAlarm
		}
		bonus := near[i]
		if need == Cause && first > 0 && i <= end && c.alarm >= strongAlarm && !c.acquitted && !c.routine() && !c.repeat {
			bonus, first = nearest+3, first-1
		}
		if own > 0 {
			own += bonus / 3
		}
		switch {
		case c.acquitted && (suspects || c.routine()):
			own /= 12
		case c.acquitted:
			own /= 4
		case c.routine() && need != Cause, rareSuspects && c.alike > 2*commonShape:
			own /= 2
		}
		own = c.fade(own)
		if c.weight = max(c.weight, own); need != Aside {
			c.weight = max(c.weight, near[i])
		}
		if own >= weakAlarm && c.alarm > weakAlarm && i <= end {
			if c.routine() {
				own /= 1 + c.rank
			}
			spreadDown(candidates, i, own)
			spreadUp(candidates, i, own)
			raiseHeadings(candidates, i, own)
		}
	}
	if need != Cause && end >= 0 {
		if last := candidates[end].number; last > p.lastKnown {
			marks = append(marks, last+1)
		}
		raiseOddLines(candidates, marks)
	}
	for i := end + 1; i < len(candidates); i++ { // the clean-up
		candidates[i].weight /= 10
	}
	for i, head := 0, 0; i < len(candidates); i++ { // a stack means nothing without its message
		if c := &candidates[i]; c.head == 0 {
			head = c.weight
		} else {
			c.weight = min(c.weight, head)
		}
	}
}

// raiseOddLines weighs the few lines that stand out in the unrecognised output before each failure. One recognised
// cause does not explain every failure of a build, and a script need use no alarming word.
func raiseOddLines(candidates []candidate, marks []int) {
	const most, reach, longest, firstGap = 5, 400, 300, 4
	weight, _ := Aside.limits()
	last := slices.Max(append([]int{0}, marks...))
	for _, mark := range marks {
		at, next, left := indexOf(candidates, mark), mark-firstGap+2, most
		for i := at - 1; i >= max(0, at-reach) && left > 0 && candidates[i].number >= next-2 && !candidates[i].acquitted; i-- {
			c := &candidates[i]
			if next = c.number; c.kind != prose || c.alike > 2 || c.row > 0 || len(c.text) > longest || !strings.Contains(c.text, " ") {
				continue
			}
			if c.weight = max(c.weight, weight); mark == last && c.number == mark-1 {
				c.weight = MaxWeight - 1
			}
			left--
		}
	}
}

// indexOf returns the index of the first line at or after a line number.
func indexOf(candidates []candidate, number int) int {
	at, _ := slices.BinarySearchFunc(candidates, number, func(c candidate, number int) int { return cmp.Compare(c.number, number) })
	return at
}

func (c *candidate) routine() bool { return c.alike > commonShape }

// filler tells a line that says nothing new, and so puts little distance between the lines around it.
func (c *candidate) filler() bool {
	return c.kind.progress() || c.kind == stack || c.row > 0 || c.routine() && c.kind != quoted
}

// fade lowers a weight for the lines of the same shape that stand between this one and an end of the log. Of a
// shape that occurs very often, whether as noise or as a mass failure, a few lines say all.
func (c *candidate) fade(weight int) int {
	switch {
	case c.alike > 5*commonShape:
		return weight * 3 / (5 + 3*c.rank)
	case c.alike > 2*commonShape:
		return weight * 3 / (3 + c.rank)
	}
	return weight * 6 / (6 + c.rank)
}

// beside returns what a line gets of a neighbour's weight. inBlock says that it is part of that line's message.
func (c *candidate) beside(share int, inBlock bool) int {
	const framesShown = 4
	switch {
	case c.kind.progress():
		return 0
	case c.kind == stack:
		isTest := format.Contains(c.text, "Test.", "Tests.", "test.", "spec.")
		if c.run > 0 && isForeignFrame(c.text) || c.run >= framesShown && !isTest {
			return 0
		}
		return share
	case inBlock && (c.kind == quoted || c.alike <= 2*commonShape || c.alarm < plainAlarm && c.kind != mild):
		return share * 12 / (12 + c.run)
	case c.routine():
		return share / (2 + c.rank) / (1 + c.run)
	case c.kind == mild:
		return share / 2
	}
	return share / (1 + c.row)
}

// failurePoint returns the index of the last line before the clean-up of a CI job, or else of the last line.
func failurePoint(candidates []candidate, marks []int) int {
	lastMark := slices.Max(append([]int{0}, marks...))
	end := len(candidates) - 1
	for i, c := range slices.Backward(candidates) {
		if c.number < lastMark || c.flagged || strings.HasPrefix(c.text, "Current runner version") { // a log may hold several jobs
			break
		}
		if format.HasPrefix(c.text, "Post job cleanup", "Running after_script", "store build cache", "Uploading artifacts for failed job") {
			end = i - 1
		}
	}
	return end
}

// nearness rates each line by how closely it comes before the end, a mark, or a traced script's "exit 1".
func (p *Pool) nearness(candidates []candidate, end int, need Need, marks []int) []int {
	const mostMarks = 1000
	near := make([]int, len(candidates))
	if end >= 0 && (need == Cause || candidates[end].number > p.lastKnown) {
		// What follows long after the last known failure is more likely tidying up.
		const aftermath = 100
		number := candidates[end].number
		lead(candidates[:end+1], near, number, need)
		if len(marks) > 0 && slices.Max(marks) < number-aftermath {
			for i := range near {
				near[i] /= 2
			}
		}
	}
	for _, c := range candidates {
		code, exits := strings.CutPrefix(c.text, "+ exit ")
		if (c.flagged || exits && code != "0") && len(marks) < mostMarks {
			marks = append(marks, c.number)
		}
	}
	for _, mark := range marks {
		lead(candidates[:indexOf(candidates, mark)], near, mark, need)
	}
	return near
}

// lead rates the lines that lead up to a line number. Distance is in sixteenths of a line.
func lead(candidates []candidate, near []int, number int, need Need) {
	const (
		faintest  = 5
		line      = 16
		halfway   = 12 * line // the rating halves over this distance
		lastWords = 3         // lines that count whatever they are: they say what the tool was doing
	)
	distance, sawProgress := 0, false
	for i := len(candidates) - 1; i >= 0; i-- {
		c := &candidates[i]
		if skipped := number - c.number; need == Cause { // recognised lines in between explain nothing, so they count for less
			distance += max(0, skipped-1) * line / 4
		} else {
			distance += max(0, skipped-1) * line
		}
		rating := nearest * halfway / (halfway + distance)
		if number = c.number; rating < faintest {
			return
		}
		switch {
		case c.acquitted:
		case len(candidates)-i <= lastWords && c.kind != stack && (c.kind != passed || i == len(candidates)-1), c.kind == started && !sawProgress && distance < halfway:
			near[i] = max(near[i], rating)
		default:
			near[i] = max(near[i], c.beside(rating, c.kind == quoted))
		}
		sawProgress = sawProgress || c.kind.progress()
		if distance++; !c.filler() || need != Cause {
			distance += line - 1 + len(c.text)/16
		}
	}
}

// spreadDown gives some of an alarming line's weight to the lines after it: most to the block that it introduces.
func spreadDown(candidates []candidate, at, share int) {
	const reach = 120
	head := &candidates[at]
	block := true
	for i := at + 1; i < min(len(candidates), at+reach) && share > 5; i++ {
		c, gap := &candidates[i], candidates[i].number-candidates[i-1].number
		if gap > 3 || c.acquitted != head.acquitted {
			return
		}
		block = block && !c.kind.progress() && (c.indent() > head.indent() || gap == 1 && strings.HasSuffix(head.text, ":") ||
			c.kind == quoted || c.kind == stack || head.indent() > 0 && c.indent() == head.indent() && !c.routine())
		switch {
		case c.kind == stack, c.kind == quoted && c.run == 0:
			share--
		case block:
			share = share * 96 / 100
		case c.kind.progress():
			share /= 3
		default:
			share = share * (86 - 8*gap) / 100
		}
		c.weight = max(c.weight, c.beside(share, block || c.kind == quoted))
	}
}

// spreadUp gives some of an alarming line's weight to the lines before it.
func spreadUp(candidates []candidate, at, share int) {
	const reach = 60
	for i := at - 1; i >= max(0, at-reach) && share > 5 && candidates[i+1].number-candidates[i].number <= 2; i-- {
		c := &candidates[i]
		lastOfRun := candidates[i+1].run == 0 || i == at-1 // a run of like lines counts as one
		if lastOfRun {
			share = share * 62 / 100
		}
		if c.kind.progress() { // it may name what was running
			if c.kind == started {
				c.weight = max(c.weight, share)
			}
			return
		}
		if lastOfRun {
			c.weight = max(c.weight, c.beside(share, false))
		}
	}
}

// raiseHeadings weighs the lines that an alarming line is indented under, which name its file or its test.
func raiseHeadings(candidates []candidate, at, weight int) {
	const reach, shortHeading = 40, 120
	indent := candidates[at].indent()
	for i := at - 1; i >= max(0, at-reach) && indent > 0 && candidates[i+1].number-candidates[i].number <= 3; i-- {
		if c := &candidates[i]; c.indent() < indent {
			indent, weight = c.indent(), weight*85/100
			if len(c.text) < shortHeading && !c.kind.progress() && c.kind != stack && !candidates[at].routine() {
				c.weight = max(c.weight, weight) // however many files or tests have a heading like it
			}
			c.weight = max(c.weight, c.beside(weight, false))
		}
	}
}
