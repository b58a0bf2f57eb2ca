package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
	"github.com/buildtrim/buildtrim/modules/web/internal/view"
)

const (
	pageBuilds    = 50
	maxPageBuilds = 1000
	timelineRuns  = 24
)

type version struct {
	Version string `json:"version"`
}

// loadVersion is what open pages poll. A stream for each would use up the six connections that a browser allows a host.
func loadVersion(_ *http.Request, src source) (version, error) {
	return version{src.store.Version()}, nil
}

func loadHistory(r *http.Request, src source) (view.History, error) {
	q := queryOf(r)
	p := view.History{Older: q.word("before") != "", Deleted: q.flag("deleted")}
	var filter history.Filter
	p.Filters, filter = readFilters(q)
	if q.err != nil {
		return p, q.err
	}
	var err error
	if p.Page, err = src.store.List(filter); err != nil {
		return p, err
	}
	if !p.Older && (filter.Verdict == "" || filter.Verdict == trim.Running) {
		filter.Verdict = trim.Running
		running, err := src.store.List(filter)
		if err != nil {
			return p, err
		}
		p.Running = running.Builds
	}
	p.Facets, err = src.store.Facets()
	return p, err
}

// readFilters gives the filters of an address as the page shows them and as the store takes them.
func readFilters(q *query) (view.Filters, history.Filter) {
	f := view.Filters{
		Text: q.word("q"), Verdict: trim.Verdict(strings.ToLower(q.word("verdict"))),
		Project: q.values.Get("project"), Branch: q.word("branch"), Tool: q.word("tool"),
		Session: q.word("session"), Key: q.word("key"), Day: q.word("day"), Pinned: q.flag("pinned"),
	}
	if f.Verdict != "" && !slices.Contains(view.Verdicts(), f.Verdict) {
		q.refuse("verdict", fmt.Sprint("one of ", view.Verdicts()))
	}
	filter := history.Filter{
		Text: f.Text, Verdict: f.Verdict, Project: f.Project, Branch: f.Branch, Tool: f.Tool, Session: f.Session, Key: f.Key,
		Pinned: f.Pinned, Before: q.word("before"), Limit: q.number("limit", pageBuilds, 1, maxPageBuilds),
	}
	if f.Day != "" {
		midnight, err := time.ParseInLocation(time.DateOnly, f.Day, time.Local)
		if err != nil {
			q.refuse("day", "a date such as 2027-01-31")
		}
		filter.Since, filter.Until = midnight, midnight.AddDate(0, 0, 1)
	}
	return f, filter
}

// pathID is the id of the build or conversation that a request is about.
func pathID(r *http.Request) string { return chi.URLParam(r, "id") }

func loadBuild(r *http.Request, src source) (view.Build, error) {
	b, err := src.store.Peek(pathID(r))
	if err != nil {
		return view.Build{}, err
	}
	p := view.Build{Build: b}
	if !b.Pinned {
		p.Expires = src.store.Expires(b.Started)
	}
	return p, nil
}

func loadBuildPage(r *http.Request, src source) (view.Build, error) {
	p, err := loadBuild(r, src)
	if err != nil {
		return p, err
	}
	p.Activity = src.activityOn()
	// A broken index costs the timeline, not the page: the build and its log are files.
	if runs, err := src.store.List(history.Filter{Key: p.Key, Limit: timelineRuns}); err == nil && p.Key != "" {
		p.Runs = runs.Builds
	}
	p.Log, err = readLog(src, p.Build, func(log *history.Log, window *view.Log) error { return firstWindow(r, log, window) })
	return p, err
}
