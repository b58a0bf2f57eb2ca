package web

import (
	"net/http"

	"github.com/buildtrim/buildtrim/modules/web/internal/view"
)

const (
	defaultTrendDays = 7
	maxTrendDays     = 366
)

func loadTrends(r *http.Request, src source) (view.Trends, error) {
	q := queryOf(r)
	p := view.Trends{Project: q.values.Get("project"), Kept: src.cfg.RetentionDays}
	p.Span = q.number("days", min(defaultTrendDays, p.Kept), 1, maxTrendDays)
	if q.err != nil {
		return p, q.err
	}
	facets, err := src.store.Facets()
	if err != nil {
		return p, err
	}
	p.Projects = facets.Projects
	p.Stats, err = src.store.Stats(p.Project, p.Span)
	return p, err
}
