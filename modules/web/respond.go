package web

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
	"github.com/buildtrim/buildtrim/modules/web/internal/view"
)

// source is what a request reads from.
type source struct {
	root  config.Root
	cfg   config.Config
	store *history.Store
}

// openSource reads the settings anew, so that a server left running never prunes by yesterday's limits.
func openSource(root config.Root) source {
	cfg, _ := config.Load(root) // usable even with an error, which config and doctor report
	return source{root, cfg, history.Open(root, cfg)}
}

// loader finds, or changes, the data that a request is about.
type loader[T any] func(*http.Request, source) (T, error)

// dashboard makes handlers for the builds under one root.
type dashboard struct{ root config.Root }

// handle runs a handler, and shows the error that it returns before it has written anything.
func (d dashboard) handle(handler func(http.ResponseWriter, *http.Request, source) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		src := openSource(d.root)
		if err := handler(w, r, src); err != nil {
			sendMessage(w, r, src.frame(r), src.explain(err))
		}
	}
}

// page answers with what load finds, as HTML.
func page[P view.Page](d dashboard, load loader[P]) http.HandlerFunc {
	return d.handle(func(w http.ResponseWriter, r *http.Request, src source) error {
		frame := src.frame(r) // before the data, so that a change between the two is not missed
		p, err := load(r, src)
		if err == nil {
			sendHTML(w, r, http.StatusOK, view.Document(frame, p))
		}
		return err
	})
}

// api answers with what load finds, as JSON.
func api[T any](d dashboard, load loader[T]) http.HandlerFunc {
	return d.handle(func(w http.ResponseWriter, r *http.Request, src source) error {
		value, err := load(r, src)
		if err == nil {
			sendJSON(w, http.StatusOK, value)
		}
		return err
	})
}

// form makes a change, and sends the browser to the address that next gives.
func form[T any](d dashboard, change loader[T], next func(*http.Request, T) string) http.HandlerFunc {
	return d.handle(func(w http.ResponseWriter, r *http.Request, src source) error {
		result, err := change(r, src)
		if err == nil {
			http.Redirect(w, r, next(r, result), http.StatusSeeOther)
		}
		return err
	})
}

func (src source) frame(r *http.Request) view.Frame {
	return view.Frame{Theme: theme(r), Version: src.store.Version(), Activity: src.activityOn()}
}

func sendHTML(w http.ResponseWriter, r *http.Request, status int, html templ.Component) {
	templ.Handler(html, templ.WithStatus(status)).ServeHTTP(w, r)
}

func sendJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has gone
}

func sendMessage(w http.ResponseWriter, r *http.Request, frame view.Frame, m view.Message) {
	if strings.HasPrefix(r.URL.Path, "/api/") {
		sendJSON(w, m.Status, m)
		return
	}
	sendHTML(w, r, m.Status, view.Document(frame, m))
}

// explain turns an error into what the user is told.
func (src source) explain(err error) view.Message {
	if m, ok := errors.AsType[view.Message](err); ok {
		return m
	}
	switch {
	case errors.Is(err, history.ErrNotFound):
		return view.MissingBuild(src.cfg.RetentionDays)
	case errors.Is(err, history.ErrBadCursor):
		return badRequest(`The parameter "before" must be the "next" of the page before.`)
	case errors.Is(err, history.ErrRunning):
		return view.Message{Status: http.StatusConflict, Title: "This build is still running", Detail: "Delete it when it has ended."}
	}
	return view.Message{
		Status: http.StatusInternalServerError, Title: "The history could not be read or changed",
		Detail: trim.Mask(err.Error()), Command: "buildtrim doctor",
	}
}

func askForToken(w http.ResponseWriter, r *http.Request) {
	sendMessage(w, r, view.Frame{Theme: theme(r), Locked: true}, view.Message{
		Status: http.StatusUnauthorized, Title: "This dashboard needs its token",
		Detail: "Open the address that buildtrim serve printed: the token is in it, and this browser will remember it.",
	})
}

func noSuchPage() error {
	return view.Message{Status: http.StatusNotFound, Title: "There is no such page", Detail: "Check the address."}
}

func badRequest(detail string) view.Message {
	return view.Message{Status: http.StatusBadRequest, Title: "This address is not right", Detail: detail}
}
