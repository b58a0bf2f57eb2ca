package trim

import (
	"reflect"
	"strings"
	"testing"
)

const parallelFailure = `Test session results, code coverage, and logs:
	/dd/Test-My Shop.xcresult

** TEST FAILED **
Test case 'CartTests.testTotal()' failed on 'Clone 1 of iPhone 17 - Shop (101)' (0.002 seconds)
Test case 'CartTests.testTax()' failed on 'Clone 1 of iPhone 17 - Shop (101)' (0.002 seconds)
`

func xcodeTestReport(log string) *Report {
	return recorded{Command: "xcodebuild test", Dir: "/src", Exit: 65}.report([]byte(log))
}

func TestAddResultBundle(t *testing.T) {
	const bundle = `{"testNodes": [{"nodeType": "Unit test bundle", "name": "ShopTests", "result": "Failed", "children": [
		{"nodeType": "Test Case", "nodeIdentifier": "CartTests/testTotal()", "result": "Failed",
		 "nodeIdentifierURL": "test://com.apple.xcode/Shop/ShopTests/CartTests/testTotal", "children": [
			{"nodeType": "Failure Message", "name": "failed - no answer from https://me:hunter2secret@example.com",
			 "sourceLocation": {"filePath": "/src/Tests/CartTests.swift", "lineNumber": 38}}]}]}]}`
	r := xcodeTestReport(parallelFailure)
	before := r.Problems[0].Fingerprint
	if err := r.AddResultBundle([]byte(bundle)); err != nil {
		t.Fatal(err)
	}
	if len(r.Problems) != 2 {
		t.Fatalf("problems: %+v", r.Problems)
	}
	told, untold := r.Problems[0], r.Problems[1]
	if told.Test != "CartTests.testTotal" || told.File != "/src/Tests/CartTests.swift" || told.Line != 38 || told.Vague || told.Fingerprint != before {
		t.Errorf("the failure in the bundle: %+v", told)
	}
	if !strings.HasPrefix(told.Message, "failed - no answer") || strings.Contains(told.Message, "hunter2secret") {
		t.Errorf("message: %q", told.Message)
	}
	if untold.Test != "CartTests.testTax" || !untold.Vague {
		t.Errorf("the failure that the bundle lacks: %+v", untold)
	}
	if r.Rerun != "" {
		t.Errorf("%q would leave out a failing test", r.Rerun)
	}
	if r.NeedsResultBundle() {
		t.Error("the bundle is asked for again")
	}

	r = xcodeTestReport(strings.Replace(parallelFailure, "testTax()' failed", "testTax()' passed", 1))
	if err := r.AddResultBundle([]byte(bundle)); err != nil || r.Rerun != "-only-testing:ShopTests/CartTests/testTotal" {
		t.Errorf("rerun: %q, %v", r.Rerun, err)
	}
}

func TestUnreadResultBundle(t *testing.T) {
	for _, output := range []string{"", "Error: no such bundle", "{}", "[]"} {
		r := xcodeTestReport(parallelFailure)
		if err := r.AddResultBundle([]byte(output)); err == nil {
			t.Errorf("%q: no error", output)
		}
		if !reflect.DeepEqual(r, xcodeTestReport(parallelFailure)) {
			t.Errorf("%q changed the report", output)
		}
		const command = "xcrun xcresulttool get test-results tests --path '/dd/Test-My Shop.xcresult' --compact"
		if digest := r.Digest(DigestOptions{}); !strings.Contains(digest, command) {
			t.Errorf("%q: the digest lacks the command:\n%s", output, digest)
		}
	}
}

func TestNeedsResultBundle(t *testing.T) {
	heading, results, _ := strings.Cut(parallelFailure, "** TEST FAILED **\n")
	for name, c := range map[string]struct {
		log  string
		want bool
	}{
		"no message":            {parallelFailure, true},
		"only the closing list": {heading + "Failing tests:\n\tCartTests.testTotal()\n", true},
		"no bundle":             {results, false},
		"a message":             {"/src/A.swift:1: error: -[T.CartTests testTotal] : failed - no\nTest Case '-[T.CartTests testTotal]' failed (0.1 seconds).\n" + heading, false},
		"no test failed":        {"/src/A.swift:1:1: error: expected expression\n" + heading, false},
	} {
		if got := xcodeTestReport(c.log).NeedsResultBundle(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
