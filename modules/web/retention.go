package web

import (
	"fmt"
	"math"
	"net/http"
	"net/url"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/web/internal/access"
	"github.com/buildtrim/buildtrim/modules/web/internal/view"
)

const pinnedShown = 20

func loadRetention(r *http.Request, src source) (view.Retention, error) {
	var p view.Retention
	q := queryOf(r)
	if q.word("pruned") != "" {
		p.Pruned = &history.Pruned{Builds: q.number("pruned", 0, 0, math.MaxInt), Bytes: int64(q.number("freed", 0, 0, math.MaxInt))}
	}
	if q.err != nil {
		return p, q.err
	}
	var err error
	if p.Usage, err = src.store.Usage(); err != nil {
		return p, err
	}
	p.Kept, err = src.store.List(history.Filter{Pinned: true, Limit: pinnedShown})
	return p, err
}

// changed names the build that a request pinned, unpinned or deleted.
type changed struct {
	ID string `json:"id"`
}

func pin(pinned bool) loader[changed] {
	return func(r *http.Request, src source) (changed, error) {
		return changed{pathID(r)}, src.store.Pin(pathID(r), pinned)
	}
}

func deleteBuild(r *http.Request, src source) (changed, error) {
	return changed{pathID(r)}, src.store.Delete(pathID(r))
}

func prune(r *http.Request, src source) (history.Pruned, error) {
	if r.ContentLength != 0 { // a dry_run sent there would be missed, and builds deleted
		return history.Pruned{}, badRequest("This request takes no body. Put dry_run in the address.")
	}
	q := queryOf(r)
	dryRun := q.flag("dry_run") || q.values.Has("dry_run") && q.word("dry_run") == ""
	if q.err != nil {
		return history.Pruned{}, q.err
	}
	return src.store.Prune(dryRun)
}

// referrer is the page of this dashboard that a form was sent from, or "/".
func referrer(r *http.Request) *url.URL {
	from, err := url.Parse(r.Referer())
	if err != nil || from.Host != r.Host {
		return &url.URL{Path: "/"}
	}
	return from
}

func backToPage[T any](r *http.Request, _ T) string {
	from := referrer(r)
	return access.LocalURL(from.Path, from.Query())
}

func afterDelete(r *http.Request, _ changed) string {
	if referrer(r).Path == "/retention" {
		return "/retention"
	}
	return "/?deleted=1"
}

func afterPrune(_ *http.Request, pruned history.Pruned) string {
	return fmt.Sprintf("/retention?pruned=%d&freed=%d", pruned.Builds, pruned.Bytes)
}
