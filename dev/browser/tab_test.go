package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// patience is how long a step may take on a loaded machine.
const patience = time.Minute

// browser is a Chromium with an empty profile.
type browser struct {
	*testing.T
	ctx    context.Context
	server *server
}

func newBrowser(t *testing.T, s *server) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		stopAllocator()
	})
	harness.Check(t, chromedp.Do(ctx))
	return &browser{t, ctx, s}
}

func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{cmp.Or(os.Getenv("BUILDTRIM_CHROMIUM"), "chromium"), "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no Chromium: install it, or name it in BUILDTRIM_CHROMIUM")
	return ""
}

// tab is one tab. The test fails if a script in it throws, or if the page breaks its own security policy.
type tab struct{ browser }

func (b *browser) blankTab() *tab {
	b.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	harness.Check(b, chromedp.Do(ctx))
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				b.Errorf("console: %s", message)
			}
		}
	}()
	t := &tab{browser{b.T, ctx, b.server}}
	b.Cleanup(func() {
		if b.Failed() {
			text, _ := evaluate[string](t, `location.href + "\n" + document.body.innerText`)
			b.Log(harness.Excerpt(text))
		}
		closeTab()
		<-done
	})
	return t
}

// signedIn opens the address that the server printed in a new tab.
func (b *browser) signedIn() *tab {
	b.Helper()
	t := b.blankTab()
	t.navigate(b.server.printed.String())
	return t
}

// start gives a new user a dashboard with one tab on it.
func start(t *testing.T) (*server, *tab) {
	t.Helper()
	s := serve(t, harness.NewHome(t))
	return s, newBrowser(t, s).signedIn()
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	harness.Check(t, chromedp.Do(ctx, steps...))
}

func (t *tab) navigate(address string) { t.Helper(); t.do(chromedp.Navigate(address)) }
func (t *tab) visit(path string)       { t.Helper(); t.navigate(t.server.url(path)) }

// press types as a keyboard does, with the text in the key-down event. chromedp.KeyEvent sends the text by itself,
// so a shortcut's key would also be typed.
func (t *tab) press(keys string) {
	t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(t.ctx, input.DispatchKeyEvent, *event)
			harness.Check(t, err)
		}
	}
}

func (t *tab) click(selector string, options ...chromedp.MouseOption) {
	t.Helper()
	x, y := t.centre(selector)
	t.do(chromedp.MouseClickXY(x, y, options...))
}

// centre waits for an element, scrolls to it, and returns its place in the window.
func (t *tab) centre(selector string) (x, y float64) {
	t.Helper()
	t.until(`document.readyState == "complete" && $(%q).checkVisibility()`, selector)
	point, err := evaluate[[2]float64](t, fmt.Sprintf(`$(%q).scrollIntoView({block: "nearest"});
		const box = $(%[1]q).getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2]`, selector))
	harness.Check(t, err)
	return point[0], point[1]
}

// evaluate runs statements in the page, with $ for querySelector, and returns the value of the last.
func evaluate[T any](t *tab, script string) (T, error) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T]("{ const $ = (s) => document.querySelector(s); "+script+" }"))
}

func (t *tab) run(script string) {
	t.Helper()
	_, err := evaluate[bool](t, script+"; true")
	harness.Check(t, err)
}

// until waits, across page loads, for a condition in JavaScript to hold.
func (t *tab) until(format string, args ...any) {
	t.Helper()
	condition := fmt.Sprintf(format, args...)
	harness.Eventually(t, condition, func() bool {
		holds, _ := evaluate[bool](t, "Boolean("+condition+")")
		return holds
	})
}

func (t *tab) sees(selector, text string) {
	t.Helper()
	t.until(`document.readyState == "complete" && $(%q).innerText.includes(%q)`, selector, text)
}

func (t *tab) isAt(path string) {
	t.Helper()
	t.until(`document.readyState == "complete" && location.href == %q`, t.server.url(path))
}

func (t *tab) counts(selector string, n int) {
	t.Helper()
	t.until(`document.querySelectorAll(%q).length == %d`, selector, n)
}

// showsLine waits until a line is within the part of the log that is in sight.
func (t *tab) showsLine(number int) {
	t.Helper()
	t.until(`((line, box) => line.bottom > box.top && line.top < box.bottom)
		($("#L%d").getBoundingClientRect(), $("#log-scroller").getBoundingClientRect())`, number)
}

func (t *tab) selects(number int) {
	t.Helper()
	t.until(`$(".line.selected").id == "L%d"`, number)
	t.showsLine(number)
}

func (t *tab) toFront() {
	t.Helper()
	_, err := chromedp.Call(t.ctx, page.BringToFront, struct{}{})
	harness.Check(t, err)
}

func (t *tab) withoutScripts() {
	t.Helper()
	_, err := chromedp.Call(t.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	harness.Check(t, err)
}

func (t *tab) systemTheme(theme string) {
	t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}
	_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	harness.Check(t, err)
}
