// Package format is what a parser of one tool's output is written against.
//
// A [Format] declares the lines that it wants in a [Spec]. The trimmer finds those lines for all formats
// in one scan, and calls no format for any other. The format reports what it learns to a [Log].
// Pass a format of your own in trim.Options.Formats.
package format

// Format recognises one tool's output. A value reads one log, so it may keep state, which must stay
// bounded. A format that panics is switched off.
type Format interface {
	// Spec names the format and the lines that it wants.
	Spec() Spec
	// Read is offered each line that matches the Spec, and reports whether the line was the format's own.
	// A line that it declines goes to the next format, and at last counts as unrecognised.
	Read(log Log, line Line) bool
}

// Spec selects lines. All matching is literal and case-sensitive, and ignores indentation.
//
// A line is offered first to the formats that have one of its prefixes, then to those that have one of its needles,
// each in the order of the formats. Prefixes are the cheaper: a line claimed by its start is never searched.
type Spec struct {
	Name string
	// Prefixes select the lines that start with one of them.
	Prefixes []string
	// Needles select the lines that hold one of them in their first 1,024 bytes. A needle has at least
	// four bytes.
	Needles []string
	// Chatter holds prefixes of lines to drop, unless a format claims them. It applies once this format
	// has claimed a line, or from the start if the command runs one of Tools.
	Chatter []string
	// Tools are the programs that print this format, as trim.Detect names them.
	Tools []string
	// Rerun joins the Selectors of this format's problems into arguments. If it is nil, spaces join up to
	// ten. With more than ten, its result is used only if it is short.
	Rerun func(selectors []string) string
}

// Line is a line of the log without colour codes, overwritten progress, trailing blanks, or the time stamp
// or label that a CI system put before it. A very long line is cut. The strings may be kept.
type Line struct {
	// Text is the line without its indentation.
	Text string
	// Raw is the line with its indentation.
	Raw string
}

// Indent is the number of spaces and tabs before the text.
func (l Line) Indent() int { return len(l.Raw) - len(l.Text) }
