package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// dotnetTest reads the console logger of dotnet test, for xUnit, NUnit and MSTest alike.
type dotnetTest struct{}

func (dotnetTest) Spec() format.Spec {
	return format.Spec{
		Name: "dotnet test",
		Prefixes: []string{
			"Passed", "Failed", "Skipped", "Test run for ", "No test matches", "No test is available", "The active test run was aborted",
		},
		Chatter: []string{"[xUnit.net ", "VSTest version", "Microsoft (R) Test", "Copyright (c) Microsoft", "Starting test execution", "A total of "},
		Tools:   []string{"dotnet"},
		Rerun: func(tests []string) string {
			return "--filter " + lines.ShellWord("FullyQualifiedName~"+strings.Join(tests, "|FullyQualifiedName~"))
		},
	}
}

func (dotnetTest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	word, rest, _ := strings.Cut(text, " ")
	test, took, timed := cutLast(rest, " [")
	timed = timed && hasSuffix(took, "s]", "m]")
	switch {
	case strings.HasSuffix(word, "!") && strings.Contains(rest, "Total:"):
		log.Totals(numberAfter(rest, "Total:"), numberAfter(rest, "Failed:"), numberAfter(rest, "Skipped:"))
		log.Summary(squeeze(text), numberAfter(rest, "Total:"))
	case word == "Passed" && timed:
		log.End(test, format.Pass, 0)
	case word == "Skipped" && timed:
		log.End(test, format.Skip, 0)
	case word == "Failed" && timed:
		log.End(test, format.Fail, 0)
		selector, _, _ := strings.Cut(test, "(")
		holdDotnetFailure(log, begin(log, format.Problem{Kind: format.Test, Test: test, Selector: strings.TrimSpace(selector)}))
	case word == "No":
		log.NoTests()
		return false
	case word == "The":
		holdDotnetFailure(log, begin(log, format.Problem{Kind: format.Crash, Message: text}))
	default:
		return strings.HasPrefix(text, "Test run for ")
	}
	return true
}

func holdDotnetFailure(log format.Log, d *detail) {
	printing := false
	hold(log, longestBlock, func(line format.Line) bool {
		switch text := line.Text; {
		case format.HasPrefix(line.Raw, "  Passed ", "  Failed ", "  Skipped ", "Failed!", "Passed!", "Test Run ", "Total tests", "[xUnit.net", "Results File"):
			return false
		case text == "Error Message:", text == "Stack Trace:", format.HasPrefix(text, "--- End of", "----- Inner Stack"):
		case strings.HasPrefix(text, "Standard ") && strings.HasSuffix(text, " Messages:"):
			printing = true
		case printing:
			d.print(text)
		case strings.HasPrefix(text, "at ") && strings.Contains(text, "("):
			f := dotnetFrame(text)
			// Without symbols a frame has no place, and only its name says whose it is.
			if f.Line == 0 && len(d.frames) == 0 && len(d.printed) < framesPerCause &&
				!format.HasPrefix(text[len("at "):], "System.", "Microsoft.", "Xunit.", "NUnit.", "FluentAssertions.", "Shouldly.", "Moq.", "Castle.", "InvokeStub") {
				d.print("at " + between(text, "at ", "("))
			}
			d.frame(f)
		default:
			d.text(line)
		}
		return true
	})
}

// dotnetFrame reads "at Shop.Cart.Total(Int32 n) in /src/Cart.cs:line 42".
func dotnetFrame(text string) frame {
	file, number, _ := cutLast(text, ":line ")
	_, file, _ = strings.Cut(file, ") in ")
	return frame{
		Place:    format.Place{File: file, Line: numberAfter(number, "")},
		function: lastNames(between(text, "at ", "("), 2),
		foreign:  strings.HasPrefix(file, "/_/"), // the path that libraries are built under
	}
}
