package trim_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim"
)

const goTestLog = `=== RUN   TestEmpty
--- PASS: TestEmpty (0.00s)
=== RUN   TestTotal
    cart_test.go:42: total is 41.5, want 42
--- FAIL: TestTotal (0.00s)
FAIL
FAIL	example.com/shop	0.004s
`

func Example() {
	t := trim.New(trim.Options{Argv: []string{"go", "test", "-v", "./..."}})
	if _, err := io.Copy(t, strings.NewReader(goTestLog)); err != nil {
		panic(err)
	}
	report := t.Finish(trim.Exit{Code: 1})
	fmt.Print(report.Digest(trim.DigestOptions{More: "build.log"}))
	// Output:
	// FAILED go test (exit 1): 1 of 2 tests failed
	// TestTotal  cart_test.go:42
	//   total is 41.5, want 42
	// Rerun with: -run '^(TestTotal)$'
	// 7 lines: build.log
}

func ExampleReport() {
	t := trim.New(trim.Options{Dir: "/src/shop"})
	fmt.Fprintln(t, "cc -c cart.c")
	fmt.Fprintln(t, "/src/shop/cart.c:3:5: error: unknown type name 'money'")
	for _, p := range t.Finish(trim.Exit{Code: 2}).Problems {
		fmt.Printf("%s in %s:%d, log line %d: %s\n", p.Kind, p.File, p.Line, p.Log.First, p.Message)
	}
	// Output:
	// error in cart.c:3, log line 2: unknown type name 'money'
}

// A Report is available while the build runs.
func ExampleTrimmer_Report() {
	t := trim.New(trim.Options{})
	fmt.Fprint(t, "=== RUN   TestEmpty\n--- PASS: TestEmpty (0.00s)\n=== RUN   TestSync\n")
	report := t.Report()
	fmt.Println(report.Headline(), report.RunningTests)
	// Output:
	// RUNNING: 1 test finished [TestSync]
}

func ExampleOptions() {
	t := trim.New(trim.Options{
		Keep: []*regexp.Regexp{regexp.MustCompile(`^bundle size`)},
		Drop: []*regexp.Regexp{regexp.MustCompile(`^uploading`)},
	})
	fmt.Fprint(t, "bundle size: 412 kB\nuploading 1\nuploading 2\n")
	fmt.Print(t.Finish(trim.Exit{}).Digest(trim.DigestOptions{}))
	// Output:
	// PASSED
	// bundle size: 412 kB
	// 3 lines in the log.
}

func ExampleDetect() {
	for _, command := range []string{"uv run pytest -x", "npm run dev", "xcodebuild -list"} {
		d := trim.Detect(strings.Fields(command))
		fmt.Println(d.Tool, d.Build)
	}
	// Output:
	// pytest true
	// npm false
	// xcodebuild false
}

func ExampleMask() {
	fmt.Println(trim.Mask("cloning https://bob:hunter2@example.com/shop.git"))
	// Output:
	// cloning https://bob:[masked]@example.com/shop.git
}
