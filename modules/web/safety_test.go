package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/web"
)

// views lists every address that shows something of a build.
func views(id string) []string {
	build := "/builds/" + id
	return []string{
		"/", "/?q=make", "/trends", "/retention", build, build + "?q=e", build + "/lines", build + "/line?from=2", build + "/download",
		"/api/version", "/api/builds", "/api/trends", "/api/retention", "/api" + build, "/api" + build + "/log", "/api" + build + "/search?q=e",
	}
}

func TestEveryViewNeedsTheToken(t *testing.T) {
	s := newSite(t)
	id := s.record(history.Build{Command: "make"}, "cc cart.c\n"+compileError, 2)
	for _, path := range append(views(id), "/activity", "/nowhere", "/?token=wrong") {
		s.ask(http.MethodGet, path).is(http.StatusUnauthorized).has("needs its token").lacks("cart.c", s.token)
		s.ask(http.MethodGet, path, "Authorization", "Bearer wrong").is(http.StatusUnauthorized)
	}
	s.ask(http.MethodPost, "/builds/"+id+"/delete").is(http.StatusUnauthorized)
	s.get("/builds/" + id)
	s.ask(http.MethodGet, "/static/css/base.css").is(http.StatusOK)
	s.ask(http.MethodGet, "/static/css/").is(http.StatusNotFound)
}

func TestTheTokenBecomesACookieThatSurvivesARestart(t *testing.T) {
	s := newSite(t)
	signIn := s.ask(http.MethodGet, "/trends?days=14&token="+s.token)
	signIn.leadsTo("/trends?days=14")
	cookie := signIn.Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.MaxAge <= 0 {
		t.Errorf("cookie %v, want it lasting, HttpOnly and SameSite", cookie)
	}
	s.stopAndCheck()
	serve(t, s.root).ask(http.MethodGet, "/", "Cookie", cookie.Name+"="+cookie.Value).is(http.StatusOK)

	for path, want := range map[string]os.FileMode{string(s.root): 0o700, s.root.Join("dashboard.token"): 0o600} {
		info, err := os.Stat(path)
		check(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode().Perm(), want)
		}
	}
}

func TestATokenFileAsAnEditorSavesIt(t *testing.T) {
	s := newSite(t)
	s.write(s.root.Join("dashboard.token"), s.token+"\r\n\r\n")
	if again := serve(t, s.root); again.token != s.token {
		t.Errorf("token %q, want %q", again.token, s.token)
	}
	s.write(s.root.Join("dashboard.token"), "\n")
	if _, err := web.Listen(s.root, "127.0.0.1:0"); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("an empty token file gives %v, want advice", err)
	}
}

func TestTheBrowserGetsATicketThatWorksOnce(t *testing.T) {
	s := newSite(t)
	bin := t.TempDir()
	for _, opener := range []string{"open", "xdg-open"} {
		check(t, os.WriteFile(filepath.Join(bin, opener), []byte("#!/bin/sh\nprintf %s \"$1\" >\"$PATH/url\"\n"), 0o700))
	}
	t.Setenv("PATH", bin)
	check(t, s.server.OpenBrowser())
	address, err := os.ReadFile(filepath.Join(bin, "url"))
	check(t, err)
	path := strings.TrimPrefix(string(address), s.origin)
	if strings.Contains(path, s.token) {
		t.Errorf("the token is on the command line: %s", path)
	}
	s.ask(http.MethodGet, path).leadsTo("/")
	s.ask(http.MethodGet, path).is(http.StatusUnauthorized)
}

func TestHost(t *testing.T) {
	s := newSite(t)
	for host, want := range map[string]int{
		"localhost:9000": http.StatusOK, "LOCALHOST": http.StatusOK, "[::1]:80": http.StatusOK, "127.0.0.1": http.StatusOK,
		"example.test": http.StatusForbidden, "localhost.example.test": http.StatusForbidden,
		"127.0.0.1.example.test:80": http.StatusForbidden, "0.0.0.0": http.StatusForbidden,
	} {
		s.send(http.MethodGet, "/", "Host", host).is(want)
	}
}

func TestOtherOriginsChangeNothing(t *testing.T) {
	s := newSite(t)
	build := "/builds/" + s.record(history.Build{Command: "make"}, "ok\n", 0)
	for _, path := range []string{build + "/delete", build + "/pin", "/retention/prune", "/api" + build + "/pin"} {
		s.send(http.MethodPost, path, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
		s.send(http.MethodPost, path, "Sec-Fetch-Site", "same-site").is(http.StatusForbidden) // another port of this machine
		s.send(http.MethodPost, path, "Origin", "http://example.test").is(http.StatusForbidden)
		s.send(http.MethodGet, path).is(http.StatusMethodNotAllowed)
	}
	s.get("/api" + build).lacks(`"pinned"`)
}

func TestRedirectsStayOnTheDashboard(t *testing.T) {
	s := newSite(t)
	for referrer, want := range map[string]string{
		s.origin + "/trends?days=30": "/trends?days=30",
		s.origin + "//example.test/": "/example.test/",
		s.origin + `/\example.test`:  "/%5Cexample.test",
		"http://example.test/page":   "/",
	} {
		s.send(http.MethodPost, "/theme", "Referer", referrer).leadsTo(want)
	}
}

func TestEveryViewIsStrictMaskedAndEscaped(t *testing.T) {
	s := newSite(t)
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	markup := `<img src=x onerror="alert(1)">`
	output := "start\nexport API_TOKEN\\=" + secret + "\ncart.c:1:2: error: " + markup + " " + secret + "\n"
	id := s.record(history.Build{Command: "make " + markup, Dir: "/home/" + markup}, output, 2)
	check(t, s.store.Pin(id, true))
	for _, path := range views(id) {
		r := s.get(path).lacks(secret)
		if !strings.HasPrefix(r.Header.Get("Content-Type"), "text/plain") {
			r.lacks("<img src=x", ` style=`, "<script>")
		}
		policy := r.Header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
			r.Header.Get("Cache-Control") != "no-store" || r.Header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s has the headers %v", path, r.Header)
		}
	}
	s.get("/builds/" + id).has("&lt;img src=x")
	s.get("/api/builds/" + id + "/search?q=" + secret[4:20]).has(`"lines":[]`)
}

func TestListenSaysWhatIsWrong(t *testing.T) {
	s := newSite(t)
	for addr, want := range map[string]string{
		strings.TrimPrefix(s.origin, "http://"): "already in use",
		"0.0.0.0:0":                             "not a loopback address",
		"[::]:0":                                "not a loopback address",
		"example.test:0":                        "not a loopback address",
		"8080":                                  "must be HOST:PORT",
		"localhost:70000":                       "must be HOST:PORT",
	} {
		if _, err := web.Listen(s.root, addr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Listen(%q) = %v, want %q", addr, err, want)
		}
	}
}
