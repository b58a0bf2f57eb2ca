package format_test

import (
	"fmt"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim"
	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// checkup reads the output of an imaginary test runner.
type checkup struct{}

func (checkup) Spec() format.Spec {
	return format.Spec{
		Name:     "checkup",
		Prefixes: []string{"GOOD ", "BAD "},
		Chatter:  []string{"loading "},
	}
}

func (checkup) Read(log format.Log, line format.Line) bool {
	result, rest, _ := strings.Cut(line.Text, " ")
	test, rest, _ := strings.Cut(rest, " at ")
	place, message, ok := format.CutPlace(rest)
	if !ok {
		return false // another tool's line
	}
	if result == "GOOD" {
		log.End(test, format.Pass, 0)
		return true
	}
	log.End(test, format.Fail, 0)
	p := log.Add(format.Problem{Kind: format.Test, Test: test, Message: message, Selector: "--only=" + test})
	p.At(place)
	log.Hold(func(next format.Line) bool { // the indented lines that follow
		if next.Indent() == 0 {
			return false
		}
		log.Context(p, next.Raw)
		return true
	})
	return true
}

func Example() {
	t := trim.New(trim.Options{Formats: []trim.Format{checkup{}}})
	fmt.Fprint(t, `GOOD empty at cart.chk:3
BAD total at cart.chk:12: the values differ
    got:  41.5
    want: 42
loading the next suite
`)
	fmt.Print(t.Finish(trim.Exit{Code: 1}).Digest(trim.DigestOptions{}))
	// Output:
	// FAILED (exit 1): 1 of 2 tests failed
	// total  cart.chk:12
	//   the values differ
	//   got:  41.5
	//   want: 42
	// Rerun with: --only=total
	// 5 lines in the log.
}
