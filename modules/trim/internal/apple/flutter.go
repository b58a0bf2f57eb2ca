package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// flutter reads the Dart compiler, which runs in a script phase, and Flutter's retelling of Xcode's errors.
type flutter struct{ *session }

const fromXcode = " (Xcode): "

var flutterSpec = format.Spec{
	Name:     "flutter",
	Prefixes: []string{"Running Xcode build...", "Xcode build done.", "Xcode archive done.", "✓ Built ", "Failed to build iOS app", "Encountered error while "},
	Needles:  []string{fromXcode, ".dart:"},
	Chatter:  []string{"Running pod install...", "Xcode's output:", "Error output from Xcode build:", "Failed to package /", "Target kernel_snapshot"},
}

func (*flutter) Spec() format.Spec { return flutterSpec }

func (f *flutter) Read(log format.Log, line format.Line) bool {
	text := line.Text
	category, message, retold := strings.Cut(text, fromXcode)
	switch {
	case retold && !strings.Contains(category, ":"):
		if !f.readDart(log, message) {
			f.readRetold(log, category, message)
		}
	case strings.Contains(text, ".dart:"):
		return f.readDart(log, text)
	case strings.HasPrefix(text, "✓ Built "):
		product, _, _ := strings.Cut(text[len("✓ Built "):], " (")
		log.Product(strings.TrimSuffix(product, "."))
	case format.HasPrefix(text, "Failed to build iOS app", "Encountered error while building", "Encountered error while archiving"):
		log.Add(format.Problem{Message: text, Symptom: true})
	case !format.HasPrefix(text, "Running Xcode build...", "Xcode build done.", "Xcode archive done."):
		return false
	}
	f.seen = true
	return true
}

// readRetold reads "Swift Compiler Error (Xcode): message", whose place is on the next line.
func (f *flutter) readRetold(log format.Log, category, message string) {
	problem := format.Problem{Message: message, Symptom: isSummary(message) || f.wasSaid(message)}
	var p *format.Problem
	if strings.Contains(category, "Warning") {
		p = log.Add(format.Problem{Kind: format.Warning, Message: message})
	} else {
		p = f.addError(log, problem)
	}
	log.Hold(func(line format.Line) bool {
		place, rest, located := format.CutPlace(line.Text)
		switch {
		case line.Text == "" || p.File != "" || len(p.Context) >= mostNotes || strings.Contains(line.Text, fromXcode):
			return false
		case located && rest == "":
			p.At(place)
		default:
			log.Context(p, line.Text)
		}
		return true
	})
}

// readDart reads "lib/a.dart:3:8: Error: message", then any advice, the source and a line of carets.
func (f *flutter) readDart(log format.Log, text string) bool {
	place, rest, ok := format.CutPlace(withoutTimer(text))
	severity, message, _ := strings.Cut(rest, ": ")
	if !ok || !strings.HasSuffix(place.File, ".dart") {
		return false
	}
	p := &format.Problem{Message: message}
	p.At(place)
	switch severity {
	case "Error":
		p = f.addError(log, *p)
	case "Warning":
		p.Kind = format.Warning
		p = log.Add(*p)
	case "Context", "Info":
	default:
		return false
	}
	source := ""
	log.Hold(func(line format.Line) bool {
		switch text := withoutTimer(line.Text); {
		case isCaret(text):
			p.Context = append([]string{"| " + source}, p.Context...)
		case source != "" || text == "" || format.Contains(text, ": Error: ", ": Context: ", fromXcode):
			return false
		case strings.HasPrefix(text, "Try "):
			log.Context(p, text)
		case !strings.HasPrefix(text, "- '"): // where each type in the message is from
			source = text
		}
		return true
	})
	return true
}

// withoutTimer cuts the "[ +758 ms]" of the Flutter that runs inside xcodebuild, inside flutter --verbose.
func withoutTimer(text string) string {
	if timer, rest, ok := strings.Cut(text, "]"); ok && strings.HasPrefix(timer, "[") && strings.Trim(timer, "[ +0123456789ms") == "" {
		return strings.TrimLeft(rest, " ")
	}
	return text
}
