package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// python reads the interpreter's own reports: tracebacks, syntax errors and fatal errors.
type python struct {
	*shared
	last *traceback
	// chained says that the next traceback continues the last.
	chained bool
}

func (*python) Spec() format.Spec {
	return format.Spec{
		Name:     "python",
		Prefixes: []string{`File "`, "During handling of the above", "The above exception was the direct", internalError},
		Needles:  []string{tracebackHeading, "Fatal Python error: "},
	}
}

const (
	tracebackHeading = "Traceback (most recent call last):"
	internalError    = "INTERNALERROR> "
)

func (p *python) Read(log format.Log, line format.Line) bool {
	text := line.Text
	_, fatal, isFatal := strings.Cut(text, "Fatal Python error: ")
	switch {
	case isFatal:
		p.fatal(log, text, "Fatal Python error: "+fatal)
	case isChainLine(strings.TrimPrefix(text, internalError)):
		p.chained = p.last != nil
		return p.chained
	case strings.HasSuffix(text, tracebackHeading), strings.HasPrefix(text, `File "`) && strings.Contains(text, `", line `):
		switch {
		case p.chained:
			p.last.chain()
		case strings.HasPrefix(text, internalError): // pytest prints its totals even so
			p.last = &traceback{detail: begin(log, format.Problem{})}
			p.last.print("pytest stopped with an INTERNALERROR")
		default:
			p.last = &traceback{detail: p.addTrace(log)}
		}
		p.chained = false
		p.last.take(line)
		p.holdTraceback(log)
	default:
		return false
	}
	return true
}

// holdTraceback reads up to the exception. Nothing marks the end of its message, so further lines are taken only
// if they are indented or it announces them.
func (p *python) holdTraceback(log format.Log) {
	t := p.last
	hold(log, longestBlock, func(line format.Line) bool {
		if message := t.problem.Message; message != "" && line.Indent() == 0 {
			announced := strings.HasSuffix(message, ":") || strings.Contains(message, " validation error")
			if line.Text == "" || !announced || len(t.body) >= mostCauseLines {
				return false
			}
		}
		t.take(line)
		return true
	})
}

// fatal reads faulthandler's dump, of which the current thread's stack matters.
func (p *python) fatal(log format.Log, text, message string) {
	d := p.addCrash(log, message)
	if test, _, _ := strings.Cut(text, " "); strings.Contains(test, "::") {
		d.problem.Test = test
	}
	current := false
	log.Hold(func(line format.Line) bool {
		f, isFrame := pythonFrame(line.Text)
		switch {
		case isFrame && current:
			if d.problem.Test == "" && strings.HasPrefix(f.function, "test") && f.own(log) {
				d.problem.Test = f.function
			}
			d.frame(f)
		case format.HasPrefix(line.Text, "Current thread", "Thread 0x", "Stack (most recent"):
			current = !strings.HasPrefix(line.Text, "Thread")
		default:
			return isFrame || line.Text == "" || line.Indent() > 0 || strings.HasPrefix(line.Text, "Extension modules:")
		}
		return true
	})
}

// pythonFrame reads `File "cart.py", line 3, in total`.
func pythonFrame(text string) (frame, bool) {
	file, rest, ok := strings.Cut(text, `", line `)
	file, isFrame := strings.CutPrefix(file, `File "`)
	f := frame{Place: format.Place{File: file}}
	f.Line, rest, _ = format.CutNumber(rest)
	if _, function, _ := strings.Cut(rest, " in "); function != "<module>" {
		f.function = function
	}
	return f, ok && isFrame
}

func isChainLine(text string) bool {
	return format.HasPrefix(text, "During handling of the above exception", "The above exception was the direct cause")
}

// traceback reads a Python traceback: frames from the outermost, each with its source, and then the exception.
type traceback struct {
	*detail
	// frameIndent is the indentation of the latest frame, while its source may follow, and else -1.
	frameIndent int
	ownFrame    bool
	grouped     bool // inside an exception group, whose lines stand behind a rule
}

func (t *traceback) take(line format.Line) {
	if rest, ok := strings.CutPrefix(line.Raw, internalError); ok {
		line = plainLine(rest)
	}
	if t.grouped = t.grouped || strings.HasPrefix(line.Text, "+ Exception Group"); t.grouped {
		if format.HasPrefix(line.Text, "+-") {
			return
		}
		line = plainLine(strings.TrimPrefix(line.Text, "|"))
	}
	f, isFrame := pythonFrame(line.Text)
	switch text := line.Text; {
	case isFrame:
		t.frameIndent, t.ownFrame = line.Indent(), t.deeper(f)
	case isChainLine(text), strings.HasSuffix(text, tracebackHeading):
		t.chain()
	case t.frameIndent >= 0 && line.Indent() > t.frameIndent, strings.HasPrefix(text, "[Previous line repeated"):
		if t.ownFrame && !isMarks(text) {
			t.code(text)
		}
	case text != "":
		t.frameIndent = -1
		t.text(line)
	}
}

// chain starts the next exception of a chain, if the current one is complete.
func (t *traceback) chain() {
	if t.frameIndent = -1; t.problem.Message != "" {
		t.demote()
	}
}
