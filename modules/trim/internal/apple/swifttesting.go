package apple

import (
	"strings"
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// swiftTesting reads Swift Testing. Its tests run side by side, so their lines interleave, and it names them
// without their suites, so a name may stand for several tests.
type swiftTesting struct {
	*session
	issue *format.Problem // the latest, which details belong to
}

var swiftTestingSpec = format.Spec{
	Name: "swift testing",
	// The last two prefixes are the first bytes of SF Symbols, which stand in for the marks on macOS.
	Prefixes: []string{"◇ ", "✔ ", "✘ ", "↳ ", "± ", "➜ Test", "➜ Suite", "━ ", "⚠", "\u200b", "× Test ", "√ Test ", "Test run with ", "\xf4\x80", "\xf4\x81"},
	Needles:  []string{" recorded an issue"},
}

func (*swiftTesting) Spec() format.Spec { return swiftTestingSpec }

// cutEvent removes the mark from a line of Swift Testing's, and reports whether it is one.
func cutEvent(text string) (event string, ok bool) {
	if text == "" || text[0] < utf8.RuneSelf {
		return text, false
	}
	mark, event, _ := strings.Cut(text, " ")
	event = strings.TrimLeft(event, " ")
	return event, len(mark) <= 9 && (isDetailMark(mark) || format.HasPrefix(event, "Test ", "Suite ", "Passing ", "Iteration ", "Attached "))
}

func isDetailMark(mark string) bool {
	return format.HasPrefix(strings.TrimPrefix(mark, "\u200b"), "↳", "±", "\U00100135", "\U0010017a")
}

func (s *swiftTesting) Read(log format.Log, line format.Line) bool {
	event, marked := cutEvent(line.Text)
	switch {
	case !marked && !strings.HasPrefix(event, "Test "):
		// An issue may follow output that had no line break.
		before, _, found := strings.Cut(line.Text, " recorded an issue")
		at := strings.LastIndex(before, " Test ")
		return found && at >= 0 && s.readTest(log, line.Text[at+len(" Test "):])
	case isDetailMark(line.Text):
		return s.readDetail(log, event)
	case strings.HasPrefix(event, "Test run started"), strings.HasPrefix(event, "Test run with "):
		s.readRun(log, event)
	case strings.HasPrefix(event, "Test case passing "), !strings.HasPrefix(event, "Test "):
		return s.active(log)
	case !s.readTest(log, event[len("Test "):]):
		return false
	}
	s.seen = true
	return true
}

func (s *swiftTesting) readRun(log format.Log, event string) {
	s.issue = nil
	s.tests.underWay = strings.HasPrefix(event, "Test run started")
	if s.tests.underWay {
		s.abandon(log, "")
		return
	}
	log.Abandon() // the run came to its end, so the results of these were garbled by other output
	count := format.NumberBefore(event, " test")
	if count == 0 {
		log.NoTests()
	}
	if !s.tests.beautified {
		log.Totals(count, 0, 0)
	}
	if strings.Contains(event, " failed after ") {
		log.Add(format.Problem{Message: event, Symptom: true})
	}
}

func (s *swiftTesting) readTest(log format.Log, text string) bool {
	test, event := cutDisplayName(text)
	if strings.HasPrefix(event, "with ") { // "with 3 test cases passed after"
		_, event, _ = strings.Cut(event, " case")
		event = strings.TrimLeft(event, "s ")
	}
	switch {
	case event == "started.":
		s.start(log, test)
	case strings.HasPrefix(event, "passed after "):
		s.tests.survived(test)
		outcome := format.Pass
		if strings.Contains(event, " known issue") {
			outcome = format.Expected
		}
		log.End(test, outcome, format.Seconds(event[len("passed after "):]))
	case strings.HasPrefix(event, "failed after "):
		s.tests.survived(test)
		s.issue = nil // what follows is the test's documentation
		if s.tests.failed[test] == nil {
			s.tests.addFailure(log, format.Problem{Kind: format.Test, Test: test, Message: event, Symptom: true})
		}
		log.End(test, format.Fail, format.Seconds(event[len("failed after "):]))
	case format.HasPrefix(event, "skipped", "was cancelled"):
		s.issue = nil
		log.End(test, format.Skip, 0)
	case strings.HasPrefix(event, "recorded an issue"):
		s.readIssue(log, test, event[len("recorded an issue"):])
	case strings.HasPrefix(event, "recorded a "): // a known issue or a warning
		s.issue = &format.Problem{}
		holdMessage(log, s.issue, event, false)
	default:
		return false
	}
	return true
}

// cutDisplayName splits `"Adds up" passed` or `total() passed` after the name.
func cutDisplayName(text string) (test, event string) {
	if !strings.HasPrefix(text, `"`) {
		test, event, _ = strings.Cut(text, " ")
		if _, after, aka := strings.Cut(event, "') "); aka && strings.HasPrefix(event, "(aka '") {
			event = after
		}
		return test, event
	}
	for at := 1; ; at++ {
		next := strings.Index(text[at:], `" `)
		if next < 0 {
			return "", ""
		}
		at += next
		if event = text[at+2:]; strings.HasPrefix(event, "(aka '") {
			_, event, _ = strings.Cut(event, "') ")
		}
		if format.HasPrefix(event, "started.", "passed after", "failed after", "recorded a", "skipped", "was cancelled") ||
			strings.HasPrefix(event, "with ") && strings.Contains(event, " test case") {
			return text[1:at], event
		}
	}
}

// readIssue reads " with 1 argument n → 3 at File.swift:9:5: Expectation failed: ...". The arguments are
// optional, and may run over several lines.
func (s *swiftTesting) readIssue(log format.Log, test, text string) {
	const longestArguments = 40
	p := s.tests.addFailure(log, format.Problem{Kind: format.Test, Test: test, Message: strings.TrimLeft(text, ": ")})
	s.issue = p
	settle := func() bool {
		arguments, place, message, ok := cutIssuePlace(text)
		if ok {
			p.At(place)
			p.Message, p.Selector = message, s.filter(log, test, place.File)
			if arguments != "" && opened(message) > 0 { // the message goes on in the context
				p.Message = arguments + ": " + message
			} else if arguments != "" {
				log.Context(p, arguments)
			}
			holdMessage(log, p, message, false)
		}
		return ok
	}
	if strings.HasSuffix(text, " argument(s)") { // xcbeautify leaves out the rest
		p.Message, p.Symptom = "recorded an issue"+text, true
	}
	if settle() || !strings.Contains(text, " → ") {
		return
	}
	taken := 0
	log.Hold(func(line format.Line) bool {
		if _, event := cutEvent(line.Text); event || taken == longestArguments {
			return false
		}
		taken++
		text += " " + line.Text
		p.Message = text[1:]
		settle()
		return true
	})
}

func cutIssuePlace(text string) (arguments string, place format.Place, message string, ok bool) {
	for at := 0; ; at++ {
		next := strings.Index(text[at:], " at ")
		if next < 0 {
			return "", place, "", false
		}
		at += next
		if place, message, ok = format.CutPlace(text[at+len(" at "):]); ok && place.Column > 0 && !format.Contains(place.File, " at ", `"`) {
			return strings.TrimSpace(text[:at]), place, message, true
		}
	}
}

// readDetail reads a comment or a value under an issue.
func (s *swiftTesting) readDetail(log format.Log, detail string) bool {
	if s.issue != nil {
		log.Context(s.issue, detail)
		holdMessage(log, s.issue, detail, false)
	}
	return s.active(log)
}
