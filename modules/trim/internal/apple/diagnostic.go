package apple

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

const (
	mostNotes     = 16
	mostWeakNotes = 2 // candidates and the like, which come by the dozen
	noteReach     = 8 // lines between a diagnostic's parts
)

// diagnostic follows the lines that belong to the latest error or warning: its source and its notes.
//
// Swift 6 and current clang and gcc draw source in a gutter ("12 | let x"). Older ones, and Swift under
// xcodebuild, print the source line, a line of carets, and the fix if they know one.
type diagnostic struct {
	problem   *format.Problem
	wanted    bool // an error, whose context is kept
	head      int  // the line of the last header, be it a note's
	last      int  // the last line that belonged
	noted     bool // the last header was a note's
	skipFix   bool // the last note was dropped, so its fix would confuse
	hasSource bool
	strong    int // lines at the start of the context that rank before weak notes
	weak      int
	relocated bool
	row       int // the latest line of source in the gutter

	source  string // the line before, if a caret under it would make it source
	fixable bool   // the line before was a caret
	column  int    // where that caret began
	log     format.Log
	take    func(format.Line) bool // d.follow, made once
}

func (d *diagnostic) begin(log format.Log, p *format.Problem) {
	*d = diagnostic{problem: p, wanted: p.Kind != format.Warning, log: log, take: d.take}
	d.hold(log)
}

func (d *diagnostic) hold(log format.Log) {
	if d.take == nil {
		d.take = d.follow
	}
	d.log, d.head, d.last, d.source, d.fixable = log, log.LineNumber(), log.LineNumber(), "", false
	log.Hold(d.take)
}

// note reads a note that has a header of its own.
func (d *diagnostic) note(log format.Log, place format.Place, message string) {
	if d.problem == nil || log.LineNumber() > d.last+noteReach || place.File == "" && isBuildSystemNote(message) {
		d.begin(log, &format.Problem{Kind: format.Warning})
		return
	}
	d.noted = true
	d.hold(log)
	if !d.wanted {
		return
	}
	d.problem.Last = log.LineNumber()
	own := log.Own(place.File)
	if own && !d.relocated && !log.Own(d.problem.File) && format.Contains(message, "requested here", "originates here", "in expansion of", "expanded from", "required from") {
		d.relocate(place)
		return
	}
	switch {
	case place.File == d.problem.File && place.Line == d.problem.Line, isModuleName(place.File):
		place = format.Place{} // no news, or nothing to open
	case place.File == d.problem.File:
		place.File = path.Base(place.File)
	}
	d.addNote(place, message, own || place.File == "")
}

// isModuleName recognises what Swift gives for a file in a binary module: "Foundation.Date" or "SwiftUI.View.tag".
func isModuleName(file string) bool {
	switch path.Ext(file) {
	case ".swift", ".h", ".hh", ".hpp", ".c", ".cc", ".cpp", ".cxx", ".m", ".mm", ".inc":
		return false
	}
	return !strings.Contains(file, "/")
}

func isBuildSystemNote(message string) bool {
	return format.HasPrefix(message, "Building targets", "Target dependency graph", "Using ", "Planning", "Constructing build", "Run script build phase",
		"Removed stale", "Emplaced", "Metadata extraction", "Disabling", "Build preparation", "Injecting stub", "Execution policy", "Explicit modules")
}

func (d *diagnostic) addNote(place format.Place, message string, own bool) {
	text := "note: " + message
	if place.File != "" {
		text = "note: " + placeText(place) + ": " + message
	}
	context := d.problem.Context
	d.skipFix = true
	switch {
	case slices.Contains(context, text) || len(context) > mostNotes || place.File == "" && strings.Contains(message, "in expansion of macro"):
	case !own && (d.relocated && strings.HasPrefix(message, "candidate") || strings.HasPrefix(message, " ")): // a library's overloads; gcc indents why each fails
	case namesFix(message) || own && !format.Contains(message, "candidate", "produces '", "also imported here"):
		d.insert(text)
		d.skipFix = false
	case d.weak < mostWeakNotes || own && place.File != "" && d.weak < 2*mostWeakNotes:
		d.weak++
		d.log.Context(d.problem, text)
	}
}

func namesFix(note string) bool {
	const longest = len("protocol requires")
	return format.HasPrefix(strings.ToLower(note[:min(len(note), longest)]), "add ", "insert ", "use ", "did you mean", "change ", "convert ", "mark ", "remove ", "annotate ",
		"replace ", "consider ", "do you want", "make ", "wrap ", "include ", "protocol requires")
}

// insert adds a line of context before the weak notes.
func (d *diagnostic) insert(text string) {
	d.problem.Context = slices.Insert(d.problem.Context, min(d.strong, len(d.problem.Context)), text)
	d.strong++
}

// relocate moves an error from a macro or a library to the place in the project that led there.
func (d *diagnostic) relocate(place format.Place) {
	p := d.problem
	p.Context, d.strong, d.weak = nil, 0, 0
	d.insert("in " + placeText(format.Place{File: p.File, Line: p.Line}))
	p.At(place)
	d.relocated, d.hasSource, d.noted = true, false, false
}

// follow takes the lines that draw the source.
func (d *diagnostic) follow(line format.Line) bool {
	text, number := line.Text, d.log.LineNumber()
	source, fixable := d.source, d.fixable
	d.source, d.fixable = "", false
	switch {
	case text == "":
		return false
	case isGutter(text):
		d.readGutter(text, fixable)
	case isCaret(text):
		d.addSource(source)
		d.fixable, d.column = true, line.Indent()
	case line.Indent() == 0 || d.problem.File == "" && !d.noted:
		return false
	case fixable && line.Indent() >= min(d.column, 2):
		d.addFix(text)
	case format.Contains(text[:min(len(text), 400)], ": error: ", ": warning: ", ": note: ") || format.HasPrefix(text, "error: ", "from /"):
		return false
	case number == d.head+1 && (d.problem.Line > 0 || d.noted): // source if a caret follows, or else the rest of the message
		d.source = text
		if d.wanted && !d.noted {
			d.addSource(text)
		}
	case d.wanted && number <= d.head+mostNotes:
		d.log.Context(d.problem, text)
	default:
		return false
	}
	d.last = number
	if d.wanted {
		d.problem.Last = number
	}
	return true
}

// lateSnippet reads a caret whose source line was not indented, or came after a blank line, and so was not held.
func (d *diagnostic) lateSnippet(log format.Log) bool {
	if d.problem == nil || log.LineNumber() > d.head+3 {
		return false
	}
	d.addSource(log.Before(1).Text)
	log.Claim(1)
	d.hold(log)
	d.head, d.fixable, d.column = 0, true, 1
	return true
}

func (d *diagnostic) readGutter(text string, fixable bool) {
	number, rest, numbered := format.CutNumber(text)
	if numbered {
		d.row = number
	}
	if !d.wanted || numbered && number != d.problem.Line {
		return
	}
	rest = strings.TrimLeft(rest, " |")
	switch _, note, isNote := strings.Cut(rest, "- note: "); {
	case numbered:
		d.addSource(rest)
	case isNote:
		place := format.Place{}
		if d.row != d.problem.Line && !d.noted && !d.relocated {
			place = format.Place{File: path.Base(d.problem.File), Line: d.row}
		}
		d.addNote(place, note, true)
	case isCaret(rest):
		d.fixable = true
	case strings.HasPrefix(rest, "+++ |"): // gcc proposes a new line
		d.addFix(strings.TrimPrefix(rest, "+++ |+"))
	case fixable && rest != "":
		d.addFix(rest)
	}
}

func (d *diagnostic) addSource(source string) {
	const longest = 200
	if d.wanted && !d.hasSource && !d.noted && source != "" && len(source) <= longest {
		d.hasSource = true
		d.problem.Context = slices.Insert(d.problem.Context, 0, "| "+source)
		d.strong++
	}
}

func (d *diagnostic) addFix(fix string) {
	if d.wanted && !d.skipFix && len(d.problem.Context) <= mostNotes {
		d.insert("fix: " + strings.Join(strings.Fields(fix), " "))
	}
}

// isGutter recognises "12 | source", "   | ^~~" and the marks for skipped lines and macro expansions.
func isGutter(text string) bool {
	_, rest, numbered := format.CutNumber(text)
	if numbered {
		return strings.HasPrefix(rest, " |")
	}
	return text == ":" || format.HasPrefix(text, "|", "+---", "+++ |", "......")
}

func isCaret(text string) bool {
	return format.HasPrefix(text, "^", "~") && strings.Trim(text, "^~ ") == ""
}

func placeText(place format.Place) string {
	if strings.Contains(place.File, "/../") {
		place.File = path.Clean(place.File)
	}
	if place.Line == 0 {
		return place.File
	}
	return fmt.Sprintf("%s:%d", place.File, place.Line)
}
