package web

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/web/internal/access"
)

// routes is the whole dashboard. A page and its twin under /api share one loader.
func routes(root config.Root, gate *access.Gate) http.Handler {
	d, followed := dashboard{root}, new(conversations)
	r := chi.NewRouter()

	r.Get("/", page(d, loadHistory))
	r.Get("/builds/{id}", page(d, loadBuildPage))
	r.Get("/builds/{id}/lines", d.handle(sendLines))
	r.Get("/builds/{id}/line", d.handle(sendWholeLine))
	r.Get("/builds/{id}/download", d.handle(sendDownload))
	r.Get("/trends", page(d, loadTrends))
	r.Get("/retention", page(d, loadRetention))
	r.Get("/activity", page(d, loadConversations))
	r.Get("/activity/{id}", page(d, followed.load))

	r.Post("/builds/{id}/pin", form(d, pin(true), backToPage))
	r.Post("/builds/{id}/unpin", form(d, pin(false), backToPage))
	r.Post("/builds/{id}/delete", form(d, deleteBuild, afterDelete))
	r.Post("/retention/prune", form(d, prune, afterPrune))
	r.Post("/theme", setTheme)

	r.Get("/api/version", api(d, loadVersion))
	r.Get("/api/builds", api(d, loadHistory))
	r.Get("/api/builds/{id}", api(d, loadBuild))
	r.Get("/api/builds/{id}/log", api(d, loadLines))
	r.Get("/api/builds/{id}/search", api(d, searchLog))
	r.Get("/api/trends", api(d, loadTrends))
	r.Get("/api/retention", api(d, loadRetention))
	r.Get("/api/activity", api(d, loadConversations))
	r.Get("/api/activity/{id}", api(d, followed.load))

	r.Post("/api/builds/{id}/pin", api(d, pin(true)))
	r.Post("/api/builds/{id}/unpin", api(d, pin(false)))
	r.Delete("/api/builds/{id}", api(d, deleteBuild))
	r.Post("/api/retention/prune", api(d, prune))

	r.NotFound(d.handle(func(http.ResponseWriter, *http.Request, source) error { return noSuchPage() }))

	// The page that asks for the token needs the style sheets, and they hold nothing private.
	open := http.NewServeMux()
	open.Handle("GET /static/", staticFiles())
	open.Handle("/", gate.Require(r, http.HandlerFunc(askForToken)))
	return access.Harden(open)
}
