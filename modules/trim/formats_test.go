package trim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/ci"
	"github.com/buildtrim/buildtrim/modules/trim/internal/formats"
)

// excerpt is a short log with what its digest must say and must not.
type excerpt struct {
	name, command string
	exit          int
	log           string
	verdict       Verdict
	has, lacks    []string
}

func (x excerpt) options() Options { return Options{Argv: strings.Fields(x.command), Dir: "/app"} }

func (x excerpt) check(t *testing.T, trimmer *Trimmer) {
	t.Helper()
	_, _ = trimmer.Write([]byte(x.log))
	r := trimmer.Finish(Exit{Code: x.exit})
	digest := r.Digest(DigestOptions{})
	if r.Verdict != x.verdict || (r.Verdict == Failed) != (len(r.Problems) > 0) || len(trimmer.Faults()) > 0 {
		t.Errorf("%s with %d problems and the faults %v, want %s", r.Verdict, len(r.Problems), trimmer.Faults(), x.verdict)
	}
	for _, text := range x.has {
		if n := strings.Count(digest, text); n != 1 {
			t.Errorf("%q occurs %d times, want once", text, n)
		}
	}
	for _, text := range x.lacks {
		if strings.Contains(digest, text) {
			t.Errorf("%q is shown", text)
		}
	}
	if t.Failed() {
		t.Log("\n" + digest)
	}
}

// lined repeats a pattern, with the line's number for each # in it.
func lined(n int, pattern string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i+1)) + "\n")
	}
	return text.String()
}

func TestWaysToGetADigestWrong(t *testing.T) {
	for _, x := range slices.Concat(pitfalls, toolHabits) {
		t.Run(x.name, func(t *testing.T) { x.check(t, New(x.options())) })
	}
}

// witness notes whether its format claimed a line.
type witness struct {
	Format
	claimed map[string]bool
}

func (w witness) Read(log format.Log, line format.Line) bool {
	claimed := w.Format.Read(log, line)
	if claimed {
		w.claimed[w.Spec().Name] = true
	}
	return claimed
}

func TestEveryFormatHasALog(t *testing.T) {
	all := func() []Format { return append(formats.All(), new(ci.Job)) }
	claimed := map[string]bool{}
	read := func(o Options, log []byte) {
		var watched []Format
		for _, f := range all() {
			watched = append(watched, witness{f, claimed})
		}
		_, _ = newTrimmer(o, watched).Write(log)
	}
	for _, c := range recordedCases(t) {
		read(c.options(), c.log)
	}
	for _, x := range toolHabits {
		read(x.options(), []byte(x.log))
	}
	for _, f := range all() {
		if name := f.Spec().Name; !claimed[name] {
			t.Errorf("no case has a line of the format %s", name)
		}
	}
}

const goCompileError = "# example.com/shop/cart\ncart/cart.go:3:9: undefined: total\nFAIL\texample.com/shop/cart [build failed]\n"

// pitfalls are mistakes that other filters have made.
var pitfalls = []excerpt{
	{
		name: "an error with no place", command: "go build ./nothere", exit: 1, verdict: Failed,
		log: "stat /app/nothere: directory not found\n", has: []string{"nothere: directory not found"},
	},
	{name: "an empty log", command: "go test", exit: 137, verdict: Failed, has: []string{"killed by signal 9"}},
	{
		name: "one package passes and another does not compile", command: "go test ./...", exit: 1, verdict: Failed,
		log: goCompileError + "ok  \texample.com/shop/tax\t0.01s\nFAIL\n", has: []string{"cart/cart.go:3:9: undefined: total"}, lacks: []string{"passed"},
	},
	{
		name: "pytest cannot import a file", command: "pytest -q", exit: 2, verdict: Failed,
		log: `==== ERRORS ====
____ ERROR collecting test_cart.py ____
test_cart.py:1: in <module>
    import stripe
E   ModuleNotFoundError: No module named 'stripe'
!!!! Interrupted: 1 error during collection !!!!
1 error in 0.05s
`, has: []string{"test_cart.py:1: ModuleNotFoundError: No module named 'stripe'"}, lacks: []string{"no tests"},
	},
	{
		name: "vitest cannot import a file", command: "vitest run", exit: 1, verdict: Failed,
		log: `⎯⎯⎯ Failed Suites 1 ⎯⎯⎯
 FAIL  cart.test.js [ cart.test.js ]
Error: Cannot find module './tax.js'
 ❯ cart.test.js:1:1
⎯⎯⎯[1/1]⎯
 Test Files  1 failed (1)
      Tests  no tests
`, has: []string{"cart.test.js:1:1: Error: Cannot find module './tax.js'"}, lacks: []string{"no tests"},
	},
	{
		name: "every test passes under a coverage floor", command: "pytest", exit: 1, verdict: Failed,
		log: "test_cart.py ...   [100%]\nFAIL Required test coverage of 90% not reached. Total coverage: 71.43%\n==== 3 passed in 0.05s ====\n",
		has: []string{"Total coverage: 71.43%"},
	},
	{
		name: "every test passes before a late rejection", command: "node --test", exit: 1, verdict: Failed,
		log: "✔ saves (1.2ms)\nℹ Error: Test \"saves\" generated asynchronous activity after the test ended. This activity created the error \"disk full\"\n",
		has: []string{"disk full"},
	},
	{
		name: "a failure is followed by a suite with no tests", command: "cargo test --no-fail-fast", exit: 101, verdict: Failed,
		log: `test total ... FAILED
---- total stdout ----
thread 'total' panicked at src/lib.rs:4:5:
off by one
failures:
test result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured
running 0 tests
test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured
`, has: []string{"1 of 3 tests failed", "off by one"}, lacks: []string{"ok. 0 passed"},
	},
	{
		name: "a script swallows the exit status", command: "make test", verdict: Failed,
		log: "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: got 1, want 2\nFAIL\nall done\n", has: []string{"got 1, want 2"},
	},
	{name: "go's filter matches nothing", command: "go test -run X", verdict: NoTests, log: "ok  \texample.com/shop\t0.01s [no tests to run]\n"},
	{name: "pytest's filter matches nothing", command: "pytest -k x", verdict: NoTests, log: "==== 12 deselected in 0.01s ====\n"},
	{name: "jest's filter matches nothing", command: "jest -t x", verdict: NoTests, log: "Tests:       12 skipped, 12 total\n"},
	{
		name: "cargo's filter matches nothing", command: "cargo test x", verdict: NoTests,
		log: "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 12 filtered out\n",
	},
	{
		name: "a passing test logs an error", command: "go test -v", verdict: Passed,
		log: "=== RUN   TestSync\nerror: retrying\n    sync_test.go:8: error: timed out\n--- PASS: TestSync (0.00s)\nPASS\nok  \texample.com/shop\t0.01s\n", lacks: []string{"error"},
	},
	{name: "TAP's TODO", command: "bats test", verdict: Passed, log: "1..2\nok 1 adds\nnot ok 2 divides # TODO later\n", lacks: []string{"divides"}},
	{
		name: "counts at several levels", command: "mvn test", verdict: Passed,
		log: "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s - in shop.CartTest\n[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n",
		has: []string{"mvn test: 4 tests"},
	},
	{
		name: "a test starts and never finishes", command: "./unit", exit: 137, verdict: Failed,
		log: "[ RUN      ] Cart.Adds\n[       OK ] Cart.Adds (0 ms)\n[ RUN      ] Cart.Spins\n", has: []string{"Cart.Spins\n  started and never finished"},
	},
	{
		name: "values on later lines", command: "go test", exit: 1, verdict: Failed,
		log: "--- FAIL: TestBill (0.00s)\n    bill_test.go:9: mismatch (-want +got):\n          Bill{\n        - \tNet: 10,\n        + \tNet: 11,\n          }\nFAIL\n",
		has: []string{"Net: 10", "Net: 11"},
	},
	{
		name: "undefined symbols far above the linker's verdict", command: "make", exit: 2, verdict: Failed,
		log: "/usr/bin/ld: main.o: in function `main':\nmain.c:(.text+0x9): undefined reference to `pow'\n" + lined(400, "cc -c unit#.c") +
			"collect2: error: ld returned 1 exit status\nmake: *** [Makefile:2: app] Error 1\n",
		has: []string{"undefined reference to `pow'", "in function `main'"},
	},
	{
		name: "a script's complaint has no keyword", command: "make", exit: 2, verdict: Failed,
		log: lined(400, "cc -c unit#.c") + "need protoc\nmake: *** [Makefile:9: gen] Error 1\n", has: []string{"need protoc"},
	},
	{
		name: "an error ends in a colon", command: "go build", exit: 1, verdict: Failed,
		log: "go: updates to go.mod needed; to update it:\n\tgo mod tidy\n", has: []string{"go mod tidy"},
	},
	{
		name: "an error inside the standard library", command: "make", exit: 2, verdict: Failed,
		log: `/usr/include/c++/12/bits/stl_algo.h: In instantiation of 'void std::sort(_It, _It)':
src/rank.cpp:6:12:   required from here
/usr/include/c++/12/bits/ops.h:45:23: error: no match for 'operator<'
`, has: []string{"\nsrc/rank.cpp:6:12: no match"},
	},
	{
		name: "one diagnostic 38 times", command: "go test ./...", exit: 1, verdict: Failed,
		log: strings.Repeat(goCompileError, 38), has: []string{"undefined: total", "1 error"},
	},
	{
		name: "one note of twenty names the fix", command: "make", exit: 2, verdict: Failed,
		log: "a.cc:9:3: error: no matching function for call to 'put'\n" + lined(19, "/usr/include/io.h:#:6: note: candidate function not viable: requires # arguments") +
			"a.cc:9:3: note: did you mean 'puts'?\n",
		has: []string{"did you mean 'puts'?"}, lacks: []string{"requires 12 arguments"},
	},
	{
		name: "coverage was asked for", command: "go test -cover ./...", verdict: Passed,
		log: "ok  \texample.com/shop\t0.01s\tcoverage: 81.5% of statements\n", has: []string{"81.5%"},
	},
	{
		name: "a benchmark was asked for", command: "go test -bench .", verdict: Passed,
		log: "goos: linux\nBenchmarkTotal-8   \t 1000\t 1523 ns/op\nPASS\nok  \texample.com/shop\t1.2s\n", has: []string{"1523 ns/op"}, lacks: []string{"goos"},
	},
	{
		name: "one test's log was asked for", command: "go test -v -run One", verdict: Passed,
		log: "=== RUN   TestOne\n    one_test.go:5: rate is 0.19\n--- PASS: TestOne (0.00s)\nPASS\nok  \texample.com/shop\t0.01s\n", has: []string{"rate is 0.19"},
	},
	{
		name: "colour, progress, CRLF and time stamps", command: "tsc", exit: 2, verdict: Failed,
		log: "10%\r90%\r\x1b[K2027-01-04T10:00:00.1Z \x1b[96ma.ts\x1b[0m(3,1): \x1b[91merror\x1b[0m TS2304: Cannot find name 'x'.\r\n",
		has: []string{"\na.ts:3:1: TS2304: Cannot find name 'x'.\n"}, lacks: []string{"%"},
	},
	{
		name: "invalid UTF-8, NULs and a huge line", command: "go test ./...", exit: 1, verdict: Failed,
		log: "\xff\x00\x00\n" + strings.Repeat("x", 1<<20) + "\n" + goCompileError, has: []string{"cart/cart.go:3:9: undefined: total"},
	},
	{
		name: "a secret in an echoed command", command: "make", exit: 2, verdict: Failed,
		log: "API_TOKEN=s3cr3tvalue9 ./upload.sh\nmake: *** [Makefile:9: upload] Error 1\n", has: []string{"./upload.sh"}, lacks: []string{"s3cr3tvalue9"},
	},
}
