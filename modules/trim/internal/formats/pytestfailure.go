package formats

import (
	"path"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// pytestFailure reads the section on one failure. In the long style a frame's source comes first, with ">" at
// the failing line, and "file.py:12: " after it; in the short style "file.py:12: in f" comes first. The
// exception's lines start with "E".
type pytestFailure struct {
	traceback
	// name is the test's name within its file: "TestCart::test_total[3]".
	name string
	// marked is the latest line marked with ">", until its place arrives.
	marked string
	// raised says that an "E" line has come. Until then the message is the best of the other lines.
	raised, native, captured bool
	doctest                  bool
	// common says that the items on which two dictionaries agree are being listed.
	common bool
	// arguments are those of the frame whose place is to come, and with --showlocals its variables.
	arguments []string
}

func newPytestFailure(log format.Log, title string) *pytestFailure {
	f := &pytestFailure{}
	if file, ok := strings.CutPrefix(title, "ERROR collecting "); ok {
		f.detail = begin(log, format.Problem{File: file})
		f.print(title)
		return f
	}
	phase, name, inFixture := strings.Cut(title, " of ")
	if inFixture = inFixture && strings.HasPrefix(phase, "ERROR at "); !inFixture {
		name = title
	}
	classes, parameters, found := strings.Cut(name, "[")
	if f.name = strings.ReplaceAll(classes, ".", "::"); found {
		f.name += "[" + parameters
	}
	if name, f.doctest = strings.CutPrefix(name, "[doctest] "); f.doctest || strings.HasSuffix(name, ".py") {
		f.name = name
	}
	f.detail = begin(log, format.Problem{Kind: format.Test, Test: f.name})
	if inFixture {
		f.print(phase)
	}
	return f
}

func (f *pytestFailure) rename(test string) { f.problem.Test, f.problem.Selector = test, test }

// lastLine reads the place and message that end a failure under --tb=line.
func (f *pytestFailure) lastLine(line format.Line) bool {
	place, message, ok := format.CutPlace(line.Raw)
	if !ok || !strings.HasSuffix(place.File, ".py") || strings.Contains(place.File, " ") && place.File[0] != '/' {
		return false
	}
	if f.problem.At(place); !f.raised {
		f.problem.Message = message
	}
	return true
}

func (f *pytestFailure) take(line format.Line) {
	text := line.Text
	switch {
	case text == "":
	case strings.HasPrefix(text, "---") && strings.Contains(text, " Captured "):
		f.captured = true
	case f.captured:
		f.print(text)
	case f.doctest && !hasSuffix(text, "DocTestFailure", "UnexpectedException"):
		if _, example, numbered := format.CutNumber(line.Raw); !numbered {
			f.text(line)
		} else if len(f.body) == 0 { // the docstring, up to the example that failed
			f.problem.Message = strings.TrimSpace(example)
		}
	case f.native:
		f.traceback.take(line)
	case strings.HasSuffix(text, tracebackHeading) && !f.raised:
		f.native = true
		f.restart()
		f.traceback.take(line)
	case line.Raw == "E" || strings.HasPrefix(line.Raw, "E "):
		f.exception(plainLine(line.Raw[1:]))
	case strings.HasPrefix(line.Raw, "> "):
		f.marked = line.Raw[1:]
	case f.name == "" && f.raised && line.Indent() > 0 && f.problem.Kind == format.Test: // --tb=line marks only the first line
		f.exception(line)
	case line.Indent() > 0 && line.Indent() < 4 && !f.sawFrame && f.problem.Message != "": // pytest.fail's own words; source is indented further
		f.text(line)
	case line.Indent() > 0:
		if f.ownFrame && !isMarks(text) && !f.raised {
			f.code(text)
		}
	case isChainLine(text):
		f.chain()
		f.raised = false
	default:
		f.location(line)
	}
}

func (f *pytestFailure) exception(line format.Line) {
	if !f.raised {
		f.raised, f.frameIndent = true, -1
		f.restart()
	}
	f.common = line.Text == "Common items:" || f.common && !hasSuffix(line.Text, "items:", "item:", "diff:")
	if !f.common && !format.HasPrefix(line.Text, "Use -v to get", "Omitting ", "...Full output truncated", "Skipping ") {
		f.traceback.take(line) // a SyntaxError has a frame of its own
	}
}

func (f *pytestFailure) location(line format.Line) {
	place, rest, ok := format.CutPlace(line.Text)
	f.ownFrame = false
	if !ok || !strings.HasSuffix(place.File, ".py") && place.File[0] != '<' && strings.Contains(place.File, " ") {
		// Crashed workers and strict xfails have no "E" lines. Arguments are "name = value".
		if !f.raised && !format.HasPrefix(line.Text, "[gw", "_ _ _") && !strings.Contains(line.Text, " = ") {
			f.text(line)
		}
		if name, value, _ := strings.Cut(line.Text, " = "); value != "" && value[0] != '<' && (f.sawFrame || f.raised) && len(f.arguments) < mostCauseLines {
			f.arguments = append(f.arguments, strings.TrimSpace(name)+" = "+value)
		}
		if test := between(line.Text, "crashed while running '", "'"); test != "" {
			f.problem.Kind = format.Crash
			f.rename(test)
		}
		return
	}
	if strings.HasPrefix(rest, "def ") { // a fixture, in a complaint about its scope
		f.keep(line.Text)
	}
	function, short := strings.CutPrefix(rest, "in ")
	if !short || function == "<module>" {
		function = ""
	}
	if f.problem.Test == f.name && f.name != "" && isTestFile(place.File) { // until the summary gives the name
		f.rename(place.File + "::" + f.name)
	}
	own := f.deeper(frame{Place: place, function: function})
	if f.ownFrame = own && short; own && !short && !strings.Contains(f.marked, "use 'pytest --fixtures") {
		f.code(f.marked)
	}
	if own {
		for _, argument := range f.arguments {
			f.values = appendLast(f.values, mostCauseLines, argument)
		}
		f.update()
	}
	f.marked, f.arguments = "", nil
}

func isTestFile(file string) bool {
	return strings.HasPrefix(path.Base(file), "test") || strings.HasSuffix(file, "_test.py")
}
