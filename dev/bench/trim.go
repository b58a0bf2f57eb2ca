package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func (b *bench) trim(u user, command, log string) *exec.Cmd {
	return run(u.command(b.binary, "trim", "--exit", "1", "--command", command, log))
}

// trimming sets buildtrim trim beside grep and the peers.
func (b *bench) trimming() {
	u := b.newUser(0)
	apple := b.repeated("apple.log", 30*megabyte, b.corpusLogs(true))
	others := b.repeated("other.log", 30*megabyte, b.corpusLogs(false))
	table("Trimming", "log", "buildtrim trim", "grep", "ratio (at most 3)", "ratio of CPU time")
	for _, c := range []struct{ name, command, log string }{
		{"30 MB of Apple logs", "xcodebuild test", apple},
		{"30 MB of the others", "make test", others},
	} {
		var cpu [2]time.Duration
		t := race(15, func() { cpu[0] += cpuTime(b.trim(u, c.command, c.log)) }, func() {
			grep := u.command("grep", "-aciE", "error|fail|warning", c.log)
			grep.Stdout = new(bytes.Buffer) // With its output on /dev/null, grep stops at the first match.
			cpu[1] += cpuTime(run(grep))
		})
		row(c.name, ms(t[0].median()), ms(t[1].median()), against(t[0].median(), t[1].median(), 3), fmt.Sprintf("%.1fx", float64(cpu[0])/float64(cpu[1])))
	}
	b.peers(u)
}

func cpuTime(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// peers uses one real log, since on 30 MB the start of a process counts for nothing.
func (b *bench) peers(u user) {
	log, size := b.largest("real.log", b.corpusLogs(true))
	table(fmt.Sprintf("Peers, on the largest Apple log (%.1f MB)", float64(size)/megabyte),
		"peer", "its time", "buildtrim trim", "buildtrim is faster by (at least 20)")
	for _, peer := range [][]string{{"xcbeautify", "--quieter"}, {"xcsift"}} {
		if _, err := exec.LookPath(peer[0]); err != nil {
			row(peer[0], "not on PATH", "", "")
			continue
		}
		t := race(5, func() { b.trim(u, "xcodebuild test", log) }, func() {
			cmd, input := u.command(peer...), must(os.Open(log))
			defer input.Close()
			cmd.Stdin = input
			run(cmd)
		})
		ratio := float64(t[1].median()) / float64(t[0].median())
		row(strings.Join(peer, " "), ms(t[1].median()), ms(t[0].median()), fmt.Sprintf("%.0fx%s", ratio, missed(ratio < 20)))
	}
}

// limits tries inputs that are extreme in size or shape, each also at a quarter of its size.
func (b *bench) limits() {
	u := b.newUser(0)
	table("Extreme logs", "log", "time", "against a quarter of it (4 is linear)", "memory (at most 50 MB)")
	gigabyte := func(parts int) string { return b.repeated("huge.log", 1000*megabyte/int64(parts), b.corpusLogs(true)) }
	for _, c := range []struct {
		name  string
		write func(parts int) string
	}{
		{"4 million distinct errors", func(parts int) string {
			return b.write("huge.log", func(w io.Writer) {
				for i := range 4_000_000 / parts {
					fmt.Fprintf(w, "Sources/File%d.swift:%d:7: error: cannot find 'name%x' in scope\n", i%9973, i%811+1, i)
				}
			})
		}},
		{"one line of 100 MB", func(parts int) string {
			return b.write("huge.log", func(w io.Writer) {
				for range 5_000_000 / parts {
					fmt.Fprint(w, "no error: just text ")
				}
			})
		}},
		{"1 GB of Apple logs", gigabyte},
	} {
		var took [2]time.Duration
		var last *exec.Cmd
		for i, parts := range []int{4, 1} {
			log := c.write(parts)
			took[i] = race(3, func() { last = b.trim(u, "xcodebuild test", log) })[0].median()
		}
		row(c.name, ms(took[1]), against(took[1], took[0], 5), peakMB(last))
	}

	log := filepath.Join(b.dir, "huge.log")
	var captured *exec.Cmd
	t := race(5, func() { b.trim(u, "cat", log) }, func() {
		captured = run(u.command(b.binary, "run", "--", "cat", log))
	}, func() { check(os.RemoveAll(filepath.Join(u.config, "build-trimmer"))) }, func() {
		run(u.command("sh", "-c", `cat "$0" | cat > copy`, log))
	}, func() { check(os.Remove(filepath.Join(u.project, "copy"))) })
	table("Capturing 1 GB", "buildtrim run -- cat", "buildtrim trim", "ratio (at most 1.5)", "memory", "only piping it to a file")
	row(ms(t[1].median()), ms(t[0].median()), against(t[1].median(), t[0].median(), 1.5), peakMB(captured), ms(t[3].median()))
	check(os.Remove(log))
}
