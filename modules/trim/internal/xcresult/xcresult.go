// Package xcresult reads the output of `xcresulttool get test-results tests`.
package xcresult

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/apple"
)

type node struct {
	Type       string `json:"nodeType"`
	Name       string `json:"name"`
	Identifier string `json:"nodeIdentifier"`
	URL        string `json:"nodeIdentifierURL"`
	Result     string `json:"result"`
	Children   []node `json:"children"`
	Location   struct {
		File string `json:"filePath"`
		Line int    `json:"lineNumber"`
	} `json:"sourceLocation"`
}

// Failures returns the failure messages of the tests that failed. Test is the bundle's identifier, such as
// "CartTests/testTotal()", and Selector is xcodebuild's argument for running it again.
func Failures(data []byte) ([]format.Problem, error) {
	var top struct {
		Nodes *[]node `json:"testNodes"`
	}
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, err
	}
	if top.Nodes == nil {
		return nil, errors.New("no testNodes in the JSON")
	}
	return collect(nil, *top.Nodes, scope{}), nil
}

// scope is what the nodes above a message say of it.
type scope struct{ target, test, selector, arguments string }

func collect(found []format.Problem, nodes []node, outer scope) []format.Problem {
	for _, n := range nodes {
		inner := outer
		switch {
		case n.Result == "Skipped" || n.Result == "Expected Failure" || n.Result == "Passed":
			continue // these carry messages too: the reason for the skip, or a failure before a retry
		case n.Type == "Failure Message" && outer.test != "":
			// Repetitions and devices each carry a copy of the message.
			if p := n.problem(outer); !isAmongLast(found, p) {
				found = append(found, p)
			}
		case strings.HasSuffix(n.Type, " test bundle"):
			inner.target = n.Name
		case n.Type == "Test Case":
			inner.test = cmp.Or(n.Identifier, n.Name)
			inner.selector = n.selector(outer.target)
		case n.Type == "Arguments":
			inner.arguments = n.Name
		}
		found = collect(found, n.Children, inner)
	}
	return found
}

func isAmongLast(found []format.Problem, p format.Problem) bool {
	const reach = 100
	return slices.ContainsFunc(found[max(0, len(found)-reach):], func(q format.Problem) bool { return reflect.DeepEqual(p, q) })
}

// selector picks the method of a test of XCTest, which only a URL with no parentheses shows it to be, and
// otherwise the test's suite.
func (n node) selector(target string) string {
	path := strings.TrimSuffix(n.Identifier, "()")
	if n.URL == "" || strings.HasSuffix(n.URL, ")") {
		path = path[:max(0, strings.LastIndexByte(path, '/'))]
	}
	return apple.OnlyTesting(target, path)
}

func (n node) problem(in scope) format.Problem {
	p := format.Problem{Kind: format.Test, Test: in.test, Selector: in.selector, File: n.Location.File, Line: n.Location.Line}
	text := n.Name
	// Before Xcode 27 the place is the start of the text.
	if place, rest, ok := format.CutPlace(text); ok && p.File == "" && strings.Contains(place.File, ".") && !strings.Contains(place.File, "\n") {
		p.At(place)
		text = rest
	}
	if format.HasPrefix(text, "Crash:", "Test crashed") {
		p.Kind = format.Crash
	}
	rows := strings.Split(text, "\n")
	p.Message, p.Context = rows[0], rows[1:]
	if in.arguments != "" {
		p.Context = slices.Insert(p.Context, 0, "with "+in.arguments)
	}
	return p
}

// SameTest reports whether the bundle's identifier and a name from the log are of one test. Either may
// leave out the module or the outer suites.
func SameTest(identifier, name string) bool {
	a, b := parts(identifier), parts(name)
	n := min(len(a), len(b))
	return n > 0 && slices.Equal(a[len(a)-n:], b[len(b)-n:])
}

func parts(name string) []string {
	return strings.FieldsFunc(strings.TrimSuffix(name, "()"), func(r rune) bool { return r == '/' || r == '.' })
}
