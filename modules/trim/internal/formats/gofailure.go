package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// goFailure chooses what to show of a failing test's messages.
type goFailure struct {
	*detail
	// leads says that the latest message is the problem's own, so that the lines that continue it are kept whole.
	leads, sure bool
	// aside says that the latest message is only something that the test logged.
	aside bool
	// trace reads the stack in a message, which is how fuzzing and testify's suites report a panic.
	trace *goTrace
	// alike counts the messages with the shape of the problem's own.
	alike int
}

func (f *goFailure) take(line format.Line) {
	if format.HasPrefix(line.Text, "Failing input written", "To re-run:", "go test -run=") {
		f.print(line.Text)
		return
	}
	if f.trace == nil && f.leads && strings.HasPrefix(line.Text, "goroutine ") && strings.HasSuffix(line.Text, " [running]:") {
		f.trace, f.sure = &goTrace{detail: f.detail}, true
	}
	if f.trace != nil && (!isGoMessage(line.Text) || strings.Contains(line.Raw[:line.Indent()], "\t")) {
		f.trace.take(line)
		return
	}
	f.trace = nil
	if !isGoMessage(line.Text) || line.Indent() > 0 && f.margin > 0 && line.Indent() >= f.margin && f.problem.Line > 0 {
		f.continued(line)
		return
	}
	place, text, _ := format.CutPlace(line.Text)
	failure := soundsLikeFailure(line.Text)
	f.aside, f.leads, f.inDiff, f.margin, f.sides = false, false, startsDiff(text), 0, nil
	switch p := f.problem; {
	case f.sure && failure && f.novel(text):
		if f.keep(line.Text); headsSide(text) && len(f.rest) == 0 {
			f.sides = &sides{at: len(f.body)}
		}
	case f.sure, isRecord(text) && p.Line > 0 && !isRecord(p.Message):
		f.aside = true
		f.print(line.Text)
	default: // until one sounds like a failure, the latest is the best guess
		if p.Line > 0 {
			f.print(placeString(format.Place{File: p.File, Line: p.Line}) + ": " + p.Message)
			f.print(f.body...)
		}
		p.At(place)
		f.say(text)
		f.sure, f.leads = failure, true
		if strings.HasPrefix(text, "panic: ") {
			f.trace, f.sure = &goTrace{detail: f.detail}, true
		}
		p.Symptom = strings.HasPrefix(text, "race detected during")
	}
	f.update()
}

// novel reports whether a message is more than another turn of the loop that gave the first.
func (f *goFailure) novel(text string) bool {
	const mostAlike = 8
	if lines.Shape(text) != lines.Shape(f.problem.Message) {
		return true
	}
	f.alike++
	return f.alike < mostAlike
}

// continued takes a further line of a message. Testify's has labelled fields.
func (f *goFailure) continued(line format.Line) {
	label, value, _ := strings.Cut(line.Text, ":")
	switch {
	case line.Text == "", label == "Test":
		return
	case f.aside:
		f.print(line.Text)
		return
	case label == "Error Trace":
		if place, ok := wholePlace(strings.TrimSpace(value)); ok && f.leads {
			f.problem.At(place)
		}
		return
	case label == "Error" && strings.HasPrefix(line.Raw[line.Indent()-1:], "\t"):
		line = plainLine(line.Raw[:line.Indent()] + strings.Repeat(" ", len("Error:      \t")) + strings.TrimSpace(value))
	}
	if f.problem.Symptom && f.problem.Line == 0 {
		f.problem.Message, f.problem.Symptom, f.sure = "", false, true
	}
	if f.margin == 0 {
		f.margin = line.Indent()
	}
	if place, ok := wholePlace(line.Text); ok && !slices.ContainsFunc(f.frames, frame{Place: place}.sameLine) { // more of the trace
		f.cause(frame{Place: place}.String())
		return
	}
	f.text(line)
}

// soundsLikeFailure guesses whether "file.go:12: text" came from t.Error and not from t.Log.
func soundsLikeFailure(message string) bool {
	_, text, _ := strings.Cut(message, ": ")
	return text == "" || strings.HasSuffix(text, ":") || !isRecord(text) && format.Contains(strings.ToLower(text),
		"want", "expect", "got ", "got:", "mismatch", "differ", "!=", "should", "not equal", "error", "fail", "missing", "invalid", "timed out", "wrong")
}
