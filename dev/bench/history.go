package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const queryLimit = 50 * time.Millisecond

// history times the commands and pages that read a full history, one of whose logs is 1 GB.
func (b *bench) history() {
	u := b.newUser(100_000)
	run(u.command(b.binary, "config", "set", "max_store_mb", "100000"))
	huge := b.repeated("huge.log", 1000*megabyte, b.corpusLogs(true))
	run(u.command(b.binary, "run", "--", "cat", huge))
	check(os.Remove(huge))
	var builds []struct {
		ID     string
		Counts struct{ Lines int }
	}
	check(json.Unmarshal(must(u.command(b.binary, "list", "--json").Output()), &builds))
	big, small, deep := builds[0].ID, builds[1].ID, builds[0].Counts.Lines*9/10

	table("Queries, with 100,000 builds", "query", "median", "p95 (at most 50 ms)")
	report := func(what string, query func()) {
		t := race(40, query)[0]
		what = strings.NewReplacer(big, "HUGE", small, "ID").Replace(what)
		row("`"+what+"`", ms(t.median()), ms(t.p95())+missed(t.p95() > queryLimit))
	}
	for _, args := range []string{
		"list", "list --verdict failed", "search error", "search cannot find scope", "stats", "prune --dry-run",
		"show " + small, fmt.Sprintf("show %s --lines %d:%d", big, deep, deep+50),
	} {
		report("buildtrim "+args, func() { check(u.command(append([]string{b.binary}, strings.Fields(args)...)...).Run()) })
	}

	server := u.command(b.binary, "serve", "--addr", "127.0.0.1:0", "--no-open")
	announcement := bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	defer func() { _ = server.Process.Kill() }()
	start := must(url.Parse(regexp.MustCompile(`http://\S+`).FindString(must(announcement.ReadString('\n')))))
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	get := func(path string) {
		response := must(browser.Get(must(start.Parse(path)).String()))
		defer response.Body.Close()
		if must(io.Copy(io.Discard, response.Body)); response.StatusCode != http.StatusOK {
			log.Panicf("%s: %s", path, response.Status)
		}
	}
	get("")
	pages := []string{
		"/", "/?verdict=failed", "/?q=error", "/builds/" + small, "/builds/" + big,
		fmt.Sprintf("/builds/%s/log?line=%d", big, deep), "/trends", "/retention", "/api/builds",
	}
	for _, page := range pages {
		report(page, func() { get(page) })
	}

	record := func() { run(u.command(b.binary, "run", "--", "true")) }
	idle := race(100, record)[0].median()
	var done atomic.Bool
	var reader sync.WaitGroup
	reader.Go(func() {
		for i := 0; i < 100_000 && !done.Load(); i++ {
			get(pages[i%len(pages)])
		}
	})
	loaded := race(100, record)[0].median()
	done.Store(true)
	reader.Wait()
	check(server.Process.Signal(os.Interrupt))
	check(server.Wait())
	table("The server", "memory (under 100 MB)", "buildtrim run, server idle", "with pages requested without pause")
	row(peakMB(server), ms(idle), ms(loaded))
}
