package nudge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// maxTracks is how many different builds of a conversation are followed.
const maxTracks = 16

// track follows the runs of one build, to tell the failures that the agent caused from those that it found.
type track struct {
	Key     string `json:"key"`
	ID      string `json:"id"` // of the last run
	Command string `json:"command"`
	Name    string `json:"name"` // such as "go test"
	Dir     string `json:"dir"`
	// Failing is what is wrong in the last run, and Inherited what was wrong before the agent's work in this turn.
	Failing   []fault `json:"failing,omitempty"`
	Inherited []fault `json:"inherited,omitempty"`
}

// fault identifies a problem. A test that fails with another message is the same fault.
type fault struct {
	Test        string `json:"test,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// broken reports whether the build fails on something that came about in this turn.
func (t track) broken() bool {
	return slices.ContainsFunc(t.Failing, func(f fault) bool { return !slices.Contains(t.Inherited, f) })
}

// narrowNothing holds the usual words that leave no test out of a run that succeeds.
var narrowNothing = strings.Fields("./... -v -vv --verbose -q --quiet -x -count=1 -race -cover")

// within reports whether b ran all that t does: the same action in the same place, narrowed by nothing more.
func (t track) within(b *history.Build) bool {
	words := append(strings.Fields(t.Command), narrowNothing...)
	return b.Report.Command == t.Name && b.Dir == t.Dir &&
		!slices.ContainsFunc(strings.Fields(b.Command), func(word string) bool { return !slices.Contains(words, word) })
}

// follow takes in a build that has ended.
func (s *state) follow(b *history.Build) {
	if b.Report.Verdict != trim.Passed && b.Report.Verdict != trim.Failed {
		return
	}
	for i, t := range s.Tracks { // another build can show a fault fixed
		covered := b.Report.Verdict == trim.Passed && t.within(b)
		s.Tracks[i].Failing = slices.DeleteFunc(slices.Clone(t.Failing), func(f fault) bool {
			return covered || b.Report.SawPass(trim.Problem{Test: f.Test})
		})
	}
	failing, old := faults(b)
	next := track{Key: b.Key, ID: b.ID, Command: companion.Brief(b.Command), Name: b.Report.Command, Dir: b.Dir, Failing: failing}
	i := slices.IndexFunc(s.Tracks, func(t track) bool { return t.Key == b.Key })
	switch {
	case b.Report.Verdict == trim.Passed:
	case i >= 0:
		next.Inherited = s.Tracks[i].Inherited
	case !s.FirstEdit.IsZero() && s.FirstEdit.Before(b.Started):
		next.Inherited = old
	default: // a first run with no edit before it shows what the agent found
		next.Inherited = failing
	}
	if i >= 0 {
		s.Tracks = slices.Delete(s.Tracks, i, i+1)
	}
	s.Tracks = append(s.Tracks[max(0, len(s.Tracks)+1-maxTracks):], next)
}

// faults returns what is wrong with the code in a build, and the part of it that the run before had too.
// A failure with no explanation is one empty fault.
func faults(b *history.Build) (all, old []fault) {
	problems := b.Report.Problems
	if b.Report.Verdict != trim.Failed {
		return nil, nil
	}
	if len(problems) == 0 {
		problems = []trim.Problem{{Old: cmp.Or(b.Change, &history.Change{}).Streak > 1}}
	}
	for _, p := range problems {
		if p.Kind == trim.KindEnvironment || p.Flaky {
			continue
		}
		f := fault{Test: p.Test}
		if p.Test == "" {
			f.Fingerprint = p.Fingerprint
		}
		if all = append(all, f); p.Old {
			old = append(old, f)
		}
	}
	return all, old
}
