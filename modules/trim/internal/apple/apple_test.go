package apple_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/trim"
)

var update = flag.Bool("update", false, "rewrite the expected reports in testdata")

// stamped matches a log with time stamps, which are cut only at the margin.
var stamped = regexp.MustCompile(`(?m)^(20\d\d-|\[\d\d:|▸)`)

// example is a row of a table in testdata. Its log is written in the tool's layout, and is not a recording:
//
//	=== what the row shows
//	$ command, run in /src
//	the log
//	--- exit 65
//	the report, as describe gives it
type example struct {
	name, command, log string
	exit               int
	want               string
}

const (
	nameMark = "\n=== "
	exitMark = "--- exit "
)

func tables(t *testing.T) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join("testdata", "*.txt"))
	if len(files) == 0 {
		t.Fatal("no tables")
	}
	return files
}

func parse(t *testing.T, file string) []example {
	t.Helper()
	table, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var examples []example
	for _, row := range strings.Split("\n"+string(table), nameMark)[1:] {
		var e example
		e.name, row, _ = strings.Cut(row, "\n$ ")
		e.command, row, _ = strings.Cut(row, "\n")
		e.log, row, _ = strings.Cut(row, exitMark)
		exit, want, _ := strings.Cut(row, "\n")
		code, err := strconv.Atoi(exit)
		if err != nil {
			t.Fatalf("%s: %v", e.name, err)
		}
		e.exit, e.want = code, want
		examples = append(examples, e)
	}
	return examples
}

func (e example) run(t *testing.T, log string) string {
	t.Helper()
	trimmer := trim.New(trim.Options{Argv: strings.Fields(e.command), Dir: "/src"})
	_, _ = trimmer.Write([]byte(log))
	report := trimmer.Finish(trim.Exit{Code: e.exit})
	if faults := trimmer.Faults(); len(faults) > 0 {
		t.Errorf("faults: %v, in:\n%s", faults, log)
	}
	return describe(report)
}

// describe gives what the formats put in a Report, apart from how a digest lays it out.
func describe(r *trim.Report) string {
	var text strings.Builder
	field := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				fmt.Fprintf(&text, "%s: %s\n", name, value)
			}
		}
	}
	field("verdict", string(r.Verdict))
	if c := r.Counts; c.Tests > 0 {
		field("tests", fmt.Sprintf("%d, %d failed, %d skipped", c.Tests, c.TestsFailed, c.TestsSkipped))
	}
	for _, p := range append(r.Problems, r.Warnings...) {
		if p.Guessed {
			continue
		}
		title := string(p.Kind)
		if p.Vague {
			title = "vague " + title
		}
		if p.Test != "" {
			title += " " + p.Test
		}
		if p.File != "" {
			title += " at " + strings.TrimSuffix(fmt.Sprintf("%s:%d", p.File, p.Line), ":0")
		}
		field(title, p.Message)
		for _, line := range p.Context {
			fmt.Fprintf(&text, "  %s\n", line)
		}
	}
	for _, line := range r.Output {
		field("output", line.Text)
	}
	field("remark", r.Remarks...)
	field("retried", r.Retried...)
	field("rerun", r.Rerun)
	field("product", r.Product)
	field("bundle", r.ResultBundle)
	return text.String()
}

func TestExamples(t *testing.T) {
	for _, file := range tables(t) {
		var rewritten strings.Builder
		for _, e := range parse(t, file) {
			got := e.run(t, e.log)
			fmt.Fprintf(&rewritten, "%s%s\n$ %s\n%s%s%d\n%s", nameMark, e.name, e.command, e.log, exitMark, e.exit, got)
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+e.name, func(t *testing.T) {
				if got != e.want && !*update {
					t.Errorf("got:\n%s\nwant (-update rewrites it):\n%s", got, e.want)
				}
				if fromCI := e.run(t, prefixed(e.log, "2026-01-02T03:04:05.1234567Z \x1b[1m", "\x1b[0m\r\n")); fromCI != got {
					t.Errorf("with time stamps, colour and CRLF:\n%s\nwithout:\n%s", fromCI, got)
				}
				if indented := e.run(t, prefixed(e.log, "    ", "\n")); !stamped.MatchString(e.log) && squeezed(indented) != squeezed(got) {
					t.Errorf("indented:\n%s\nat the margin:\n%s", indented, got)
				}
			})
		}
		if *update {
			if err := os.WriteFile(file, []byte(rewritten.String()[1:]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// TestDamagedLogs cuts and splices the lines of the examples, as two processes that share a pipe do. No format may panic.
func TestDamagedLogs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range tables(t) {
		for _, e := range parse(t, file) {
			rows := slices.Collect(strings.Lines(e.log))
			for range 40 {
				damaged := slices.Clone(rows)
				for range 3 {
					at, other := random.IntN(len(rows)), rows[random.IntN(len(rows))]
					damaged[at] = damaged[at][:random.IntN(len(damaged[at]))] + other[random.IntN(len(other)):]
				}
				e.run(t, strings.Join(damaged, ""))
			}
		}
	}
}

// prefixed gives each line a new start and end.
func prefixed(log, start, end string) string {
	var text strings.Builder
	for line := range strings.Lines(log) {
		text.WriteString(start + strings.TrimSuffix(line, "\n") + end)
	}
	return text.String()
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
