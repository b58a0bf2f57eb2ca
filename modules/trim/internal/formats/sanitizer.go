package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// sanitizer reads how C and C++ programs die: the sanitizers' reports, failed asserts and uncaught exceptions.
type sanitizer struct{ *shared }

func (*sanitizer) Spec() format.Spec {
	return format.Spec{
		Name:     "sanitizer",
		Prefixes: []string{"terminate called ", "libc++abi: terminating", "Assertion failed: (", "Shadow bytes around"},
		Needles:  []string{"Sanitizer: ", ": runtime error: ", ": Assertion "},
		Chatter:  []string{"=========================", "AddressSanitizer:DEADLYSIGNAL"},
	}
}

func isAbort(text string) bool {
	return format.HasPrefix(text, "terminate called ", "libc++abi: terminating", "Assertion failed: (") ||
		strings.Contains(text, ": Assertion ") && strings.HasSuffix(text, "' failed.")
}

func (s *sanitizer) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case isAbort(text):
		d := s.addCrash(log, text)
		if _, rest, ok := strings.Cut(text, ": "); ok { // "program: file:line: function: Assertion..."
			if place, message, ok := format.CutPlace(rest); ok {
				d.problem.At(place)
				d.problem.Message = message
			}
		}
		holdWhile(log, d, "what():")
	case strings.HasPrefix(text, "Shadow bytes"):
		log.Hold(func(line format.Line) bool {
			return line.Indent() > 0 || format.HasPrefix(line.Text, "=>", "Shadow byte legend") || strings.HasSuffix(line.Text, "==ABORTING")
		})
	case strings.HasPrefix(text, "SUMMARY: "):
	case format.Contains(text, "ERROR: ", "WARNING: ") && strings.Contains(text, "Sanitizer: "):
		_, message, _ := strings.Cut(text, ": ")
		s.report(log, withoutAddress(message))
	default:
		place, message, ok := format.CutPlace(text)
		if !ok || !strings.HasPrefix(message, "runtime error: ") {
			return false
		}
		d := s.addCrash(log, message)
		d.problem.At(place)
		log.Hold(func(line format.Line) bool { return d.nativeFrame(line.Text) })
	}
	return true
}

// report keeps the access, and each stack that reaches the project under its heading: "freed by thread T0 here:".
func (s *sanitizer) report(log format.Log, message string) {
	d := s.addCrash(log, message)
	heading := ""
	hold(log, longestBlock, func(line format.Line) bool {
		text := line.Text
		switch f, isFrame := cutNativeFrame(text); {
		case strings.HasPrefix(text, "SUMMARY: "):
			return false
		case isFrame:
			if f.own(log) && heading != "" {
				d.cause(heading)
				heading = ""
			}
			d.frame(f)
		case text == "", format.HasPrefix(text, "HINT: ", "(longjmp", "This frame has"):
		case !d.sawFrame, !strings.HasSuffix(text, ":"):
			d.keep(withoutAddress(text))
			d.update()
		default:
			heading = withoutAddress(text)
		}
		return true
	})
}

// withoutAddress drops what changes from run to run: the process's number before the text, and addresses after it.
func withoutAddress(text string) string {
	if strings.HasPrefix(text, "==") {
		_, text, _ = cutLast(text, "==")
	}
	for _, tail := range [...]string{" on address 0x", " at pc 0x", " (pc 0x", " at 0x", " (pid=", " [0x"} {
		text, _, _ = strings.Cut(text, tail)
	}
	return text
}

func (d *detail) nativeFrame(text string) bool {
	f, ok := cutNativeFrame(text)
	if ok {
		d.frame(f)
	}
	return ok
}

// cutNativeFrame reads "#0 0x55d0 in sum(int*) /src/sum.cc:8:3", and ThreadSanitizer's "#0 sum sum.cc:8 (app+0x1)".
func cutNativeFrame(text string) (frame, bool) {
	if !strings.HasPrefix(text, "#") || !startsWithDigit(text[1:]) {
		return frame{}, false
	}
	_, text, _ = strings.Cut(text, " ")
	if strings.HasPrefix(text, "0x") {
		_, text, _ = strings.Cut(text, " in ")
	}
	text, _, _ = strings.Cut(text, " (BuildId")
	if before, module, ok := cutLast(text, " ("); ok && strings.Contains(module, "+0x") {
		text = before
	}
	function, location, _ := cutLast(text, " ")
	var f frame
	f.function, _, _ = strings.Cut(function, "(")
	f.Place, _ = wholePlace(location)
	f.foreign = format.Contains(f.function, "testing::", "__libc_")
	return f, true
}
