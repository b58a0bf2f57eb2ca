package web

import (
	"net/http"

	"github.com/buildtrim/buildtrim/modules/web/internal/access"
)

// themeCookie holds the chosen theme, so that a page arrives in it, with or without JavaScript.
const themeCookie = "buildtrim_theme"

func theme(r *http.Request) string {
	if cookie, err := r.Cookie(themeCookie); err == nil {
		return cookie.Value
	}
	return ""
}

func setTheme(w http.ResponseWriter, r *http.Request) {
	access.SetCookie(w, themeCookie, r.PostFormValue("theme"))
	http.Redirect(w, r, backToPage(r, ""), http.StatusSeeOther)
}
