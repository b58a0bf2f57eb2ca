package trim

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// GitHub returns the Report as GitHub Actions workflow commands: an annotation for each problem and for each
// warning in the project's own files, then the headline as a notice. Every line is a command with its text
// escaped, so nothing from the log can be taken for one.
func (r *Report) GitHub() string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	annotate := func(level string, p Problem) {
		properties := "title=" + property.Replace(cmp.Or(p.Test, r.Command, "build"))
		if p.File != "" && p.Line > 0 && p.Column > 0 {
			properties = fmt.Sprintf("col=%d,%s", p.Column, properties)
		}
		if p.File != "" && p.Line > 0 {
			properties = fmt.Sprintf("line=%d,%s", p.Line, properties)
		}
		if p.File != "" {
			properties = "file=" + property.Replace(p.File) + "," + properties
		}
		fmt.Fprintf(&out, "::%s %s::%s\n", level, properties, data.Replace(r.account(p)))
	}
	for _, p := range r.Problems {
		annotate("error", p)
	}
	for _, p := range r.Warnings {
		if !p.Foreign {
			annotate("warning", p)
		}
	}
	fmt.Fprintf(&out, "::notice::%s\n", data.Replace(r.Headline()))
	return out.String()
}

// account is a problem's message and context. If no format could explain the failure, the first problem
// brings the unrecognised lines with it.
func (r *Report) account(p Problem) string {
	text := append([]string{p.Message}, p.Context...)
	if (p.Vague || p.Guessed) && p.Fingerprint == r.Problems[0].Fingerprint {
		for _, line := range r.Output {
			text = append(text, line.Text)
		}
	}
	return strings.Join(text, "\n")
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Failure *junitResult `xml:"failure"`
	Error   *junitResult `xml:"error"`
	Skipped *junitResult `xml:"skipped"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Type    Kind   `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit returns the Report as JUnit XML. Each failing test is a case with a failure, and each other problem a
// case with an error. Passing tests are counted but not listed, so a build with no problem is one case, named
// after the command.
func (r *Report) JUnit() string {
	suite := junitSuite{Skipped: r.Counts.TestsSkipped, Output: r.Digest(DigestOptions{})}
	suite.Name, suite.Time = cmp.Or(r.Command, "build"), fmt.Sprintf("%.3f", r.Exit.Duration.Seconds())
	for _, p := range r.Problems {
		suite.add(p, strings.TrimPrefix(p.place()+": ", ": ")+r.account(p))
	}
	if len(suite.Cases) == 0 {
		whole := junitCase{Name: suite.Name, Class: suite.Name}
		if verdict := (&junitResult{Message: r.Headline()}); r.Verdict == NoTests {
			whole.Skipped, suite.Skipped = verdict, 1
		} else if r.Verdict != Passed {
			whole.Error, suite.Errors = verdict, 1
		}
		suite.Cases = append(suite.Cases, whole)
	}
	suite.Failures = max(suite.Failures, r.Counts.TestsFailed)
	suite.Tests = max(r.Counts.Tests+suite.Errors, len(suite.Cases))
	text, _ := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ") // these types always marshal
	return xml.Header + string(text) + "\n"
}

// add makes a case of a problem, or adds it to the case of its test.
func (s *junitSuite) add(p Problem, text string) {
	if i := slices.IndexFunc(s.Cases, func(c junitCase) bool { return c.Failure != nil && c.Name == p.Test }); i >= 0 {
		s.Cases[i].Failure.Text += "\n" + text
		return
	}
	c := junitCase{Name: cmp.Or(p.Test, p.place(), p.Message), Class: s.Name, File: p.File, Line: p.Line}
	if result := (&junitResult{Message: p.Message, Type: p.Kind, Text: text}); p.Test != "" {
		c.Failure = result
		s.Failures++
	} else {
		c.Error = result
		s.Errors++
	}
	s.Cases = append(s.Cases, c)
}
