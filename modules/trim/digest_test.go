package trim

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

func reportOf(o Options, exit Exit, log string) *Report {
	trimmer := New(o)
	must(trimmer.Write([]byte(log)))
	return trimmer.Finish(exit)
}

// numbered fills in a pattern with each number from 1 to n, as %[1]d.
func numbered(n int, pattern string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, pattern, i+1)
	}
	return text.String()
}

func TestDigest(t *testing.T) {
	const cause = "cart.c:3:5: error: unknown type name 'money'\n"
	const told = "cart.c:3:5: unknown type name 'money'"
	noise := numbered(300, "copied asset %d to the staging area\n")
	long := "/Users/someone/Documents/Projects/An Application/Sources/Feature"
	patterns := func(pattern string) []*regexp.Regexp { return []*regexp.Regexp{regexp.MustCompile(pattern)} }
	for _, c := range []struct {
		name       string
		options    Options
		exit       Exit
		log        string
		has, lacks []string
	}{
		{name: "an empty log, killed", exit: Exit{Code: 137}, has: []string{"FAILED (exit 137, killed by signal 9 SIGKILL)", "gives no reason"}},
		{name: "an empty log, passed", has: []string{"PASSED\n0 lines"}},
		{name: "behind head", exit: Exit{Code: 141, Interrupted: true}, log: noise, has: []string{"INTERRUPTED (exit 141, cut short"}, lacks: []string{"FAILED"}},
		{name: "an unknown status", exit: Exit{Unknown: true}, log: noise + cause, has: []string{"FAILED (exit status unknown)", told}},
		{name: "no last line break", exit: Exit{Code: 1}, log: noise + strings.TrimSpace(cause), has: []string{told, "301 lines"}},
		{name: "invalid UTF-8", exit: Exit{Code: 1}, log: "\xff\xfe\xfd\n" + strings.Replace(cause, "money", "mon\xe9ey", 1), has: []string{told}},
		{name: "a log that starts inside a list", exit: Exit{Code: 1}, log: "  2:22  warning  Expected '==='  eqeqeq\n", has: []string{"1 line"}},
		{name: "NULs", exit: Exit{Code: 1}, log: strings.Repeat("\x00", 100_000) + cause, has: []string{told}},
		{name: "a huge line first", exit: Exit{Code: 1}, log: strings.Repeat("x", 3<<20) + "\n" + cause, has: []string{told, "2 lines"}},
		{name: "a huge message", exit: Exit{Code: 1}, log: "a.c:1:1: error: it starts " + strings.Repeat("é ", 1<<20) + "and ends\n", has: []string{"a.c:1:1: it starts", "and ends"}},
		{name: "an error after endless progress", exit: Exit{Code: 1}, log: numbered(50_000, "%d of 50000\r") + cause, has: []string{told}},
		{name: "an escape sequence that is cut short", exit: Exit{Code: 1}, log: "\x1b]0;title\n\x1b[3\n" + cause, has: []string{told, "3 lines"}},
		{
			name: "200 with one message, and another", exit: Exit{Code: 1},
			log: numbered(200, "a.c:%d:1: error: unknown type name 'price'\n") + cause,
			has: []string{"201 errors", told, "180 more problems"},
		},
		{
			name: "5,000 of one shape, and another", exit: Exit{Code: 1},
			log: numbered(5000, "a%[1]d.c:1:1: error: use of undeclared identifier 'n%[1]d'\n") + cause,
			has: []string{"5001 errors", told, "4970 more problems"},
		},
		{
			name: "a repeat in another file comes before more in the first", exit: Exit{Code: 1},
			log: numbered(30, "a.c:%d:1: error: unknown type name 'money'\n") + cause,
			has: []string{"cart.c:3:5: the same"},
		},
		{name: "one error 38 times", exit: Exit{Code: 1}, log: strings.Repeat(cause, 38), has: []string{": 1 error\n" + told + "\n38 lines"}},
		{
			name: "a long path and a shared note are given once", exit: Exit{Code: 1},
			log: numbered(2, long+"/A.swift:1%d:1: error: 'T' is ambiguous\n"+long+"/A.swift:5:1: note: found this candidate\n"),
			has: []string{long + "/A.swift:11:1: 'T' is ambiguous\n  note: A.swift:5: found this candidate\nA.swift:12:1: the same\n4 lines"},
		},
		{
			name: "paths are the reader's", options: Options{Dir: "/src/app/lib", Base: "/src/app"}, exit: Exit{Code: 1},
			log: cause + "/src/app/main.c:1:1: error: no\n", has: []string{"\nlib/" + told, "\nmain.c:1:1"},
		},
		{
			name: "pnpm's label names the folder", exit: Exit{Code: 1},
			log: "packages/api build$ make\npackages/api build: " + cause + "b.c:1:1: error: no\n", has: []string{"\npackages/api/" + told, "\nb.c:1:1"},
		},
		{
			name: "a format names the folder", options: Options{Formats: []Format{changesFolder{}}}, exit: Exit{Code: 1},
			log: "cd lib\n" + cause + "cd\nb.c:1:1: error: no\n", has: []string{"\nlib/" + told, "\nb.c:1:1"},
		},
		{
			name: "keep, after a pass", options: Options{Keep: patterns(`asset 150 `)}, log: noise,
			has: []string{"PASSED", "copied asset 150 to"}, lacks: []string{"asset 151"},
		},
		{
			name: "drop", options: Options{Drop: patterns(`^vendor/`)}, exit: Exit{Code: 1}, log: "vendor/z.c:1:1: error: ignore me\n" + cause,
			has: []string{"1 error", told, "2 lines"}, lacks: []string{"ignore me"},
		},
		{
			name: "keep wins over drop", options: Options{Keep: patterns(`asset 7 `), Drop: patterns(`asset`)}, exit: Exit{Code: 1}, log: noise + cause,
			has: []string{"asset 7 ", told}, lacks: []string{"asset 300"},
		},
		{
			name: "dropping everything hides no failure", options: Options{Drop: patterns(`.`)}, exit: Exit{Code: 1}, log: cause,
			has: []string{"FAILED"}, lacks: []string{"money"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := reportOf(c.options, c.exit, c.log)
			checkReport(t, r)
			digest := r.Digest(DigestOptions{})
			for _, want := range c.has {
				if !strings.Contains(digest, want) {
					t.Errorf("no %q in:\n%s", want, digest)
				}
			}
			for _, unwanted := range c.lacks {
				if strings.Contains(digest, unwanted) {
					t.Errorf("%q in:\n%s", unwanted, digest)
				}
			}
		})
	}
}

type changesFolder struct{}

func (changesFolder) Spec() format.Spec { return format.Spec{Name: "cd", Prefixes: []string{"cd"}} }

func (changesFolder) Read(log format.Log, line format.Line) bool {
	log.Directory(strings.TrimSpace(line.Text[len("cd"):]))
	return true
}

func TestProblemsGiveTheirLinesInTheLog(t *testing.T) {
	log := "step 1\r\n\n10%\r20%\n" + // lines 1 to 3
		"a.c:3:5: error: no\n    3 | int x = y;\n      |         ^\n\n" + // 4 to 7
		"step 2\n--- FAIL: TestA (0.00s)\n    a_test.go:9: got 1\n        want 2\nFAIL\n" // 8 to 12
	var got []Span
	for _, p := range reportOf(Options{}, Exit{Code: 1}, log).Problems {
		got = append(got, p.Log)
	}
	if want := `[{"first":4,"last":6},{"first":9,"last":11}]`; string(must(json.Marshal(got))) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestNoOutputHoldsASecret(t *testing.T) {
	const secret = "hunter2hunter2"
	const key = "-----BEGIN PRIVATE" + " KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n" + secret + "==\n-----END PRIVATE KEY-----\n"
	for name, log := range map[string]string{
		"a script phase": `    export API_TOKEN\=` + secret + "\nfatal: bad request\n",
		"a message":      "a.c:1:1: error: cannot fetch https://bob:" + secret + "@example.com/a\n",
		"a warning":      "a.c:1:1: warning: TOKEN=" + secret + " is unused\n",
		"a test":         "--- FAIL: TestA/TOKEN=" + secret + " (0.10s)\n    a_test.go:9: sent\n        Authorization: Bearer " + secret + "\nFAIL\n",
		"a private key":  "error: cannot parse:\n" + key,
		"colour":         "error: \x1b[1mPASSWORD\x1b[0m=\x1b[31m" + secret + "\n",
	} {
		r := reportOf(Options{Argv: []string{"make", "TOKEN=" + secret}, Keep: []*regexp.Regexp{regexp.MustCompile("export")}}, Exit{Code: 1}, log)
		for _, text := range []string{string(must(json.Marshal(r))), r.Digest(DigestOptions{}), r.Verbatim([]byte(log)), r.GitHub(), r.JUnit()} {
			if strings.Contains(text, secret) || !strings.Contains(text, "[masked]") {
				t.Errorf("%s: %s", name, text)
			}
		}
	}
}

func TestUnseen(t *testing.T) {
	const first, second = "a.c:1:1: error: unknown type name 'money'\n", "b.c:2:2: error: too few arguments\n"
	r := reportOf(Options{}, Exit{Code: 1}, first+second)
	if got := r.Unseen("\x1b[1m"+first+second, DigestOptions{}); got != "" {
		t.Errorf("with everything shown: %s", got)
	}
	if got := r.Unseen(second, DigestOptions{}); !strings.Contains(got, "money") || strings.Contains(got, "too few") {
		t.Errorf("with the second error shown: %s", got)
	}
}

func TestReadFromKeepsWhatCameBeforeAnError(t *testing.T) {
	trimmer, broken := New(Options{}), errors.New("broken")
	n, err := trimmer.ReadFrom(io.MultiReader(strings.NewReader("a.c:1:1: error: no\n"), iotest.ErrReader(broken)))
	if r := trimmer.Finish(Exit{Code: 1}); n != 19 || !errors.Is(err, broken) || r.Counts.Errors != 1 {
		t.Errorf("read %d bytes, %v, %+v", n, err, r.Counts)
	}
}

// The trimmer keeps parts of the blocks that it reads, so each pattern is padded to pin as much as it can.
func TestMemoryIsBounded(t *testing.T) {
	padding := strings.Repeat(strings.Repeat("x", 500)+"\n", 2)
	for name, pattern := range map[string]string{
		"distinct errors":      "f%[1]d.c:1:1: error: bad n%[1]d\n",
		"distinct warnings":    "f%[1]d.c:1:1: warning: bad n%[1]d\n" + padding,
		"failing tests":        "=== RUN   T%[1]d\n    a_test.go:1: got %[1]d\n--- FAIL: T%[1]d (0.01s)\n" + padding,
		"tests that never end": "Test Case 'A.test%d' started.\n" + padding,
		"unrecognised lines":   "fatal: step %d\n" + padding,
		"one line":             "no line break %d ",
	} {
		live := func() int64 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return int64(stats.HeapAlloc)
		}
		before, trimmer := live(), New(Options{})
		var chunk []byte
		for i, written := 0, 0; written < 16<<20; i++ {
			if chunk = fmt.Appendf(chunk, pattern, i); len(chunk) > 32<<10 {
				written, chunk = written+must(trimmer.Write(chunk)), chunk[:0]
			}
		}
		if held := live() - before; held > 10<<20 {
			t.Errorf("%s: the trimmer holds %d MB", name, held>>20)
		}
		checkReport(t, trimmer.Finish(Exit{Code: 1}))
	}
}
