package apple

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// linker reads Apple's ld, old and new, GNU ld, gold, lld and mold.
type linker struct {
	*session
	function string   // GNU ld names it on the line before an undefined reference
	hints    []string // recent warnings that would explain an undefined symbol
	hintLine int
}

var linkerSpec = format.Spec{
	Name:     "linker",
	Prefixes: []string{"ld: ", "ld.", "ld64.", "mold: ", "Undefined symbols for ", "duplicate symbol ", "collect2: ", "/usr/bin/ld"},
	Needles:  []string{"/ld: ", "-ld: ", "undefined reference to ", "multiple definition of ", ".o: In function"},
}

func (*linker) Spec() format.Spec { return linkerSpec }

func (l *linker) Read(log format.Log, line format.Line) bool {
	text, named := line.Text, false
	if name, rest, ok := strings.Cut(text, ": "); ok && isLinkerName(name) {
		text, named = rest, true
	}
	switch {
	case strings.HasPrefix(text, "Undefined symbols"):
		l.readUndefined(log, text)
	case strings.HasPrefix(text, "duplicate symbol "):
		l.addWithList(log, format.Problem{Message: text})
	case strings.HasSuffix(text, ":") && format.Contains(text, ": in function ", ".o: In function "):
		_, l.function, _ = strings.Cut(strings.TrimSuffix(text, ":"), "n function ")
	case named && format.Contains(text, "warning: "):
		l.readWarning(log, text)
	case format.Contains(text, "undefined reference to ", "multiple definition of "):
		return l.readReference(log, text, named)
	case !named:
		return false
	case format.Contains(text, "symbol(s) not found", "ld returned ", "final link failed: bad value", " duplicate symbol", "more undefined references"):
		l.addError(log, format.Problem{Message: line.Text, Symptom: true})
	default:
		l.addWithList(log, format.Problem{Message: line.Text, Context: l.takeHints(log)})
	}
	return true
}

func isLinkerName(name string) bool {
	base := path.Base(name)
	return !strings.Contains(base, " ") &&
		(base == "ld" || base == "mold" || base == "collect2" || format.HasPrefix(base, "ld.", "ld64.") && base != "ld.so" || strings.HasSuffix(base, "-ld"))
}

func (l *linker) readWarning(log format.Log, text string) {
	const mostHints = 4
	message := strings.TrimPrefix(text, "warning: ")
	log.Add(format.Problem{Kind: format.Warning, Message: "ld: " + message})
	if format.Contains(message, "ould not find", "ignoring file", "not found", "cannot link directly") && !slices.Contains(l.hints, "ld: "+text) {
		l.hints, l.hintLine = append(l.hints[max(0, len(l.hints)-mostHints+1):], "ld: "+text), log.LineNumber()
	}
}

func (l *linker) takeHints(log format.Log) []string {
	const reach = 50
	hints := l.hints
	l.hints = nil
	if log.LineNumber() > l.hintLine+reach {
		return nil
	}
	return hints
}

// readUndefined reads Apple's list of symbols, each followed by what refers to it, and gives each one line.
func (l *linker) readUndefined(log format.Log, title string) {
	const longestReferrer = 140
	mostReferrers := 2
	p := l.addError(log, format.Problem{Message: title, Context: l.takeHints(log)})
	var symbol string
	referrers := 0
	log.Hold(func(line format.Line) bool {
		text := strings.TrimLeft(line.Text, "> ")
		switch {
		case strings.HasSuffix(text, "referenced from:"):
			symbol, referrers = text, 0
			if len(p.Context) > 6 {
				mostReferrers = 1
			}
			log.Context(p, symbol)
		case line.Indent() == 0 && !strings.Contains(text, ".o") || text == "" || format.HasPrefix(text, "ld: ", "clang: "):
			return false
		case symbol == "" || format.HasPrefix(text, "NOTE:", "(maybe you meant"):
			symbol = ""
			log.Context(p, "  "+text)
		case referrers < mostReferrers:
			symbol += strings.Repeat(";", min(referrers, 1)) + " " + lines.Clip(text, longestReferrer)
			p.Context[len(p.Context)-1] = symbol
			referrers++
		default:
			referrers++
			p.Context[len(p.Context)-1] = fmt.Sprintf("%s and %d more", symbol, referrers-mostReferrers)
		}
		return true
	})
}

// readReference reads GNU's "file.c:7: undefined reference to `pow'" and "a.o:(.data+0x0): multiple definition of".
func (l *linker) readReference(log format.Log, text string, named bool) bool {
	at := max(strings.Index(text, "undefined reference to "), strings.Index(text, "multiple definition of "))
	where := strings.TrimSuffix(strings.TrimSuffix(text[:at], "error: "), ": ")
	if !named && !strings.Contains(where, ":") {
		return false
	}
	problem := format.Problem{Message: text[at:]}
	if place, _, ok := format.CutPlace(where); ok {
		problem.At(place)
	} else if object, rest, _ := strings.Cut(where, ":"); strings.HasPrefix(rest, "(") {
		problem.File = object
	} else {
		problem.Context = []string{"in " + where}
	}
	if l.function != "" {
		problem.Context = append(problem.Context, "in function "+l.function)
	}
	l.addWithList(log, problem)
	return true
}

// addWithList adds an error, and the files that are listed under it.
func (l *linker) addWithList(log format.Log, problem format.Problem) {
	const mostLines = 8
	p := l.addError(log, problem)
	log.Hold(func(line format.Line) bool {
		listed := strings.HasPrefix(line.Text, ">>> ") || line.Indent() > 0 && line.Text != "" ||
			strings.HasSuffix(line.Text, "first defined here") && !strings.Contains(line.Text, "multiple definition") ||
			strings.HasSuffix(p.Message, " in:") && strings.HasPrefix(line.Text, "/")
		if listed && len(p.Context) < mostLines {
			log.Context(p, line.Text)
		}
		return listed
	})
}
