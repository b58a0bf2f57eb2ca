package trim

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"
)

func reportForCI() *Report {
	return &Report{
		Verdict: Failed, Command: "go test", Exit: Exit{Code: 1, Duration: 1500 * time.Millisecond},
		Counts: Counts{Errors: 1, Tests: 9, TestsFailed: 1, TestsSkipped: 2},
		Problems: []Problem{
			{Kind: KindError, Message: "100% <wrong>", File: "a,b.go", Line: 3, Column: 7, Context: []string{"::stop-commands::x", "\x01"}},
			{Kind: KindTest, Test: "Cart::total", Message: "got 1", File: "cart_test.go", Line: 9},
			{Kind: KindTest, Test: "Cart::total", Message: "got 2"},
		},
		Warnings: []Problem{{Kind: KindWarning, Message: "unused", File: "c.go"}, {Kind: KindWarning, Message: "old", Foreign: true}},
	}
}

func TestGitHub(t *testing.T) {
	want := "::error file=a%2Cb.go,line=3,col=7,title=go test::100%25 <wrong>%0A::stop-commands::x%0A\x01\n" +
		"::error file=cart_test.go,line=9,title=Cart%3A%3Atotal::got 1\n" +
		"::error title=Cart%3A%3Atotal::got 2\n" +
		"::warning file=c.go,title=go test::unused\n" +
		"::notice::" + reportForCI().Headline() + "\n"
	if got := reportForCI().GitHub(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func readJUnit(t *testing.T, r *Report) junitSuite {
	t.Helper()
	var doc junitSuites
	if err := xml.Unmarshal([]byte(r.JUnit()), &doc); err != nil {
		t.Fatalf("%v in:\n%s", err, r.JUnit())
	}
	return doc.Suite
}

func TestJUnit(t *testing.T) {
	suite := readJUnit(t, reportForCI())
	if want := (junitCounts{Name: "go test", Tests: 10, Failures: 1, Errors: 1, Time: "1.500"}); suite.junitCounts != want || len(suite.Cases) != 2 {
		t.Fatalf("got %+v, want %+v with two cases", suite, want)
	}
	if c := suite.Cases[0]; c.Name != "a,b.go:3:7" || c.Error.Message != "100% <wrong>" {
		t.Errorf("the error is %+v", c)
	}
	if c := suite.Cases[1]; c.Name != "Cart::total" || c.Failure.Text != "cart_test.go:9: got 1\ngot 2" {
		t.Errorf("the test is %+v", c)
	}
}

func TestCIFormatsKeepTheVerdict(t *testing.T) {
	reports := []*Report{{Verdict: Interrupted}, {Verdict: NoTests}, New(Options{}).Finish(Exit{Code: 137})}
	for _, c := range recordedCases(t) {
		reports = append(reports, c.report(c.log))
	}
	for _, r := range reports {
		if suite := readJUnit(t, r); (suite.Failures+suite.Errors == 0) != r.succeeded() {
			t.Errorf("%s: JUnit has %+v", r.Headline(), suite.junitCounts)
		}
		if r.Verdict == Failed && !strings.HasPrefix(r.GitHub(), "::error ") {
			t.Errorf("%s: no error in %q", r.Headline(), r.GitHub())
		}
	}
}
