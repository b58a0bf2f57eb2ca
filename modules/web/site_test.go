package web_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
	"github.com/buildtrim/buildtrim/modules/web"
)

const compileError = "cart.c:12:5: error: use of undeclared identifier 'total'\n"

// site is a running dashboard over a store of its own.
type site struct {
	testing.TB
	root         config.Root
	store        *history.Store
	server       *web.Server
	origin       string
	token        string
	stopAndCheck func()
}

func newRoot(tb testing.TB) config.Root {
	tb.Setenv("TMPDIR", tb.TempDir()) // where a spool would be
	return config.Root(filepath.Join(tb.TempDir(), "build-trimmer"))
}

func newSite(tb testing.TB) *site { return serve(tb, newRoot(tb)) }

func serve(tb testing.TB, root config.Root) *site {
	tb.Helper()
	server, err := web.Listen(root, "127.0.0.1:0")
	check(tb, err)
	address, err := url.Parse(server.URL())
	check(tb, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx) }()
	s := &site{
		TB: tb, root: root, store: history.Open(root, config.Default()), server: server,
		origin: "http://" + address.Host, token: address.Query().Get("token"),
	}
	s.stopAndCheck = sync.OnceFunc(func() {
		cancel()
		check(tb, <-done)
	})
	tb.Cleanup(s.stopAndCheck)
	return s
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (s *site) write(path, text string) {
	s.Helper()
	check(s, os.MkdirAll(filepath.Dir(path), 0o700))
	check(s, os.WriteFile(path, []byte(text), 0o600))
}

// begin starts a build as the recorder would. The function that it returns writes the output and ends the build.
func (s *site) begin(b *history.Build) (*history.Recording, func(output string, exit int)) {
	s.Helper()
	b.Argv = strings.Fields(b.Command)
	b.Tool, b.Key, b.Dir = b.Argv[0], b.Command, cmp.Or(b.Dir, "/home/dev/shop")
	recording, err := s.store.Begin(b)
	check(s, err)
	return recording, func(output string, exit int) {
		trimmer := trim.New(trim.Options{Argv: b.Argv, Dir: b.Dir})
		_, err := io.WriteString(io.MultiWriter(recording, trimmer), output)
		check(s, err)
		b.Report = trimmer.Finish(trim.Exit{Code: exit})
		s.store.Compare(b)
		b.Shown = cmp.Or(b.Shown, b.Report.Digest(trim.DigestOptions{Change: b.Change.String()}))
		check(s, recording.Finish(b))
	}
}

// record stores a finished build, and returns its id.
func (s *site) record(b history.Build, output string, exit int) string {
	s.Helper()
	_, finish := s.begin(&b)
	finish(output, exit)
	return b.ID
}

func daysAgo(n int) time.Time { return time.Now().AddDate(0, 0, -n) }

// reply is a response with its body read.
type reply struct {
	*http.Response
	tb   testing.TB
	text string
}

// ask sends a request without the token, with headers given as pairs of name and value. It follows no redirect.
func (s *site) ask(method, path string, headers ...string) reply {
	s.Helper()
	request, err := http.NewRequest(method, s.origin+path, nil)
	check(s, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return s.do(request)
}

func (s *site) do(request *http.Request) reply {
	s.Helper()
	response, err := http.DefaultTransport.RoundTrip(request)
	check(s, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(s, err)
	return reply{response, s.TB, string(body)}
}

// send is ask with the token.
func (s *site) send(method, path string, headers ...string) reply {
	s.Helper()
	return s.ask(method, path, append(headers, "Authorization", "Bearer "+s.token)...)
}

// get fetches what must be there.
func (s *site) get(path string) reply {
	s.Helper()
	return s.send(http.MethodGet, path).is(http.StatusOK)
}

func (r reply) is(status int) reply {
	r.tb.Helper()
	if r.StatusCode != status {
		r.tb.Fatalf("%s %s: status %d, want %d\n%s", r.Request.Method, r.Request.URL, r.StatusCode, status, r.text)
	}
	return r
}

func (r reply) leadsTo(location string) {
	r.tb.Helper()
	if got := r.is(http.StatusSeeOther).Header.Get("Location"); got != location {
		r.tb.Errorf("%s leads to %q, want %q", r.Request.URL, got, location)
	}
}

func (r reply) has(parts ...string) reply   { r.tb.Helper(); return r.holds(true, parts) }
func (r reply) lacks(parts ...string) reply { r.tb.Helper(); return r.holds(false, parts) }

func (r reply) holds(want bool, parts []string) reply {
	r.tb.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) != want {
			r.tb.Errorf("%s holds %q: %v, want %v", r.Request.URL, part, !want, want)
		}
	}
	return r
}

func decode[T any](r reply) T {
	r.tb.Helper()
	var value T
	check(r.tb, json.Unmarshal([]byte(r.text), &value))
	return value
}
