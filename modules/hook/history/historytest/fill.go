// Package historytest fills a store with made-up builds, for tests and benchmarks.
package historytest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Record records b as a build that printed output and ended so, by the steps that capture takes. The caller
// sets Argv and Dir, and whatever else matters to it.
func Record(store *history.Store, b *history.Build, output string, exit trim.Exit) error {
	detection := trim.Detect(b.Argv)
	b.Command, b.Tool, b.Key = strings.Join(b.Argv, " "), detection.Tool, detection.Selection
	recording, err := store.Begin(b)
	if err != nil {
		return err
	}
	trimmer := trim.New(trim.Options{Argv: b.Argv, Dir: b.Dir})
	_, _ = io.MultiWriter(recording, trimmer).Write([]byte(output)) // neither can fail
	b.Report, b.Ended = trimmer.Finish(exit), b.Started.Add(exit.Duration)
	store.Compare(b)
	b.Shown = b.Report.Digest(trim.DigestOptions{Change: b.Change.String(), More: "buildtrim show " + b.ID})
	return recording.Finish(b)
}

// Fill records and indexes n builds of twelve projects, spread over the last six days. Their logs are
// generated from a fixed seed, and go through the real trimmer.
func Fill(root config.Root, n int) error {
	const span = 6 * 24 * time.Hour
	store := history.Open(root, config.Default())
	random := rand.New(rand.NewPCG(1, 2))
	start := time.Now().Add(-span)
	for i := range n {
		g := generator{Rand: random, project: fmt.Sprint("/home/dev/", nouns[random.IntN(12)], "-app")}
		argv, status := g.build()
		b := &history.Build{
			Argv: argv, Dir: g.project, Started: start.Add(span / time.Duration(n) * time.Duration(i)),
			Session: fmt.Sprint("session-", i/200), Source: fmt.Sprint("source-", i/10),
		}
		exit := trim.Exit{Code: status, Duration: time.Duration(2+random.ExpFloat64()*25) * time.Second}
		if random.IntN(50) == 0 {
			exit.Code, exit.Interrupted = 143, true
		}
		if err := Record(store, b, g.String(), exit); err != nil {
			return err
		}
	}
	_, err := store.Usage() // a query indexes all that is waiting
	return err
}

var nouns = []string{
	"cart", "sync", "login", "search", "profile", "billing", "camera", "feed", "map", "player", "inbox", "widget",
	"cache", "queue", "router", "theme", "upload", "export", "parser", "session",
}

// generator writes one build's output.
type generator struct {
	strings.Builder
	*rand.Rand
	project string
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *generator) noun() string { return nouns[g.IntN(len(nouns))] }

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (g *generator) build() (argv []string, status int) {
	part, fails := g.noun(), g.IntN(5) < 2
	if fails {
		status = 1
	}
	switch g.IntN(4) {
	case 0:
		g.compile(part, fails)
		return []string{"swift", "build"}, status
	case 1:
		g.xcTests(title(part), fails)
		return []string{"xcodebuild", "test", "-scheme", "App", "-only-testing:AppTests/" + title(part) + "Tests"}, status * 65
	case 2:
		g.xcTests(title(part), fails)
		return []string{"swift", "test", "--filter", title(part) + "Tests"}, status
	default:
		g.goTests(part, fails)
		return []string{"go", "test", "-v", "./" + part}, status
	}
}

func (g *generator) compile(part string, fails bool) {
	for i, noun := range nouns {
		g.line("[%d/%d] Compiling App %sViewController.swift", i+1, len(nouns), title(noun))
	}
	file := fmt.Sprintf("%s/Sources/App/%s.swift", g.project, title(part))
	g.line("%s:%d:9: warning: variable '%s' was never mutated; consider changing to 'let' constant", file, 1+g.IntN(300), g.noun())
	if !fails {
		g.line("Build complete! (4.20s)")
		return
	}
	for range 1 + g.IntN(3) {
		g.line("%s:%d:17: error: cannot find '%s%s' in scope", file, 1+g.IntN(300), g.noun(), title(g.noun()))
	}
}

func (g *generator) xcTests(suite string, fails bool) {
	broken, failures := g.IntN(len(nouns)), 0
	for i, noun := range nouns {
		test, result := fmt.Sprintf("-[AppTests.%sTests test%s]", suite, title(noun)), "passed"
		g.line("Test Case '%s' started.", test)
		if fails && i == broken {
			result, failures = "failed", 1
			g.line(`%s/Tests/%sTests.swift:%d: error: %s : XCTAssertEqual failed: ("%d") is not equal to ("42")`,
				g.project, suite, 20+i*9, test, g.IntN(40))
		}
		g.line("Test Case '%s' %s (%.3f seconds).", test, result, g.Float64()*float64(i)/8)
	}
	g.line("Executed %d tests, with %d failures (0 unexpected) in 9.1 (9.2) seconds", len(nouns), failures)
}

func (g *generator) goTests(pkg string, fails bool) {
	broken := g.IntN(len(nouns))
	for i, noun := range nouns {
		result := "PASS"
		g.line("=== RUN   Test%s%s", title(pkg), title(noun))
		if fails && i == broken {
			result = "FAIL"
			g.line("    %s_test.go:%d: got %d items, want 3", pkg, 20+i*9, 4+g.IntN(40))
		}
		g.line("--- %s: Test%s%s (%.2fs)", result, title(pkg), title(noun), g.Float64()*float64(i)/20)
	}
	if fails {
		g.line("FAIL\nFAIL\texample.com/app/%s\t1.204s\nFAIL", pkg)
	} else {
		g.line("PASS\nok  \texample.com/app/%s\t1.204s", pkg)
	}
}
