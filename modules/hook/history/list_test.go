package history

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

func TestFilters(t *testing.T) {
	s, now := newStore(t), time.Now()
	a := run(t, s, Build{Started: now.Add(-3 * time.Hour), Session: "one"}, compileError+"./cart.go:20:2: missing return\n", 1)
	b := run(t, s, Build{Started: now.Add(-2 * time.Hour), Dir: "/no/such/shop"}, goTests("FAIL TestCartTotal"), 1)
	c := run(t, s, Build{Started: now.Add(-time.Hour), Argv: []string{"make", "--token=s3cr3tvalue", "naïve"}, Tool: "make"}, "", 0)
	running := &Build{Session: "one"}
	defer begin(t, s, running, "").die()

	for _, test := range []struct {
		filter Filter
		want   []string
	}{
		{Filter{}, ids(running, c, b, a)},
		{Filter{Project: "/no/such/app"}, ids(running, c, a)},
		{Filter{Project: "/no/such"}, nil},
		{Filter{Tool: "go", Verdict: trim.Failed}, ids(b, a)},
		{Filter{Session: "one"}, ids(running, a)},
		{Filter{Branch: "one"}, nil},
		{Filter{Key: b.Key}, ids(b)},
		{Filter{Since: b.Started, Until: c.Started}, ids(b)},
		{Filter{Since: now.AddDate(1000, 0, 0)}, nil},
		{Filter{Before: c.ID}, ids(b, a)},
		{Filter{Text: "go test"}, ids(running, b, a)},
		{Filter{Text: "TOTAL"}, ids(b, a)},
		{Filter{Text: "total", Project: "/no/such/shop"}, ids(b)},
		{Filter{Text: "cart.go:12"}, ids(a)},
		{Filter{Text: "undefined: total"}, ids(a)},
		{Filter{Text: "returns"}, ids(a)},
		{Filter{Text: "TestCart"}, ids(b)},
		{Filter{Text: "naive"}, ids(c)},
		{Filter{Text: c.ID}, ids(c)},
		{Filter{Text: "s3cr3tvalue"}, nil},
		{Filter{Text: "undefined OR make"}, nil},
		{Filter{Text: "total NOT undefined"}, nil},
		{Filter{Text: `"total" (undefined) * ^ -`}, ids(a)},
		{Filter{Text: "tags:total"}, nil},
		{Filter{Text: "total\x00\xff"}, ids(b, a)},
		{Filter{Text: `'"; --`}, nil},
		{Filter{Text: Filter{Tool: "go"}.tags()}, nil},
	} {
		if got := listed(t, s, test.filter); !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %v, want %v", test.filter, got, test.want)
		}
	}
	equal(t, "the problem that matched", must(s.List(Filter{Text: "missing"}))(t).Builds[0].Problem, "cart.go:20: missing return")
	equal(t, "facets", must(s.Facets())(t), Facets{Projects: []string{"/no/such/app", "/no/such/shop"}, Tools: []string{"go", "make"}})
	equal(t, "faults", s.Faults(), nil)
}

func FuzzSearchWordsStayText(f *testing.F) {
	for _, seed := range []string{`"`, `a"b`, "NEAR(a b)", "a AND", "{text}: a", "a*", "\u0301", "½ ²", "a\x00b", strings.Repeat("é ", 999)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check(t, inMemory(nil, func(x *index) error {
			_, err := x.list(Filter{Text: text, Tool: text}, 1)
			return err
		}))
	})
}

func TestPagesCoverEveryBuildOnce(t *testing.T) {
	s, started := newStore(t), time.Now()
	var want []string
	for range 10 {
		want = append(want, run(t, s, Build{Started: started}, compileError, 1).ID) // all in the same instant
	}
	for _, f := range []Filter{{Limit: 3}, {Limit: 5, Text: "undefined"}} {
		var got []string
		for more := true; more; more = f.Before != "" {
			page := must(s.List(f))(t)
			for _, b := range page.Builds {
				got = append(got, b.ID)
			}
			f.Before = page.Next
		}
		equal(t, "builds", sorted(got), sorted(want))
	}
	_, err := s.List(Filter{Before: "nonsense!"})
	equal(t, "a bad cursor is refused", errors.Is(err, ErrBadCursor), true)
}

func TestLatestAndFindProject(t *testing.T) {
	s := newStore(t)
	run(t, s, Build{Started: time.Now().AddDate(1, 0, 0)}, passingBuild, 0)
	b := run(t, s, Build{}, passingBuild, 0)
	run(t, s, Build{Dir: "/no/such/shop"}, passingBuild, 0)
	equal(t, "latest, after the clock was put back", must(s.Latest(b.Dir))(t), b.ID)
	_, err := s.Latest("/no/such/other")
	equal(t, "no builds is an error", err != nil, true)

	equal(t, "by name", must(s.FindProject("Shop"))(t), "/no/such/shop")
	equal(t, "by path", must(s.FindProject("/no/such/shop/"))(t), "/no/such/shop")
	run(t, s, Build{Dir: "/no/other/shop"}, passingBuild, 0)
	_, err = s.FindProject("shop")
	equal(t, "an ambiguous name is an error", err != nil, true)
}

func TestVersionChangesOnlyWithTheBuilds(t *testing.T) {
	s, b := newStore(t), &Build{}
	version := s.Version()
	changed := func(after string, want bool) {
		t.Helper()
		now := s.Version()
		equal(t, "changed after "+after, now != version, want)
		version = now
	}
	r := begin(t, s, b, "")
	changed("a start", true)
	b.Report = &trim.Report{Verdict: trim.Passed}
	check(t, r.Finish(b))
	changed("an end", true)
	listed(t, s, Filter{})
	changed("a query", false)
	check(t, s.Pin(b.ID, true))
	changed("a pin", true)
	check(t, s.Delete(b.ID))
	changed("a deletion", true)
}
