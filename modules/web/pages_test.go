package web_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
)

func (s *site) listed(query string) []string {
	s.Helper()
	var ids []string
	for _, b := range decode[history.Page](s.get("/api/builds?" + query)).Builds {
		ids = append(ids, b.ID)
	}
	return ids
}

func TestAnEmptyStore(t *testing.T) {
	s := newSite(t)
	s.get("/").has("No builds yet", "buildtrim install", "buildtrim run --")
	s.get("/trends").has("No builds yet")
	s.get("/retention").has("0 B", "7 days").lacks("NaN")
	s.get("/?q=anything").has("No builds match")
	s.get("/api/builds").has(`"builds":[]`)
}

func TestHistoryFilters(t *testing.T) {
	s := newSite(t)
	old := s.record(history.Build{Command: "cargo build", Dir: "/home/dev/a b&c", Started: daysAgo(2)}, "ok\n", 0)
	failed := s.record(history.Build{Command: "make all", Session: "s1"}, compileError, 2)
	running := history.Build{Command: "make test"}
	_, finish := s.begin(&running)
	defer finish("", 0)
	check(t, s.store.Pin(old, true))

	for query, want := range map[string][]string{
		"":                  {running.ID, failed, old},
		"verdict=Failed":    {failed},
		"verdict=running":   {running.ID},
		"q=+undeclared+":    {failed},
		"q=%22undeclared+(": {failed},
		"tool=make":         {running.ID, failed},
		"session=s1":        {failed},
		"pinned=1":          {old},
		"project=" + url.QueryEscape("/home/dev/a b&c"): {old},
		"day=" + daysAgo(2).Format(time.DateOnly):       {old},
	} {
		if got := s.listed(query); !slices.Equal(got, want) {
			t.Errorf("?%s lists %v, want %v", query, got, want)
		}
		for _, id := range want {
			s.get("/?" + query).has(`href="/builds/` + id + `"`)
		}
	}
	s.get("/").has("Running now", "use of undeclared identifier", "shop")

	next := decode[history.Page](s.get("/api/builds?limit=2")).Next
	s.get("/?limit=2").has("before=" + next)
	if got := s.listed("before=" + next); !slices.Equal(got, []string{old}) {
		t.Errorf("the second page lists %v, want %s", got, old)
	}
}

func TestBadParametersAreNamed(t *testing.T) {
	s := newSite(t)
	build := "/builds/" + s.record(history.Build{Command: "make"}, "ok\n", 0)
	for path, name := range map[string]string{
		"/builds?verdict=green": "verdict", "/builds?day=monday": "day", "/builds?limit=5000": "limit", "/builds?before=!": "before",
		"/builds?pinned=maybe": "pinned", "/trends?days=0": "days", build + "/log?from=x": "from", build + "/log?count=1001": "count",
		build + "/search": "q",
	} {
		s.send(http.MethodGet, "/api"+path).is(http.StatusBadRequest).has(`\"` + name + `\"`)
	}
}

func TestTheVersionFollowsBuilds(t *testing.T) {
	s := newSite(t)
	seen := []string{s.get("/api/version").text}
	changed := func(after string) {
		t.Helper()
		now := s.get("/api/version").text
		if slices.Contains(seen, now) {
			t.Errorf("the version is the same after %s", after)
		}
		seen = append(seen, now)
	}
	_, finish := s.begin(&history.Build{Command: "make"})
	changed("a start")
	finish("ok\n", 0)
	changed("an end")
}

func TestABuildPage(t *testing.T) {
	s := newSite(t)
	other := "tax.c:3:1: error: unknown type name 'money'\n"
	first := s.record(history.Build{Command: "make"}, compileError, 2)
	second := s.record(history.Build{Command: "make", Shown: "exactly\n  this"}, "cc\n"+compileError+other, 2)
	third := s.record(history.Build{Command: "make"}, "ok\n", 0)

	s.get("/builds/"+second).has("exactly\n  this", "cart.c:12:5", "?line=2#L2", "?line=3#L3", "in 7 days",
		`href="/builds/`+first+`">the last run`, "1 new", "1 still failing")
	s.get("/builds/"+third).has("2 fixed", "unknown type name", "No problems.")
	s.get("/api/builds/"+second).has(`"verdict":"failed"`, `"expires":`, `"still_failing":1`)
}

func TestAMissingBuild(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{"/builds/zzzzzzzz", "/builds/..%2Fconfig", "/builds/zzzzzzzz/download", "/api/builds/zzzzzzzz"} {
		s.send(http.MethodGet, path).is(http.StatusNotFound).has("has expired or does not exist", "after 7 days")
	}
	s.send(http.MethodGet, "/nowhere").is(http.StatusNotFound).has("no such page")
}

func TestTrends(t *testing.T) {
	s := newSite(t)
	s.record(history.Build{Command: "make", Started: daysAgo(1)}, compileError, 2)
	s.record(history.Build{Command: "make"}, compileError, 2)
	s.record(history.Build{Command: "go test -v"}, "=== RUN   TestSlow\n--- PASS: TestSlow (3.50s)\nPASS\nok  \tshop\t3.6s\n", 0)

	s.get("/trends").has("33% passed, 2 failed", "undeclared identifier", "2 builds", "TestSlow", "3.5s", "/?day=").lacks("NaN")
	if stats := decode[history.Stats](s.get("/api/trends?days=30")); len(stats.Days) != 30 || stats.Total.Failed != 2 {
		t.Errorf("%d days and %d failures, want 30 and 2", len(stats.Days), stats.Total.Failed)
	}
}

func TestPinDeleteAndPrune(t *testing.T) {
	s := newSite(t)
	kept := "/builds/" + s.record(history.Build{Command: "make kept", Started: daysAgo(5)}, "ok\n", 0)
	old := "/builds/" + s.record(history.Build{Command: "make old", Started: daysAgo(5)}, "ok\n", 0)
	fresh := "/builds/" + s.record(history.Build{Command: "make fresh"}, "ok\n", 0)

	s.send(http.MethodPost, kept+"/pin", "Referer", s.origin+kept).leadsTo(kept)
	s.get(kept).has("Never: pinned")
	s.get("/retention").has("make kept")
	s.send(http.MethodPost, "/retention/prune").leadsTo("/retention?pruned=0&freed=0")

	s.write(s.root.ConfigFile(), "retention_days = 2\n") // takes effect without a restart
	for _, query := range []string{"?dry_run", "?dry_run=", "?dry_run=true"} {
		s.send(http.MethodPost, "/api/retention/prune"+query).is(http.StatusOK).has(`"builds":1`, `"dry_run":true`)
	}
	inBody, err := http.NewRequest(http.MethodPost, s.origin+"/api/retention/prune", strings.NewReader("dry_run=true"))
	check(t, err)
	inBody.Header.Set("Authorization", "Bearer "+s.token)
	s.do(inBody).is(http.StatusBadRequest).has("dry_run")
	s.get(old)
	s.send(http.MethodPost, "/api/retention/prune").is(http.StatusOK)
	s.send(http.MethodGet, old).is(http.StatusNotFound).has("after 2 days")
	s.get(kept)

	s.send(http.MethodPost, fresh+"/delete", "Referer", s.origin+fresh).leadsTo("/?deleted=1")
	s.send(http.MethodGet, fresh).is(http.StatusNotFound)

	running := history.Build{Command: "make"}
	_, finish := s.begin(&running)
	defer finish("", 0)
	s.send(http.MethodDelete, "/api/builds/"+running.ID).is(http.StatusConflict).has("still running")
}

func TestTheServerPrunesUnasked(t *testing.T) {
	root := newRoot(t)
	before := &site{TB: t, store: history.Open(root, config.Default())}
	log := before.store.LogPath(before.record(history.Build{Command: "make", Started: daysAgo(8)}, "ok\n", 0))
	before.record(history.Build{Command: "make"}, "ok\n", 0)
	serve(t, root).stopAndCheck()
	if _, err := os.Stat(log); err == nil {
		t.Error("an expired log is still there")
	}
}

func TestActivity(t *testing.T) {
	s := newSite(t)
	const session = "0b7e6f0e-1111-4222-8333-444455556666"
	s.write(filepath.Join(s.root.ClaudeDir(), "projects", "shop", session+".jsonl"),
		`{"type":"user","timestamp":"2027-01-02T10:00:00Z","cwd":"/home/dev/shop","gitBranch":"HEAD","message":{"role":"user","content":"Fix <the> cart"}}
{"type":"assistant","timestamp":"2027-01-02T10:01:30Z","message":{"id":"m1","role":"assistant","usage":{"input_tokens":12000},`+
			`"content":[{"type":"tool_use","id":"t1","name":"Read","input":{"file_path":"/home/dev/shop/cart.c"}}]}}
{"type":"user","timestamp":"2027-01-02T10:01:30Z","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":"int total;"}]}}
`)
	id := s.record(history.Build{Command: "make", Session: session}, compileError, 2)

	s.get("/").lacks(`href="/activity"`)
	for _, path := range []string{"/activity", "/activity/" + session} {
		s.send(http.MethodGet, path).is(http.StatusNotFound).has("buildtrim enable activity").lacks("Fix")
	}

	s.write(s.root.ConfigFile(), `companions = ["activity"]`)
	s.get("/builds/" + id).has(`href="/activity/` + session)
	s.get("/activity").has("Fix &lt;the&gt; cart")
	s.get("/activity/"+session).has("1m 30s", "12k", "<code>cart.c", `href="/builds/`+id).lacks("NaN", "HEAD")
	s.get("/api/activity/" + session).has(id)
	s.send(http.MethodGet, "/activity/unknown").is(http.StatusNotFound).has("no transcript")
}
