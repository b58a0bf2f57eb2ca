package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// server is a running buildtrim serve.
type server struct {
	tb   testing.TB
	home *harness.Home
	cmd  *exec.Cmd
	// printed is the address that it printed, with the token.
	printed *url.URL
}

func serve(tb testing.TB, home *harness.Home, flags ...string) *server {
	tb.Helper()
	cmd := home.Command("buildtrim", append([]string{"serve", "--addr", "127.0.0.1:0", "--no-open"}, flags...)...)
	cmd.Cancel = nil // the test's context ends before its cleanup, which checks how the server stops
	stdout, err := cmd.StdoutPipe()
	harness.Check(tb, err)
	harness.Check(tb, cmd.Start())
	s := &server{tb: tb, home: home, cmd: cmd}
	tb.Cleanup(func() { s.stop(syscall.SIGTERM) })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	harness.Check(tb, err)
	s.printed, err = url.Parse(strings.TrimSpace(line))
	harness.Check(tb, err)
	return s
}

// stop signals the server, which must exit with status 0.
func (s *server) stop(signal os.Signal) {
	if s.cmd.ProcessState != nil {
		return
	}
	harness.Check(s.tb, s.cmd.Process.Signal(signal))
	if err := s.cmd.Wait(); err != nil {
		s.tb.Errorf("serve after %v: %v", signal, err)
	}
}

func (s *server) url(path string) string { return "http://" + s.printed.Host + path }

// fetch copies the body of a page to w.
func (s *server) fetch(path string, w io.Writer) error {
	request, err := http.NewRequest(http.MethodGet, s.url(path), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.printed.Query().Get("token"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, response.Status)
	}
	_, err = io.Copy(w, response.Body)
	return err
}

// latest returns the path of the newest build's page, or "" if there is none.
func (s *server) latest(filters string) string {
	s.tb.Helper()
	var body strings.Builder
	harness.Check(s.tb, s.fetch("/api/builds?"+filters, &body))
	var page struct{ Builds []struct{ ID string } }
	harness.Check(s.tb, json.Unmarshal([]byte(body.String()), &page))
	if len(page.Builds) == 0 {
		return ""
	}
	return "/builds/" + page.Builds[0].ID
}

// build records a run of a stand-in make, and returns the path of its page.
func (s *server) build(target, script string) string {
	s.tb.Helper()
	s.home.Tool("make", script)
	s.home.Run("", "buildtrim", "run", "--", "make", target)
	return s.latest("")
}

// startBuild starts a build that prints what is written to it, and fails once that is closed.
func (s *server) startBuild() (path string, output io.WriteCloser) {
	s.tb.Helper()
	s.home.Tool("ninja", "cat; exit 1")
	cmd := s.home.Command("buildtrim", "run", "--", "ninja")
	output, err := cmd.StdinPipe()
	harness.Check(s.tb, err)
	harness.Check(s.tb, cmd.Start())
	s.tb.Cleanup(func() {
		_ = output.Close()
		_ = cmd.Wait()
	})
	harness.Eventually(s.tb, "a running build", func() bool {
		path = s.latest("verdict=running")
		return path != ""
	})
	return path, output
}

// failingLog is a script that prints 50,000 numbered lines, with errors on two of them and a needle on three.
const failingLog = `awk 'BEGIN { for (i = 1; i <= 50000; i++) {
	if (i == 20000) print "cart.c:12:5: error: use of undeclared identifier <total>"
	else if (i == 40000) print "tax.c:3:1: error: unknown type name money"
	else if (i % 15000 == 7 && i > 7) print "found a Needle"
	else print "step " i } }'; exit 2`

func TestServeStopsCleanly(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
		s := serve(t, harness.NewHome(t))
		harness.Check(t, s.fetch("/", io.Discard))
		s.stop(signal)
	}
}

func TestServeOnABusyPort(t *testing.T) {
	s := serve(t, harness.NewHome(t))
	second := s.home.Run("", "buildtrim", "serve", "--no-open", "--addr", s.printed.Host)
	harness.Contains(t, second.Stderr, "port "+s.printed.Port()+" is already in use", "--addr 127.0.0.1:0")
	if second.Exit != 1 {
		t.Errorf("exit status %d, want 1", second.Exit)
	}
}

func TestServeOpensTheBrowser(t *testing.T) {
	home := harness.NewHome(t)
	for _, opener := range []string{"open", "xdg-open"} {
		home.Tool(opener, `printf %s "$1" >draft && mv draft opened`)
	}
	s := serve(t, home, "--no-open=false")
	harness.Eventually(t, "the browser is opened", func() bool { return home.Exists("opened") })
	tab := newBrowser(t, s).blankTab()
	tab.navigate(home.Read("opened"))
	tab.sees("main", "No builds yet")
}
