package xcresult

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

func inTarget(testCase string) []byte {
	return fmt.Appendf(nil, `{"devices": [], "testNodes": [{"nodeType": "Test Plan", "name": "Shop", "result": "Failed", "children": [
		{"nodeType": "Unit test bundle", "name": "ShopTests", "result": "Failed", "children": [
			{"nodeType": "Test Suite", "name": "Cart", "result": "Failed", "children": [{"nodeType": "Test Case", %s}]}]}]}]}`, testCase)
}

func TestFailures(t *testing.T) {
	const (
		total  = `"nodeIdentifier": "Cart/testTotal()", `
		url    = `"nodeIdentifierURL": "test://com.apple.xcode/Shop/ShopTests/Cart/testTotal", `
		suite  = "-only-testing:ShopTests/Cart"
		method = suite + "/testTotal"
	)
	failure := func(file string, line int, selector, message string, context ...string) format.Problem {
		return format.Problem{Kind: format.Test, Test: "Cart/testTotal()", File: file, Line: line, Selector: selector, Message: message, Context: append([]string{}, context...)}
	}
	crash := failure("", 0, method, "Crash: Shop at Cart.total()")
	crash.Kind = format.Crash
	for _, c := range []struct {
		name, testCase string
		want           []format.Problem
	}{
		{
			"Xcode 16 has no URL, and a localised duration",
			total + `"result": "Failed", "duration": "0,002s", "children": [{"nodeType": "Failure Message", "result": "Failed", "name": "Cart.swift:38: XCTAssertTrue failed"}]`,
			[]format.Problem{failure("Cart.swift", 38, suite, "XCTAssertTrue failed")},
		},
		{
			"Xcode 26 gives a message no result",
			total + url + `"result": "Failed", "durationInSeconds": 0.1, "children": [{"nodeType": "Failure Message", "name": "Cart.swift:38: (\"a\nb\") is wrong"},
				{"nodeType": "Runtime Warning", "name": "State was read early"}]`,
			[]format.Problem{failure("Cart.swift", 38, method, `("a`, `b") is wrong`)},
		},
		{
			"Xcode 27 has the place apart, so one in the text stays",
			total + url + `"result": "Failed", "children": [{"nodeType": "Failure Message", "name": "rates.csv:3: no such column",
				"sourceLocation": {"filePath": "/src/Cart.swift", "lineNumber": 38}}]`,
			[]format.Problem{failure("/src/Cart.swift", 38, method, "rates.csv:3: no such column")},
		},
		{
			"arguments of Swift Testing",
			total + `"nodeIdentifierURL": "test://com.apple.xcode/Shop/ShopTests/Cart/testTotal()", "result": "Failed", "children": [
				{"nodeType": "Arguments", "name": "2", "result": "Passed"},
				{"nodeType": "Arguments", "name": "5", "result": "Failed", "children": [{"nodeType": "Failure Message", "name": "Cart.swift:5: Expectation failed"}]}]`,
			[]format.Problem{failure("Cart.swift", 5, suite, "Expectation failed", "with 5")},
		},
		{
			"repetitions give one message",
			total + url + `"result": "Failed", "children": [
				{"nodeType": "Repetition", "name": "First Run", "result": "Failed", "children": [{"nodeType": "Failure Message", "name": "Cart.swift:5: failed"}]},
				{"nodeType": "Repetition", "name": "Retry 1", "result": "Failed", "children": [{"nodeType": "Failure Message", "name": "Cart.swift:5: failed"}]}]`,
			[]format.Problem{failure("Cart.swift", 5, method, "failed")},
		},
		{"a crash", total + url + `"result": "Failed", "children": [{"nodeType": "Failure Message", "name": "Crash: Shop at Cart.total()"}]`, []format.Problem{crash}},
		{"a skip", total + `"result": "Skipped", "children": [{"nodeType": "Failure Message", "name": "Test skipped - no rates"}]`, nil},
		{"an expected failure", total + `"result": "Expected Failure", "children": [{"nodeType": "Failure Message", "name": "rounding"}]`, nil},
		{
			"a pass on a retry",
			total + `"result": "Passed", "children": [{"nodeType": "Repetition", "result": "Failed", "children": [{"nodeType": "Failure Message", "name": "failed"}]}]`,
			nil,
		},
	} {
		got, err := Failures(inTarget(c.testCase))
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", c.name, err, got, c.want)
		}
	}
}

func TestSameTest(t *testing.T) {
	for _, c := range []struct {
		identifier, name string
		want             bool
	}{
		{"Cart/testTotal()", "Cart.testTotal", true},
		{"Outer/Cart/total()", "Cart.total", true},
		{"Cart/shares(n:)", "shares(n:)", true},
		{"Cart/testTotal()", "Order.testTotal", false},
		{"Cart/testTotal()", "Cart.testTot", false},
		{"Cart/testTotal()", "", false},
	} {
		if got := SameTest(c.identifier, c.name); got != c.want {
			t.Errorf("SameTest(%q, %q) = %v", c.identifier, c.name, got)
		}
	}
}
