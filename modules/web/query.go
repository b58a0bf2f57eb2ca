package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// query reads a request's parameters. It keeps the first fault, so that a loader checks once.
type query struct {
	values url.Values
	err    error
}

func queryOf(r *http.Request) *query { return &query{values: r.URL.Query()} }

// word returns a parameter without the spaces that come with pasting.
func (q *query) word(name string) string { return strings.TrimSpace(q.values.Get(name)) }

// number returns a parameter from least to most, or otherwise if it is absent. It takes "18,204", as pages print it.
func (q *query) number(name string, otherwise, least, most int) int {
	text := strings.ReplaceAll(q.word(name), ",", "")
	if text == "" {
		return otherwise
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		q.refuse(name, fmt.Sprintf("a whole number from %d to %d", least, most))
		return otherwise
	}
	return n
}

// flag returns a parameter that is true or false, and false if it is absent.
func (q *query) flag(name string) bool {
	on, err := strconv.ParseBool(q.word(name))
	if err != nil && q.word(name) != "" {
		q.refuse(name, "true or false")
	}
	return on
}

func (q *query) refuse(name, expected string) {
	if q.err == nil {
		q.err = badRequest(fmt.Sprintf("The parameter %q must be %s.", name, expected))
	}
}
