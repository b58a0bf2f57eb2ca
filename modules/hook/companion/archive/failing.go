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
	// A conversation's recentBuilds are read from their files, which is quick. The index gives olderBuilds.
	recentBuilds, olderBuilds = 20, 1000
	// buildsNamed is the most failing builds that are named.
	buildsNamed = 8
)

// failingBuilds describes the conversation's builds that still fail, or returns "" if none does.
func failingBuilds(env companion.Env, session string) string {
	failing := stillFailing(buildsOf(history.Open(env.Root, env.Config), session))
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

// buildsOf returns a conversation's builds, newest first, and of the older ones only each command's last
// finished run. Errors are passed over, since what could be read is still worth telling.
func buildsOf(store *history.Store, session string) []*history.Build {
	builds, _ := store.Recent(session, recentBuilds)
	if len(builds) < recentBuilds {
		return builds
	}
	page, _ := store.List(history.Filter{Session: session, Limit: recentBuilds + olderBuilds})
	seen := map[[2]string]bool{}
	for _, row := range page.Builds {
		command := [2]string{row.Dir, row.Command}
		if seen[command] || !finished(row.Verdict) {
			continue
		}
		seen[command] = true
		if slices.ContainsFunc(builds, func(b *history.Build) bool { return b.ID == row.ID }) {
			continue
		}
		if b, err := store.Get(row.ID); err == nil {
			builds = append(builds, b)
		}
	}
	return builds
}

func finished(verdict trim.Verdict) bool {
	return verdict != trim.Running && verdict != trim.Interrupted
}

// lastBuilds is a stamp that changes when one of the conversation's last builds starts or ends.
func lastBuilds(env companion.Env, session string) string {
	builds, _ := env.Builds(session, 3)
	stamp := "builds"
	for _, b := range builds {
		stamp += fmt.Sprint(" ", b.ID, b.Running())
	}
	return stamp
}

// stillFailing picks from builds, newest first, the failures that no later build has put right: neither a
// finished run of the same thing, nor others that saw each of its failing tests pass.
func stillFailing(builds []*history.Build) []*history.Build {
	var failing, later []*history.Build
	for _, b := range builds {
		if !finished(b.Report.Verdict) {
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
