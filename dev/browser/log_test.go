package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestMovingThroughALog(t *testing.T) {
	s, tab := start(t)
	build := s.build("all", failingLog)
	tab.visit(build)
	tab.selects(20000)
	tab.press("n")
	tab.selects(40000)
	tab.isAt(build + "?line=40000#L40000")
	tab.press("n")
	tab.selects(20000)
	tab.press("p")
	tab.selects(40000)
	tab.press("G")
	tab.showsLine(50000)
	tab.press("g")
	tab.showsLine(1)
	tab.press(":33,333" + kb.Enter)
	tab.selects(33333)
	tab.click("#log-position")
	tab.until(`Math.abs($(".line").id.slice(1) - 25000) < 1000`)
}

func TestLinksToLines(t *testing.T) {
	s, tab := start(t)
	build := s.build("all", failingLog)
	tab.visit(build + "#L12345")
	tab.selects(12345)
	tab.click("#L12347 > a")
	tab.click("#L12350 > a", chromedp.ButtonModifiers(chromedp.ModifierShift))
	link := build + "?line=12347#L12347-L12350"
	tab.isAt(link)

	other := tab.signedIn()
	other.visit(link)
	other.selects(12347)
	other.counts(".line.selected", 4)
}

func TestScrollingSlidesTheWindow(t *testing.T) {
	s, tab := start(t)
	tab.visit(s.build("all", failingLog))
	tab.selects(20000)
	const unbroken = `[...$(".lines").children].every((line, i, all) => all.length <= 1500 && line.id == "L" + (+all[0].id.slice(1) + i))`
	tab.until(`($("#log-scroller").scrollTop = 1e9, $(".line").id.slice(1) > 22000)`)
	tab.until(unbroken)
	tab.until(`($("#log-scroller").scrollTop = 0, $(".line").id.slice(1) < 19000)`)
	tab.until(unbroken)
}

func TestSearchingALog(t *testing.T) {
	s, tab := start(t)
	tab.visit(s.build("all", failingLog))
	const status = "#log-search output"
	tab.press("/needle")
	tab.sees(status, "1 of 3")
	tab.selects(15007)
	tab.sees("#L15007 mark", "Needle")
	tab.press(kb.Enter + kb.Enter)
	tab.sees(status, "3 of 3")
	tab.selects(45007)
	tab.click("#log-search [name=back]")
	tab.selects(30007)

	tab.press("/step")
	tab.sees(status, "1 of 1,000+")
	tab.press(" nowhere")
	tab.sees(status, "No matches")
	tab.counts("mark", 0)
}
