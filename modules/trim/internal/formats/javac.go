package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// javac reads the Java and Kotlin compilers, Android's lint, and an exception that ends a JVM.
type javac struct{ *shared }

const werror = "warnings found and -Werror specified"

func (*javac) Spec() format.Spec {
	return format.Spec{
		Name:     "javac",
		Prefixes: []string{"e: ", "w: ", `Exception in thread "`},
		Needles:  []string{".java:", werror, ": Error: ", ": Warning: "},
		Chatter:  []string{"Note: Some input files", "Note: Recompile with"},
	}
}

func (j *javac) Read(log format.Log, line format.Line) bool {
	text := line.Text
	if strings.HasSuffix(text, werror) {
		j.jvmWarnings.fail(log, werror)
		j.explained++
		return true
	}
	if format.HasPrefix(text, "e: ", "w: ") {
		return j.kotlin(log, line)
	}
	if strings.HasPrefix(text, "Exception in thread") {
		d := j.addTrace(log)
		d.jvm(line)
		holdJVMTrace(log, d)
		return true
	}
	place, rest, ok := format.CutPlace(text)
	severity, message, _ := strings.Cut(rest, ": ")
	fromLint := (severity == "Error" || severity == "Warning") && strings.HasSuffix(message, "]")
	if !ok || !fromLint && (!strings.HasSuffix(place.File, ".java") || severity != "error" && severity != "warning") {
		return false
	}
	p := j.jvmDiagnostic(log, strings.EqualFold(severity, "warning"), place, message)
	// The source follows, at any indentation, then a mark, then indented details.
	marked := false
	hold(log, mostBodyLines, func(next format.Line) bool {
		if startsWithDigit(next.Text) && hasSuffix(next.Text, " error", " errors", " warning", " warnings") && marked {
			return true
		}
		if next.Text == "" || next.Indent() <= line.Indent() && (marked || strings.Contains(next.Text, ".java:") || len(p.Context) > 0) {
			return false
		}
		if marked = marked || isMarks(next.Text); !isMarks(next.Text) {
			log.Context(p, next.Text)
		}
		return true
	})
	return true
}

// kotlin reads "e: file:///Cart.kt:3:5 message", and the older "e: /Cart.kt: (3, 5): message".
func (j *javac) kotlin(log format.Log, line format.Line) bool {
	text := strings.TrimPrefix(line.Text[len("e: "):], "[ksp] ")
	place, message, ok := format.CutPlace(strings.TrimPrefix(text, "file://"))
	if file, rest, old := strings.Cut(text, ": ("); old && !ok {
		place = format.Place{File: file, Line: numberAfter(rest, ""), Column: numberAfter(rest, ",")}
		_, message, ok = strings.Cut(rest, "): ")
	}
	if !ok && line.Text[0] == 'e' && log.Command().Tool == "gradle" { // of the module as a whole
		holdIndented(log, log.Add(format.Problem{Message: text}), line)
		return true
	}
	if !ok {
		return false
	}
	p := j.jvmDiagnostic(log, line.Text[0] == 'w', place, message)
	if strings.HasSuffix(message, ":") { // the candidates follow, not indented
		hold(log, mostCauseLines, func(line format.Line) bool {
			more := line.Text != "" && !format.HasPrefix(line.Text, "e: ", "w: ", "> Task")
			if more {
				log.Context(p, line.Text)
			}
			return more
		})
	}
	return true
}

func (s *shared) jvmDiagnostic(log format.Log, isWarning bool, place format.Place, message string) *format.Problem {
	if !isWarning {
		s.explained++
	}
	return s.jvmWarnings.add(log, isWarning, place, message)
}

// holdJVMTrace reads an exception's message and stack. It ends at the first line after a frame that is neither.
func holdJVMTrace(log format.Log, d *detail) {
	inMessage, lines := true, 0
	hold(log, longestBlock, func(line format.Line) bool {
		switch text := line.Text; {
		case isJVMTrace(text):
			inMessage, lines = strings.HasPrefix(text, "Caused by"), 0
		case !inMessage, lines > 10*mostBodyLines, format.HasPrefix(line.Raw, "[INFO]", "[ERROR]", "[WARNING]"):
			return false
		}
		lines++
		d.jvm(line)
		return true
	})
}
