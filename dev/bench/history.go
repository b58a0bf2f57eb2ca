package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const queryLimit = 50 * time.Millisecond

// fullHistory is a user with 100,000 builds and 200 conversations, and values from them to ask for.
type fullHistory struct {
	user
	// small is a failed build, and huge one with a 1 GB log, in which deep is a line near the end.
	small, huge string
	deep        int
}

// history times the commands and pages that read a full history, and the recording of builds beside the server.
func (b *bench) history() {
	h := b.fullHistory()
	table("Queries, with 100,000 builds", "query", "median", "p95 (at most 50 ms)")
	report := func(what string, query func()) {
		t := race(60, query)[0]
		what = strings.NewReplacer(h.huge, "HUGE", h.small, "ID").Replace(what)
		row("`"+what+"`", ms(t.median()), ms(t.p95())+missed(t.p95() > queryLimit))
	}
	for _, args := range h.commands() {
		report("buildtrim "+args, func() { check(h.command(append([]string{b.binary}, strings.Fields(args)...)...).Run()) })
	}

	record := func() { check(h.command(b.binary, "run", "--", "true").Run()) }
	alone := race(200, record)[0].median()
	d := b.serve(h.user)
	defer d.kill()
	pages := h.pages()
	for _, page := range pages {
		report(page, func() { d.get(page) })
	}

	var done atomic.Bool
	var reader sync.WaitGroup
	reader.Go(func() {
		for i := 0; !done.Load(); i++ {
			d.get(pages[i%len(pages)])
		}
	})
	loaded := race(200, record)[0].median()
	done.Store(true)
	reader.Wait()

	var search, download time.Duration
	var tabs sync.WaitGroup
	tabs.Go(func() { search = timed(func() { d.get("/api/builds/" + h.huge + "/search?q=nowhere+in+the+log") }) })
	tabs.Go(func() { download = timed(func() { d.get("/builds/" + h.huge + "/download") }) })
	tabs.Wait()

	table("The server, with a 1 GB log", "what", "figure")
	row("a search of the whole log that finds nothing", ms(search))
	row("a download of it at the same time, masked", ms(download))
	row("peak memory through all of the above (under 100 MB)", d.stop())
	row("`buildtrim run -- true`, with no server", ms(alone))
	row("the same while pages are requested without pause", ms(loaded))
}

func (b *bench) fullHistory() fullHistory {
	h := fullHistory{user: b.newUser(100_000)}
	check(h.command(b.binary, "config", "set", "max_store_mb", "100000").Run())
	check(h.command(b.binary, "enable", "activity").Run())
	h.writeTranscript("session-7", megabyte)
	long := h.writeTranscript("long", 5*megabyte)
	for i := range 200 {
		check(os.Link(long, filepath.Join(filepath.Dir(long), fmt.Sprint("copy-", i, ".jsonl"))))
	}
	huge := b.write("huge.log", writeHugeLog)
	check(h.command(b.binary, "run", "--", "cat", huge).Run())
	check(os.Remove(huge))

	latest := func(flags ...string) (id string, lines int) {
		var builds []struct {
			ID     string
			Counts struct{ Lines int }
		}
		check(json.Unmarshal(must(h.command(append([]string{b.binary, "list", "--json"}, flags...)...).Output()), &builds))
		return builds[0].ID, builds[0].Counts.Lines
	}
	h.huge, h.deep = latest("--project", ".")
	h.deep -= h.deep / 10
	h.small, _ = latest("--verdict", "failed", "--project", "cart-app", "--before", h.huge)
	if h.deep < 1_000_000 {
		log.Panicf("the huge log has too few lines: %d", h.deep)
	}
	return h
}

// writeHugeLog writes 1 GB of compiler steps, with an error after each 10,000.
func writeHugeLog(w io.Writer) {
	for i, size := 1, 0; size < 1000*megabyte; i++ {
		size += must(fmt.Fprintf(w, "CompileSwift normal arm64 /home/dev/shop/Sources/Part%d.swift (in target 'Shop' from project 'Shop')\n"+
			"    cd /home/dev/shop\n    swift-frontend -c -primary-file Sources/Part%[1]d.swift%s\n", i, strings.Repeat(" -I Build/Products/Debug", 20)))
		if i%10_000 == 0 {
			size += must(fmt.Fprintf(w, "/home/dev/shop/Sources/Part%d.swift:4:2: error: cannot find 'total' in scope\n", i))
		}
	}
}

// commands are the arguments of each query on the command line. Their words are those of the made-up builds.
func (h fullHistory) commands() []string {
	return []string{
		"list", "list --json", "list --project cart-app --verdict failed --tool go --since 3d", "list --session session-7",
		"search test", "search cannot find scope", "search --json cannot find cartsync", "search XCTAssert", "search swift xcodebuild",
		"stats", "stats --project cart-app", "prune --dry-run",
		"show " + h.small, "show " + h.huge, fmt.Sprintf("show %s --lines %d:%d", h.huge, h.deep, h.deep+50),
	}
}

// pages are the addresses of every page, and of its twin in the API.
func (h fullHistory) pages() []string {
	small, huge := "/builds/"+h.small, "/builds/"+h.huge
	return []string{
		"/", "/?project=/home/dev/cart-app&verdict=failed&tool=go", "/?q=cannot+find+scope", "/?q=XCTAssert",
		"/?day=" + time.Now().AddDate(0, 0, -5).Format(time.DateOnly),
		small, huge, fmt.Sprint(huge, "?line=", h.deep), fmt.Sprint(huge, "/lines?from=", h.deep),
		"/trends", "/trends?project=/home/dev/cart-app", "/retention", "/activity", "/activity/session-7",
		"/api/version", "/api/builds", "/api" + small, fmt.Sprint("/api", huge, "/log?from=", h.deep),
		"/api" + huge + "/search?q=error&count=1", "/api/trends", "/api/retention", "/api/activity",
	}
}

func timed(do func()) time.Duration {
	started := time.Now()
	do()
	return time.Since(started)
}
