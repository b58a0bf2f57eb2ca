// Package view holds the dashboard's pages. Each is a plain struct that renders as HTML and, for the API, as JSON.
package view

import (
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// Page is the content of one address.
type Page interface {
	head() head
	body() templ.Component
}

// head is what the layout needs to know of a page.
type head struct {
	title string
	// section is the address of the navigation link that the page belongs under.
	section string
	// verdict colours the tab's icon.
	verdict trim.Verdict
	// stale is how soon the page is out of date even if no build starts or ends. Zero switches live updates off.
	stale time.Duration
}

// How soon pages go out of date.
const (
	staleWhileRunning = time.Second
	staleAtRest       = 30 * time.Second
)

// Frame is what surrounds every page.
type Frame struct {
	// Theme is "light", "dark", or anything else for the system's.
	Theme string
	// Version is the store's version when the page was read.
	Version string
	// Activity says whether the activity companion is on.
	Activity bool
	// Locked is set for a visitor without the token, who gets no navigation.
	Locked bool
}

func (f Frame) theme() string {
	if f.Theme == "light" || f.Theme == "dark" {
		return f.Theme
	}
	return "system"
}

func (h head) icon() string {
	switch h.verdict {
	case trim.Passed, trim.Failed, trim.Running:
		return "/static/icons/tab-" + string(h.verdict) + ".svg"
	}
	return "/static/icons/tab.svg"
}

// Verdicts lists the verdicts in the order that filters show them.
func Verdicts() []trim.Verdict {
	return []trim.Verdict{trim.Failed, trim.Passed, trim.Running, trim.Interrupted, trim.NoTests}
}

func verdictName(v trim.Verdict) string {
	switch v {
	case trim.Passed:
		return "Passed"
	case trim.Failed:
		return "Failed"
	case trim.Running:
		return "Running"
	case trim.NoTests:
		return "No tests"
	}
	return "Interrupted"
}

// Message is a page that says why there is nothing else to show. It is also an error, for handlers to return.
type Message struct {
	Status int    `json:"-"`
	Title  string `json:"error"`
	Detail string `json:"detail,omitempty"`
	// Command is something to type that helps.
	Command string `json:"-"`
}

func (m Message) Error() string { return m.Title + ": " + m.Detail }

func (m Message) head() head { return head{title: m.Title} }

// MissingBuild says that a build is not in the store.
func MissingBuild(retentionDays int) Message {
	return Message{
		Status: http.StatusNotFound, Title: "This build has expired or does not exist",
		Detail: "Builds are deleted after " + count(retentionDays, "day") + " unless they are pinned, and sooner if the store is full.",
	}
}
