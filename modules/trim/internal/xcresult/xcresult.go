// Package xcresult reads the output of `xcresulttool get test-results tests`.
package xcresult

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

type node struct {
	Type       string `json:"nodeType"`
	Name       string `json:"name"`
	Identifier string `json:"nodeIdentifier"`
	Result     string `json:"result"`
	Children   []node `json:"children"`
	Location   struct {
		File string `json:"filePath"`
		Line int    `json:"lineNumber"`
	} `json:"sourceLocation"`
}

// Failures returns the failure messages of the tests that failed. Test is the bundle's identifier, such as
// "CartTests/testTotal()".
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
	return collect(nil, *top.Nodes, "", ""), nil
}

func collect(found []format.Problem, nodes []node, test, arguments string) []format.Problem {
	for _, n := range nodes {
		switch {
		case n.Type == "Failure Message" && test != "":
			// Repetitions and devices each carry a copy of the message.
			if p := n.problem(test, arguments); !slices.ContainsFunc(found, func(q format.Problem) bool { return reflect.DeepEqual(p, q) }) {
				found = append(found, p)
			}
		case n.Result == "Skipped" || n.Result == "Expected Failure" || n.Result == "Passed":
			// These carry messages too: the reason for the skip, or a failure before a retry.
		case n.Type == "Test Case" && n.Identifier != "":
			found = collect(found, n.Children, n.Identifier, "")
		case n.Type == "Test Case":
			found = collect(found, n.Children, n.Name, "")
		case n.Type == "Arguments":
			found = collect(found, n.Children, test, n.Name)
		default:
			found = collect(found, n.Children, test, arguments)
		}
	}
	return found
}

func (n node) problem(test, arguments string) format.Problem {
	p := format.Problem{Kind: format.Test, Test: test, File: n.Location.File, Line: n.Location.Line}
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
	if arguments != "" {
		p.Context = slices.Insert(p.Context, 0, "with "+arguments)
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
