package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// beautified reads xcodebuild's output after xcbeautify or xcpretty.
type beautified struct{ *session }

var (
	errorMarks   = []string{"❌", "[x] "}
	warningMarks = []string{"⚠️", "[!] "}
	passMarks    = []string{"✓ ", "✔ "}
	failMarks    = []string{"✗ ", "✖ "}
)

var beautifiedSpec = format.Spec{
	Name: "xcbeautify",
	Prefixes: []string{"❌", "[x] ", "⚠️", "[!] ", "✓ ", "✔ ", "✗ ", "✖ ", "⊘ ", "```", "----- xcbeautify", "Test Suite ",
		"Build Succeeded", "Test Succeeded", "Archive Succeeded", "Clean Succeeded", "Test session results: "},
	Needles: []string{"] Compiling ", "] Linking", "] Processing ", "] Copy", "] Running script ", "] Signing ", "] Touching ", "] Write Auxiliary", "] Generat"},
	Chatter: []string{"Compiling ", "Linking ", "Processing ", "Copying ", "Touching ", "Signing ", "Building library ", "Running script '", "Check Dependencies",
		"Generating '", "Precompiling ", "Cleaning ", "-----", "Version: ", "All tests", "Selected tests"},
}

func (*beautified) Spec() format.Spec { return beautifiedSpec }

func (b *beautified) Read(log format.Log, line format.Line) bool {
	text := line.Text
	_, body, _ := strings.Cut(text, " ")
	body = strings.TrimLeft(body, " ")
	switch {
	case format.HasPrefix(text, errorMarks...):
		return b.readError(log, body)
	case format.HasPrefix(text, warningMarks...):
		return b.readWarning(log, body, text[0] == '[')
	case format.HasPrefix(text, passMarks...), strings.HasPrefix(text, "⊘ "):
		return b.readPass(log, body, strings.HasPrefix(text, "⊘ "))
	case format.HasPrefix(text, failMarks...):
		return b.readFailure(log, body)
	case text == "```":
		return b.readSnippet(log)
	case strings.HasPrefix(text, "Test session results: "):
		log.ResultBundle(strings.TrimPrefix(text, "Test session results: "))
	case text[0] == '[': // "[App] Compiling View.swift", but not the counters of other tools
		target, _, _ := strings.Cut(text[1:], "] ")
		if strings.Trim(target, "0123456789/% ") == "" || !strings.HasSuffix(text, ".swift") && !b.active(log) {
			return false
		}
	case strings.HasPrefix(text, "Test Suite "):
		return strings.HasSuffix(text, " started")
	case !strings.HasPrefix(text, "----- xcbeautify") && !strings.HasSuffix(text, " Succeeded"):
		return false
	}
	b.seen, b.xcode = true, true
	return true
}

// readError reads what follows the mark. Scripts use the same mark, so it must look like a tool's message.
func (b *beautified) readError(log format.Log, body string) bool {
	problem := format.Problem{Message: body, Symptom: isSummary(body) || strings.HasPrefix(body, "ld: symbol(s) not found")}
	h, isHeader := cutHeader(body)
	if place, rest, ok := format.CutPlace(body); isHeader && h.File != "" {
		problem = h.problem("")
	} else if ok && strings.HasPrefix(body, "/") {
		problem.Message = rest
		problem.At(place)
	} else if !isHeader && !format.HasPrefix(body, "ld: ", "Undefined symbols", "duplicate symbol", "Code Signing Error", "Code Sign error") || !b.active(log) {
		return false
	}
	p := b.addError(log, problem)
	b.diagnostic.begin(log, p)
	if p.File == "" {
		log.Hold(func(line format.Line) bool { // "> Symbol: _x" and "> Referenced from: ..."
			listed := strings.HasPrefix(line.Text, "> ")
			if listed {
				log.Context(p, line.Text[2:])
			}
			return listed
		})
	}
	return true
}

// readWarning reads what follows the mark. CocoaPods and fastlane use the plain mark too.
func (b *beautified) readWarning(log format.Log, body string, plain bool) bool {
	place, message, located := format.CutPlace(body)
	switch {
	case located && strings.HasPrefix(body, "/"):
		p := log.Add(format.Problem{Kind: format.Warning, Message: message})
		p.At(place)
		b.diagnostic.begin(log, p)
	case !plain && b.active(log) && format.Contains(body, "ld: ", "(in target"):
		log.Add(format.Problem{Kind: format.Warning, Message: body})
	default:
		return false
	}
	return true
}

// cutResult reads "testName (0.1 seconds)" or "[Suite] testName on 'Clone 1' (0.1 seconds)".
func cutResult(body string) (test, seconds string, ok bool) {
	if end := strings.LastIndex(body, " seconds) "); end >= 0 && strings.HasSuffix(body, " issue(s)") {
		body = body[:end+len(" seconds)")]
	}
	open := strings.LastIndex(body, " (")
	if open < 0 || !strings.HasSuffix(body, " seconds)") {
		return "", "", false
	}
	test, _, _ = strings.Cut(body[:open], " on '")
	if suite, name, found := strings.Cut(test, "] "); found && strings.HasPrefix(suite, "[") {
		test = suite[1:] + "." + name
	}
	return strings.Trim(test, `"`), body[open+2:], true
}

func (b *beautified) readPass(log format.Log, body string, skipped bool) bool {
	test, seconds, ok := cutResult(body)
	if !ok {
		return false
	}
	outcome := format.Pass
	if skipped {
		outcome = format.Skip
	}
	log.End(test, outcome, format.Seconds(seconds))
	b.seen, b.tests.beautified = true, true
	return true
}

// readFailure reads "testName, message", or a result with no message.
func (b *beautified) readFailure(log format.Log, body string) bool {
	problem := format.Problem{Kind: format.Test}
	test, message, found := strings.Cut(body, ", ")
	if name, _, ok := cutResult(body); ok && (body[0] == '"' || !strings.Contains(name, ", ")) {
		problem.Test, problem.Message, problem.Symptom = name, "failed", true
	} else if found && !strings.Contains(test, " ") && (b.active(log) || strings.HasPrefix(test, "test")) {
		problem.Test, problem.Message = test, message
	} else {
		return false
	}
	if b.tests.failed[problem.Test] == nil || strings.HasSuffix(body, " issue(s)") { // Swift Testing's issues count no test
		log.End(problem.Test, format.Fail, 0)
	}
	b.tests.addFailure(log, problem)
	b.seen, b.tests.beautified = true, true
	return true
}

// readSnippet reads the source in xcpretty's closing list. The two lines before it give a failure and its place.
func (b *beautified) readSnippet(log format.Log) bool {
	const longest = 8
	place, rest, ok := format.CutPlace(log.Before(1).Text)
	test, message, found := strings.Cut(log.Before(2).Text, ", ")
	if !ok || rest != "" || !found || !b.active(log) {
		return false
	}
	log.Claim(2)
	p := b.tests.failed[test]
	if p == nil || p.Message != message || p.File != "" {
		p = b.tests.addFailure(log, format.Problem{Kind: format.Test, Test: test, Message: message})
	}
	p.At(place)
	left := longest
	log.Hold(func(line format.Line) bool {
		if left--; line.Text == "```" && left >= 0 {
			left = 0
			return true
		}
		return left > 0
	})
	return true
}
