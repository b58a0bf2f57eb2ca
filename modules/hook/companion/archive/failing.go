package archive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// buildsRead is how far back in a conversation's builds failures are looked for.
	buildsRead = 50
	// buildsNamed is the most failing builds that are named.
	buildsNamed = 8
)

// failingBuilds describes the conversation's builds that still fail, or returns "" if none does.
func failingBuilds(env companion.Env, session string) string {
	recent, _ := history.Open(env.Root, env.Config).Recent(session, buildsRead) // what could be read is worth telling
	failing := stillFailing(recent)
	if len(failing) == 0 {
		return ""
	}
	lines := []string{"Builds still failing at their last run:"}
	for _, b := range failing[:min(len(failing), buildsNamed)] {
		line := fmt.Sprintf("- %.120s (buildtrim show %s)", b.Command, b.ID)
		if len(b.Report.Problems) > 0 {
			p := b.Report.Problems[0]
			line += fmt.Sprintf(": %.160s", strings.TrimSpace(p.Test+" "+p.Message))
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	if more := len(failing) - buildsNamed; more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more (buildtrim list)", more))
	}
	return strings.Join(lines, "\n")
}

// stillFailing picks from builds, newest first, the failures that no later build has put right: neither a
// finished run of the same thing, nor others that saw each of its failing tests pass.
func stillFailing(builds []*history.Build) []*history.Build {
	var failing, later []*history.Build
	for _, b := range builds {
		if b.Report == nil || b.Report.Verdict == trim.Running || b.Report.Verdict == trim.Interrupted {
			continue
		}
		rerun := slices.ContainsFunc(later, func(l *history.Build) bool { return l.Key == b.Key })
		if b.Report.Verdict == trim.Failed && !rerun && !passedSince(b, later) {
			failing = append(failing, b)
		}
		later = append(later, b)
	}
	return failing
}

func passedSince(b *history.Build, later []*history.Build) bool {
	for _, p := range b.Report.Problems {
		if !slices.ContainsFunc(later, func(l *history.Build) bool { return l.Project == b.Project && l.Report.SawPass(p) }) {
			return false
		}
	}
	return len(b.Report.Problems) > 0
}
