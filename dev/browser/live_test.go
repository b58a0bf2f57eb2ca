package browser

import (
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func write(t *testing.T, w io.Writer, text string) {
	t.Helper()
	_, err := io.WriteString(w, text)
	harness.Check(t, err)
}

func TestTheHistoryUpdatesWithoutAReload(t *testing.T) {
	s, tab := start(t)
	tab.sees("main", "No builds yet")
	tab.run(`window.sameDocument = true`)
	first := s.build("docs", passing)
	tab.sees("tr.row", "make docs")
	tab.press("j")

	_, output := s.startBuild()
	tab.sees("tr.row", "Running")
	tab.until(`$("link[rel=icon]").href.includes("running")`)
	write(t, output, "cart.c:1:2: error: no cart\n")
	harness.Check(t, output.Close())
	tab.sees("tr.row", "Failed")
	tab.sees("tr.row", "no cart")
	tab.until(`window.sameDocument && document.activeElement.pathname == %q`, first)
}

func TestTheLiveTail(t *testing.T) {
	s, tab := start(t)
	build, output := s.startBuild()
	tab.visit(build)
	write(t, output, "one\nhalf a li")
	tab.sees("#L2", "half a li")
	write(t, output, "ne\n"+strings.Repeat("more\n", 4998))
	tab.showsLine(5000)
	tab.until(`scrollY == 0 && $("#L5000").getBoundingClientRect().bottom <= innerHeight`)

	// A reader who has scrolled up is left in peace.
	tab.press("g")
	tab.sees("#L2", "half a line")
	write(t, output, "cart.c:1:2: error: no cart\n")
	tab.sees("#log-toolbar", "5,001 lines")
	tab.sees("#problems", "no cart")
	tab.showsLine(1)

	tab.press("G")
	tab.showsLine(5001)
	write(t, output, "the end\n")
	harness.Check(t, output.Close())
	tab.sees("#shown", "FAILED ninja")
	tab.showsLine(5002)
	tab.until(`document.title.startsWith("Failed") && $("#L5001").matches(".cause")`)
}

// A browser opens at most six connections to a host.
func TestManyTabs(t *testing.T) {
	s, first := start(t)
	build, output := s.startBuild()
	tabs := []*tab{first}
	for range 8 {
		tabs = append(tabs, first.signedIn())
	}
	for _, tab := range tabs {
		tab.visit(build)
	}
	for i, tab := range tabs {
		line := fmt.Sprintf("for tab %d", i)
		write(t, output, line+"\n")
		tab.toFront()
		tab.sees(".lines", line)
	}
}

func TestATabOutlivesARestart(t *testing.T) {
	s, tab := start(t)
	tab.sees("#connection", "Live")
	s.stop(syscall.SIGINT)
	tab.sees("#connection", "Offline")
	serve(t, s.home, "--addr", s.printed.Host).build("docs", passing)
	tab.sees("tr.row", "make docs")
	tab.sees("#connection", "Live")
}

func TestABuildThatIsDeletedWhileOpen(t *testing.T) {
	s, tab := start(t)
	build := s.build("all", failing)
	tab.visit(build)
	other := tab.signedIn()
	other.visit(build)
	other.click("#summary [popovertarget]")
	other.click("#summary .danger")
	tab.toFront()
	tab.sees("main", "has expired or does not exist")
}
