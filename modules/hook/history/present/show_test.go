package present

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/historytest"
	"github.com/buildtrim/buildtrim/modules/trim"
)

func newStore(t *testing.T) *history.Store {
	return history.Open(config.Root(t.TempDir()), config.Default())
}

// shower records a failed go test, and returns a function that shows it.
func shower(t *testing.T, output string) func(Request) string {
	store, b := newStore(t), &history.Build{Argv: []string{"go", "test", "./..."}, Dir: "/no/such/app"}
	if err := historytest.Record(store, b, output, trim.Exit{Code: 1}); err != nil {
		t.Fatal(err)
	}
	return func(r Request) string {
		text, err := Show(store, b.ID, r)
		if err != nil {
			return "error: " + err.Error()
		}
		if len(text) > maxShow {
			t.Errorf("%+v gives %d bytes", r, len(text))
		}
		return strings.ReplaceAll(text, b.ID, "ID")
	}
}

func repeat(n int, format string) string {
	var out strings.Builder
	for i := 1; i <= n; i++ {
		out.WriteString(strings.ReplaceAll(format, "#", strconv.Itoa(i)) + "\n")
	}
	return out.String()
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, ok := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == ok {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func TestExcerpts(t *testing.T) {
	show := shower(t, repeat(12, "line #")+"Total(x)\n")
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{Lines: "2:3"}, "2:line 2\n3:line 3\n"},
		{Request{Lines: "4"}, "4:line 4\n"},
		{Request{Lines: ":1"}, "1:line 1\n"},
		{Request{Lines: "0:1"}, "1:line 1\n"},
		{Request{Lines: "-2:"}, "12:line 12\n13:Total(x)\n"},
		{Request{Lines: "13:99"}, "13:Total(x)\n"},
		{Request{Lines: "14:"}, `error: --lines is "14:", but the log has 13 lines`},
		{Request{Lines: "5:2"}, `error: --lines is "5:2", which ends before it starts`},
		{Request{Lines: "a:b"}, `error: --lines is "a:b"; write a range such as 120:, -50: or 120:180`},
		{Request{Grep: "e [27]$"}, "2:line 2\n7:line 7\n"},
		{Request{Grep: "line 1", Lines: "2:10"}, "10:line 10\n"},
		{Request{Grep: "Total("}, "13:Total(x)\n"},
		{Request{Grep: "total("}, "No line matches.\n"},
		{Request{Grep: "total(", IgnoreCase: true}, "13:Total(x)\n"},
		{Request{Grep: `Total\|line`}, "No line matches. Alternatives are written a|b, as for grep -E.\n"},
		{Request{Grep: "e [137]$", Context: 1}, "1:line 1\n2-line 2\n3:line 3\n4-line 4\n--\n6-line 6\n7:line 7\n8-line 8\n"},
		{Request{Grep: "x", Context: -1}, "error: --skip and --context cannot be negative"},
	} {
		if got := show(c.request); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.request, got, c.want)
		}
	}
}

func TestFollowingTheHintsShowsEveryLineOnce(t *testing.T) {
	show := shower(t, repeat(3000, "step # of the build is done"))
	hint := regexp.MustCompile(`(?m)^(\d+) more (?:matching )?lines: buildtrim show ID (?:--grep step (?:-C 2 )?)?--lines (\S+)$`)
	for _, r := range []Request{{Lines: "1:"}, {Grep: "step"}, {Grep: "step", Context: 2}} {
		seen := 0
		for {
			text := show(r)
			for _, m := range regexp.MustCompile(`(?m)^(\d+):`).FindAllStringSubmatch(text, -1) {
				if seen++; m[1] != strconv.Itoa(seen) {
					t.Fatalf("%+v: got line %s, want %d", r, m[1], seen)
				}
			}
			next := hint.FindStringSubmatch(text)
			if next == nil {
				break
			}
			if r.Lines = next[2]; next[1] != strconv.Itoa(3000-seen) {
				t.Fatalf("%+v: %s lines are said to be left after %d", r, next[1], seen)
			}
		}
		if seen != 3000 {
			t.Errorf("%+v: saw %d lines", r, seen)
		}
	}
}

func TestOverview(t *testing.T) {
	failure := "=== RUN   TestTotal\n    cart_test.go:9: got 1, want 2\n--- FAIL: TestTotal (0.00s)\n"
	expect(t, shower(t, "\x1b[1mexport API_TOKEN=s3cr3tvalue\x1b[0m\n"+failure)(Request{}),
		"FAILED go test (exit 1)", "$ go test ./...", "TestTotal  cart_test.go:9  [log ", "  got 1, want 2\n",
		"Log: 4 lines, ", "1:export API_TOKEN=", "!s3cr3t", "!\x1b", "!before these")
	expect(t, shower(t, failure+repeat(5000, "step #"))(Request{}),
		"got 1, want 2", "5003:step 5000\n", "4973 lines before these: buildtrim show ID --lines A:B")
}

func TestManyProblemsArePaged(t *testing.T) {
	var output strings.Builder
	for i := range 26 {
		name := strings.Repeat(string(rune('a'+i)), 8)
		fmt.Fprintf(&output, "=== RUN   Test%s\n    %s_test.go:9: %s is wrong\n%s--- FAIL: Test%s (0.00s)\n",
			name, name, name, repeat(10, "        row # of "+strings.Repeat(name+" ", 12)), name)
	}
	show := shower(t, output.String())
	var all string
	for r, more := (Request{}), true; more; {
		text := show(r)
		all += text
		_, hint, _ := strings.Cut(text, "buildtrim show ID --skip")
		_, err := fmt.Sscan(hint, &r.Skip)
		more = err == nil
	}
	expect(t, all, "--skip")
	if n := strings.Count(all, "_test.go:9  [log"); n != 26 {
		t.Errorf("%d problems were shown, want 26", n)
	}
}

func TestOneTest(t *testing.T) {
	show := shower(t, repeat(50, "before #")+"=== RUN   TestTotal\n"+repeat(30, "printed #")+
		"    cart_test.go:9: got 1, want 2\n--- FAIL: TestTotal (0.00s)\n"+repeat(50, "between #")+
		"=== RUN   TestTotalTax\n    cart_test.go:30: no tax\n--- FAIL: TestTotalTax (0.00s)\n"+
		"=== RUN   TestFine\n    cart_test.go:50: all is well\n--- PASS: TestFine (0.00s)\n")
	expect(t, show(Request{Test: "TestTotal"}), "got 1, want 2", "52:printed 1\n", "!no tax", "!before 1\n")
	expect(t, show(Request{Test: "total"}), "got 1, want 2", "no tax")
	expect(t, show(Request{Test: "TestFine"}), "No failure of a test named TestFine", "all is well")
	expect(t, show(Request{Test: "TestAbsent"}), "No line matches.")
}

func TestLongLinesAreCutAndCanBeAskedFor(t *testing.T) {
	show := shower(t, repeat(40, strings.Repeat("flag ", 3000)+"end#")+strings.Repeat("x", 100_000))
	expect(t, show(Request{Lines: "1:2"}), " [cut: --lines 1]\n", "!end1")
	expect(t, show(Request{Lines: "1"}), "end1\n")
	expect(t, show(Request{Lines: "41"}), "xxx [cut]\n")
	expect(t, show(Request{Grep: "end40", Context: 1000}), "flag end40")
	expect(t, show(Request{}), "41:xxx")
}

func TestRunningBuild(t *testing.T) {
	store, b := newStore(t), &history.Build{Argv: []string{"go", "test"}, Dir: "/no/such/app"}
	recording, err := store.Begin(b)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = recording.Write([]byte("=== RUN   TestA\n    a_test.go:9: got 1\n--- FAIL: TestA (0.00s)\n=== RUN   TestSlow\n"))
	running, err := Show(store, b.ID, Request{})
	expect(t, fmt.Sprint(running, err), "RUNNING go test", "Running now: TestSlow\n", "TestA  a_test.go:9")

	b.Report = &trim.Report{
		Verdict: trim.Passed, Counts: trim.Counts{Warnings: 3},
		Warnings: []trim.Problem{{File: "a.c", Line: 3, Message: "unused \x1b[31mx", Count: 2, Log: trim.Span{First: 7, Last: 7}}},
	}
	if err := recording.Finish(b); err != nil {
		t.Fatal(err)
	}
	warnings, err := Show(store, b.ID, Request{Warnings: true})
	expect(t, fmt.Sprint(warnings, err), "3 warnings\na.c:3: unused x  [log 7, 2 times]\n2 more warnings only in the log")
}

func TestParseSince(t *testing.T) {
	now := time.Date(2030, 3, 14, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"90m": "2030-03-14 10:30", "2H": "2030-03-14 10:00", "3d": "2030-03-11 12:00", "2030-01-02": "2030-01-02 00:00",
		"3": "", "-2h": "", "d": "", "yesterday": "",
	} {
		got, err := ParseSince(text, now)
		if (err != nil) != (want == "") || err == nil && got.Format("2006-01-02 15:04") != want {
			t.Errorf("%q: got %v, %v, want %q", text, got, err, want)
		}
	}
}
