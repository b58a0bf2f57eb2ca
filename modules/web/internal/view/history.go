package view

import (
	"slices"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Filters are the history's filters as they stand in its address.
type Filters struct {
	Text, Project, Branch, Tool, Session, Key string
	Verdict                                   trim.Verdict
	// Day is a local date, 2006-01-02.
	Day    string
	Pinned bool
}

// History is a page of builds.
type History struct {
	history.Page
	Filters Filters `json:"-"`
	// Older is set on every page but the first.
	Older  bool           `json:"-"`
	Facets history.Facets `json:"-"`
	// Running holds the running builds that match, however long ago they started.
	Running []history.Summary `json:"-"`
	// Deleted says that the user has just deleted a build.
	Deleted bool `json:"-"`
}

func (p History) head() head {
	h := head{title: "History", section: "/", stale: staleAtRest}
	if len(p.Running) > 0 {
		h.verdict, h.stale = trim.Running, staleWhileRunning
	} else if len(p.Builds) > 0 {
		h.verdict = p.Builds[0].Verdict
	}
	return h
}

// url is the address of the builds that match, from a cursor on.
func (f Filters) url(before string) string {
	pinned := ""
	if f.Pinned {
		pinned = "1"
	}
	return link("/", "q", f.Text, "verdict", string(f.Verdict), "project", f.Project, "branch", f.Branch, "tool", f.Tool,
		"session", f.Session, "key", f.Key, "day", f.Day, "pinned", pinned, "before", before)
}

// with is the address of these filters after a change.
func (f Filters) with(change func(*Filters)) string {
	change(&f)
	return f.url("")
}

type buildGroup struct {
	name   string
	builds []history.Summary
}

// groups puts the running builds first, then the others by day.
func (p History) groups() []buildGroup {
	var groups []buildGroup
	if len(p.Running) > 0 {
		groups = append(groups, buildGroup{"Running now", p.Running})
	}
	for _, b := range p.Builds {
		if slices.ContainsFunc(p.Running, func(r history.Summary) bool { return r.ID == b.ID }) {
			continue
		}
		name := dayName(b.Started.Local().Format(time.DateOnly))
		if len(groups) == 0 || groups[len(groups)-1].name != name {
			groups = append(groups, buildGroup{name: name})
		}
		last := &groups[len(groups)-1]
		last.builds = append(last.builds, b)
	}
	return groups
}

// outcome is the line under a command: its first problem, or else what it counted.
func outcome(b history.Summary) string {
	switch c := b.Counts; {
	case b.Problem != "" && b.Verdict != trim.Passed:
		return b.Problem
	case b.Verdict == trim.Running:
		return size(b.LogBytes) + " of output so far"
	case c.Tests > 0 && c.Warnings > 0:
		return count(c.Tests, "test") + ", " + count(c.Warnings, "warning")
	case c.Tests > 0:
		return count(c.Tests, "test")
	case c.Warnings > 0:
		return count(c.Warnings, "warning")
	default:
		return count(c.Lines, "line")
	}
}

// choices are a menu's values. The chosen one is among them even if no build has it any more.
func choices(values []string, chosen string) []string {
	if chosen != "" && !slices.Contains(values, chosen) {
		return append([]string{chosen}, values...)
	}
	return values
}

// projectLabel names a project by its folder, or by its path if another has a folder of that name.
func projectLabel(all []string) func(string) string {
	return func(path string) string {
		name := projectName(path)
		if slices.ContainsFunc(all, func(other string) bool { return other != path && projectName(other) == name }) {
			return path
		}
		return name
	}
}

func asIs(s string) string { return s }
