// Package access decides who may use the dashboard. Logs hold source code and secrets, and a loopback port is open
// to every user of the machine and to every site in the browser.
package access

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
)

const (
	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
		"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

	// cookieSeconds is how long the dashboard's cookies last: the most that browsers allow.
	cookieSeconds = 400 * 24 * 60 * 60
)

// IsLoopback reports whether host, which has no port, always means this machine.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

// Harden sets the protective headers on every response. It refuses a Host that is not loopback (DNS rebinding),
// and changes that another origin asks for.
func Harden(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentSecurityPolicy)
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		// Any port will do: an SSH tunnel may use another than ours.
		if !IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "buildtrim answers only at localhost or a loopback address", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Gate admits the requests that carry the token.
type Gate struct {
	token      string
	cookieName string
	ticket     string
	ticketUsed atomic.Bool
}

// NewGate returns a Gate for the token.
func NewGate(token string) *Gate {
	// Browsers share cookies between ports, so the dashboards of two stores need two names.
	sum := sha256.Sum256([]byte(token))
	return &Gate{token: token, cookieName: "buildtrim_" + hex.EncodeToString(sum[:4]), ticket: rand.Text()}
}

// Ticket returns a stand-in for the token that works once. It is for the browser's command line, which other users
// of the machine can read.
func (g *Gate) Ticket() string { return g.ticket }

// Require passes requests with the token to next, and the others to refuse.
func (g *Gate) Require(next, refuse http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offered := r.URL.Query().Get("token")
		known := g.hasCookie(r) || g.hasBearer(r)
		switch {
		case offered != "" && r.Method == http.MethodGet && (same(offered, g.token) || g.redeem(offered) || known):
			g.signIn(w, r)
		case known:
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", `Bearer realm="buildtrim"`)
			refuse.ServeHTTP(w, r)
		}
	})
}

func (g *Gate) hasCookie(r *http.Request) bool {
	cookie, err := r.Cookie(g.cookieName)
	return err == nil && same(cookie.Value, g.token)
}

func (g *Gate) hasBearer(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(token), g.token)
}

func (g *Gate) redeem(ticket string) bool {
	return same(ticket, g.ticket) && g.ticketUsed.CompareAndSwap(false, true)
}

// signIn moves the token from the address bar into a cookie.
func (g *Gate) signIn(w http.ResponseWriter, r *http.Request) {
	SetCookie(w, g.cookieName, g.token)
	query := r.URL.Query()
	query.Del("token")
	http.Redirect(w, r, LocalURL(r.URL.Path, query), http.StatusSeeOther)
}

// SetCookie sets a lasting cookie that scripts cannot read, and that other sites' forms and requests do not carry.
func SetCookie(w http.ResponseWriter, name, value string) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

// LocalURL joins a path and a query into an address that cannot lead to another site.
func LocalURL(path string, query url.Values) string {
	return (&url.URL{Path: "/" + strings.TrimLeft(path, "/"), RawQuery: query.Encode()}).String()
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
