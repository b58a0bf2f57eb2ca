package view

import (
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/web/internal/chart"
)

// Retention is the page of disk use and expiry.
type Retention struct {
	*history.Usage
	// Kept are the newest pinned builds.
	Kept history.Page `json:"-"`
	// Pruned is what the user's "prune now" has just removed.
	Pruned *history.Pruned `json:"-"`
}

func (p Retention) head() head {
	return head{title: "Retention", section: "/retention", stale: staleAtRest}
}

func (p Retention) prunedNotice() string {
	switch {
	case p.Pruned == nil:
		return ""
	case p.Pruned.Builds == 0:
		return "Nothing was due: no build is too old, and the store is within its limit."
	}
	return "Pruned " + count(p.Pruned.Builds, "build") + " and freed " + size(p.Pruned.Bytes) + "."
}

func (p Retention) expiryChart() chart.Chart {
	c := chart.Chart{Label: "Space freed per day", Unit: sizeUnit(), Series: []chart.Series{{Name: "Freed", Tone: "accent"}}}
	for _, e := range p.Expiring {
		column := dayColumn(e.Date, e.Bytes)
		column.Title += ": " + count(e.Builds, "build")
		c.Columns = append(c.Columns, column)
	}
	return c
}
