package browser

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

const (
	passing = "echo built"
	failing = "echo 'cart.c:12:5: error: use of undeclared identifier <total>'; exit 2"
)

func TestSigningIn(t *testing.T) {
	s := serve(t, harness.NewHome(t))
	tab := newBrowser(t, s).blankTab()
	tab.visit("/")
	tab.sees("main", "needs its token")
	tab.navigate(s.printed.String())
	tab.isAt("/")
	tab.sees("main", "buildtrim install")
	tab.until(`document.cookie == ""`)
}

func TestFiltersLiveInTheAddress(t *testing.T) {
	s, tab := start(t)
	failed := s.build("cart", failing)
	s.build("docs", passing)
	tab.counts("tr.row", 2)

	tab.press("/undeclared")
	tab.isAt("/?q=undeclared")
	tab.counts("tr.row", 1)
	tab.sees("tr.row", "identifier <total>")
	tab.press(kb.Escape + "j" + kb.Enter)
	tab.isAt(failed)
	tab.do(chromedp.NavigateBack())
	tab.until(`$("[name=q]").value == "undeclared"`)
	tab.counts("tr.row", 1)

	tab.click(".chips .verdict.passed")
	tab.isAt("/?q=undeclared&verdict=passed")
	tab.sees("#builds", "No builds match")
}

func TestABuildBesideItsDigest(t *testing.T) {
	s, tab := start(t)
	s.build("all", failingLog)
	tab.visit(s.build("all", failingLog))
	tab.sees("#shown", "FAILED make")
	tab.sees("#problems", "use of undeclared identifier <total>")
	tab.sees("#summary", "2 still failing")
	tab.sees("#summary", "in 7 days")
	tab.until(`$("#shown").offsetTop == $("#problems").offsetTop`)
	tab.click(`#problems [data-line="40000"]`)
	tab.selects(40000)
}

func TestTrendsHaveChartsWithTooltips(t *testing.T) {
	s, tab := start(t)
	s.build("all", failing)
	s.build("all", passing)
	tab.press("2")
	tab.sees(".tiles", "50% passed, 1 failed")
	tab.sees("main", "use of undeclared identifier")
	tab.until(`$(".plot rect.failed").getBoundingClientRect().height > 50 && $(".multiples circle")`)

	const today = ".column:last-child"
	x, y := tab.centre(today)
	tab.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
	tab.until(`$(%q).offsetWidth > 50`, today+" .tooltip")
	tab.run(`$("` + today + `").focus()`)
	tab.press(kb.ArrowLeft)
	tab.sees(".column:focus .tooltip", "Yesterday")
	tab.click(today)
	tab.counts("tr.row", 2)
}

func TestPinDeleteAndPrune(t *testing.T) {
	s, tab := start(t)
	build := s.build("all", failing)
	tab.visit(build)
	tab.click(`[action$="/pin"] button`)
	tab.sees("#summary", "Never: pinned")

	tab.press("3")
	tab.sees(".stored", "make all")
	tab.counts(".figures tbody tr", 8) // today and the next seven days
	tab.click("#prune button")
	tab.sees(".notice", "Nothing was due")

	tab.click(".stored [popovertarget]")
	tab.click(".stored .danger")
	tab.isAt("/retention")
	tab.counts(".stored", 0)
	tab.visit(build)
	tab.sees("main", "This build has expired or does not exist")
}

func TestThemes(t *testing.T) {
	_, tab := start(t)
	const isDark = `(parseInt(getComputedStyle(document.documentElement).backgroundColor.slice(4)) < 128)`
	tab.systemTheme("dark")
	tab.until(isDark)
	tab.click("[name=theme][value=light]")
	tab.until(`$("[value=light]").ariaPressed == "true" && !` + isDark)
	tab.systemTheme("light")
	tab.click("[name=theme][value=dark]")
	tab.until(isDark)
	tab.visit("/retention")
	tab.until(isDark)
}

func TestEveryPageFitsAPhone(t *testing.T) {
	s, tab := start(t)
	long := strings.Repeat("LongName", 40)
	script := "echo '" + long + ".c:1:2: error: " + long + "'; " + failingLog
	s.build(long, script)
	build := s.build(long, script)
	s.home.Must("buildtrim", "enable", "activity")
	s.home.Write(filepath.Join(s.home.Config, "projects", "shop", "0b7e6f0e-1111-4222-8333-444455556666.jsonl"),
		`{"type":"user","timestamp":"2027-01-02T10:00:00Z","cwd":"/home/dev/shop","message":{"role":"user","content":"`+long+`"}}
{"type":"assistant","timestamp":"2027-01-02T10:01:00Z","message":{"id":"m1","role":"assistant","content":[{"type":"text","text":"Done."}]}}
`)

	tab.do(chromedp.EmulateViewport(360, 740))
	const fits = `document.documentElement.scrollWidth <= 360`
	for _, path := range []string{"/", build, "/trends", "/retention", "/builds/zzzzzzzz", "/activity"} {
		tab.visit(path)
		tab.until("%s /* %s */", fits, path)
	}
	tab.click(".conversation")
	tab.sees("main", "Time per turn")
	tab.until(fits)
}

func TestWithoutJavaScript(t *testing.T) {
	s, tab := start(t)
	build := s.build("all", failingLog)
	s.build("docs", passing)
	tab.withoutScripts()
	tab.visit("/")
	tab.until(`$("#connection").hidden`)
	tab.click("[name=q]")
	tab.press("undeclared" + kb.Enter)
	tab.counts("tr.row", 1)
	tab.click("tr.row")
	tab.selects(20000)

	tab.click(`[data-stop="1"]`)
	tab.selects(40000)
	tab.click("#log .pager a:last-child")
	tab.sees("#log .pager", "Lines 40,190 to 40,389")
	tab.click("#log-search [name=q]")
	tab.press("needle" + kb.Enter)
	tab.selects(15007)
	tab.click("#log-search button")
	tab.selects(30007)

	tab.click("#summary [popovertarget]")
	tab.click("#summary .danger")
	tab.sees(".notice", "were deleted")
	tab.counts(`[href="`+build+`"]`, 0)
}
