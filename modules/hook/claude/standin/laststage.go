package standin

import (
	"path/filepath"
	"slices"

	"github.com/buildtrim/buildtrim/modules/shell"
)

// planLastStage stands in for the end of a build's pipeline, if every stage on the way passes on all that it
// reads. A filter such as grep or tail chose what the agent sees, and is left to do so.
func (p *planner) planLastStage(build int) {
	b := p.Decisions[build].Command
	if b.Stage == b.Stages-1 || b.Substituted || slices.ContainsFunc(b.Redirects, func(r shell.Redirect) bool { return r.Fd == 1 && !r.Inherited }) {
		return
	}
	// If this one turned out to be a query, another build's digest would be taken for its own.
	for i, other := range p.Decisions {
		if i != build && other.Captured && slices.Contains(b.Dynamic, true) {
			return
		}
	}
	stages := make([]int, b.Stages)
	last := -1
	for i, d := range p.Decisions {
		c := d.Command
		if c.Pipeline != b.Pipeline || c.Stage < b.Stage {
			continue
		}
		if stages[c.Stage]++; stages[c.Stage] > 1 || c.Stage > b.Stage && !passesAllOn(c) {
			return
		}
		if c.Stage == b.Stages-1 {
			last = i
		}
	}
	if last < 0 || slices.Contains(stages[b.Stage:], 0) {
		return
	}
	end := &p.Decisions[last]
	if s, obstacle := p.standInFor(end.Command, RoleLastStage); obstacle == "" && p.uses(s.word) == 1 && !p.inBackground(s.word) {
		feeder, _ := programWord(b)
		for i := range p.standIns {
			p.standIns[i].staged = p.standIns[i].staged || p.standIns[i].word == feeder
		}
		p.standIns = append(p.standIns, s)
		end.Reason = "it gets the same bytes; if it prints much, the agent reads the build's digest instead"
	}
}

func passesAllOn(c shell.Command) bool {
	if len(c.Wrappers) > 0 || slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Fd == 0 && !r.Inherited }) {
		return false
	}
	switch filepath.Base(c.Argv[0]) {
	case "tee", "xcbeautify", "xcpretty":
		return !slices.ContainsFunc(c.Argv, func(arg string) bool { return arg == "--help" || arg == "-h" || arg == "--version" })
	case "cat":
		return len(c.Argv) == 1
	}
	return false
}
