package apple

import (
	"path"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// compiler reads the diagnostics of swiftc, clang and gcc, and of the many tools that copy their layout.
type compiler struct {
	*session
	// lead is the first place in the project among the lines that come before a diagnostic to say how the
	// compiler got there, and leadLine is the number of the last such line.
	lead         format.Place
	leadLine     int
	outermost    format.Place // the last use of a template among them
	instantiates bool         // lead is where a template was used, not where a header was included
}

var compilerSpec = format.Spec{
	Name:     "compiler",
	Prefixes: []string{"In file included from ", "from /", "While building module ", "^", "~", "/* com.apple."},
	Needles: []string{"error: ", "warning: ", "note: ", "remark: ", " generated.", ": In function", ": In member function", ": In instantiation",
		": In constructor", ":   required ", ": At top level", ": At global scope"},
	Chatter: []string{"[#", "compilation terminated.", "cc1: all warnings", "cc1plus: all warnings", "cc1: some warnings", "cc1plus: some warnings"},
}

func (*compiler) Spec() format.Spec { return compilerSpec }

func (c *compiler) Read(log format.Log, line format.Line) bool {
	text := line.Text
	if isCaret(text) {
		return c.diagnostic.lateSnippet(log)
	}
	h, ok := cutHeader(text)
	if !ok {
		return c.readAside(log, text)
	}
	if h.File == "" && !c.believes(log, h) {
		return false
	}
	switch h.severity {
	case "note":
		c.diagnostic.note(log, h.Place, h.message)
	case "warning":
		c.diagnostic.begin(log, log.Add(h.problem(format.Warning)))
	case "remark":
		c.diagnostic.begin(log, &format.Problem{Kind: format.Warning})
	default:
		c.readError(log, h)
	}
	return true
}

// believes reports whether a diagnostic with no file is a tool's, and not something that a program printed.
func (c *compiler) believes(log format.Log, h header) bool {
	if h.origin != "" {
		return isCompilerName(h.origin) || h.origin == "<unknown>:0"
	}
	return c.active(log) && (!c.tests.underWay || isSummary(h.message))
}

func (c *compiler) readError(log format.Log, h header) {
	problem := h.problem("")
	problem.Symptom = isSummary(h.message) || c.isKnockOn(log, h.File, h.message)
	if _, signal, died := strings.Cut(h.message, " signal code "); died && problem.Symptom { // SwiftPM, of the test runner
		c.abandon(log, "exited with unexpected signal code "+signal)
	}
	if start, rest, found := strings.Cut(problem.Message, " (compiled with: ["); found { // a manifest's whole command line
		_, rest, _ = strings.Cut(rest, "])")
		problem.Message = start + rest
	}
	if h.origin == "xcodebuild" {
		c.seen, c.xcode = true, true
	}
	p := c.addError(log, problem)
	c.diagnostic.begin(log, p)
	if h.File == "" {
		c.holdExplanation(log, p)
		return
	}
	if c.lead.File != "" && log.LineNumber() <= c.leadLine+4 {
		switch {
		case !c.instantiates:
			c.diagnostic.insert("included from " + placeText(c.lead))
		case log.Own(h.File):
			c.diagnostic.insert("required from " + placeText(c.lead))
		default:
			c.diagnostic.relocate(c.lead)
		}
		if c.instantiates && c.outermost != c.lead {
			c.diagnostic.insert("required from " + placeText(c.outermost))
		}
	}
	c.lead = format.Place{}
}

// readAside reads the lines around diagnostics that are not diagnostics themselves.
func (c *compiler) readAside(log format.Log, text string) bool {
	_, counted, isCount := format.CutNumber(text)
	switch place, rest, located := format.CutPlace(text); {
	case format.HasPrefix(text, "In file included from ", "from /"):
		_, after, _ := strings.Cut(text, "from ")
		if place, _, located = format.CutPlace(after); located {
			c.noteLead(log, place, false)
		}
		return located
	case located && strings.HasPrefix(rest, "required "):
		c.noteLead(log, place, true)
		log.Hold(func(l format.Line) bool { return isGutter(l.Text) })
		return true
	case isCount:
		return format.HasPrefix(counted, " warning", " error") && strings.HasSuffix(text, " generated.")
	}
	return format.HasPrefix(text, "While building module ", "/* com.apple.") ||
		strings.HasSuffix(text, ":") && format.Contains(text, ": In function", ": In member", ": In instantiation", ": In constructor", ": At top", ": At global") &&
			!strings.Contains(text, ".o: ")
}

func (c *compiler) noteLead(log format.Log, place format.Place, instantiates bool) {
	if log.LineNumber() > c.leadLine+4 {
		c.lead = format.Place{}
	}
	c.leadLine = log.LineNumber()
	if instantiates && log.Own(place.File) {
		c.outermost = place
	}
	if log.Own(place.File) && (c.lead.File == "" || instantiates && !c.instantiates) {
		c.lead, c.instantiates = place, instantiates
	}
}

// header is the first line of a diagnostic: "origin: severity: message".
type header struct {
	format.Place
	origin   string // a place, a file, a tool's name or nothing
	severity string
	message  string
	text     string
}

func cutHeader(text string) (header, bool) {
	h := header{text: text}
	rest := strings.TrimPrefix(text, "`- ")
	if h.severity, h.message = cutSeverity(rest); h.severity != "" {
		// Xcode puts the place after the severity in errors of its own.
		if place, message, ok := format.CutPlace(h.message); ok && strings.HasPrefix(place.File, "/") && message != "" {
			h.Place, h.message = place, message
		}
		return h, true
	}
	origin, after, _ := strings.Cut(rest, ": ")
	if h.severity, h.message = cutSeverity(after); h.severity == "" {
		return h, false
	}
	h.origin = origin
	switch place, tail, ok := format.CutPlace(origin); {
	case ok && place.File == "<unknown>":
	case ok && tail == "" && isSourceName(place.File):
		h.Place = place
	case isCompilerName(origin):
	case strings.HasPrefix(origin, "/") && strings.Contains(origin, "."), !strings.ContainsAny(origin, " []()") && len(path.Ext(origin)) > 1 && strings.Contains(origin, "/"):
		// A project, asset catalog or storyboard, perhaps with the part of it that is meant.
		file, part, _ := strings.Cut(origin, ":")
		h.File = file
		if part != "" && !strings.HasPrefix(part, "PACKAGE-TARGET") {
			h.message += " (" + part + ")"
		}
	}
	return h, true
}

func cutSeverity(text string) (severity, message string) {
	for _, severity := range [...]string{"error", "warning", "note", "fatal error", "remark", "internal compiler error"} {
		if rest, ok := strings.CutPrefix(text, severity); ok && strings.HasPrefix(rest, ": ") {
			return severity, rest[2:]
		}
	}
	return "", ""
}

func (h header) problem(kind format.Kind) format.Problem {
	p := format.Problem{Kind: kind, Message: h.message}
	p.At(h.Place)
	if h.File == "" && kind != format.Warning {
		p.Message = strings.TrimPrefix(h.text, "<unknown>:0: ")
	}
	return p
}

// isSourceName tells a file's name from the start of a log line that happens to hold a colon and a number.
func isSourceName(file string) bool {
	return format.HasPrefix(file, "/", "./", "../", "macro expansion ", "<") || !strings.ContainsAny(file, "[]=\"") &&
		(!strings.Contains(file, " ") || strings.Contains(file, "/") && path.Ext(file) != "")
}

func isCompilerName(origin string) bool {
	name := strings.TrimRight(path.Base(origin), "0123456789.-")
	switch name {
	case "clang", "clang++", "cc", "c++", "cc1plus", "swiftc", "swift", "swift-frontend", "swift-driver", "xcodebuild", "xcrun", "xcode-select",
		"actool", "ibtool", "libtool", "lipo", "codesign", "metal", "objc":
		return true
	}
	return strings.HasSuffix(name, "gcc") || strings.HasSuffix(name, "g++")
}

// isKnockOn recognises the error that each module gives, up to the project's own import, when one that it imports has failed.
func (s *session) isKnockOn(log format.Log, file, message string) bool {
	return s.errors > 0 && format.HasPrefix(message, "could not build module", "Could not build module") && (!log.Own(file) || strings.Contains(file, "/Contents/Developer/"))
}

// isSummary recognises errors that only say that an earlier one happened.
func isSummary(message string) bool {
	return format.HasPrefix(message, "fatalError", "ExitCode(", "terminated(", "Build failed", "build had ", "too many errors emitted", "Found test failures", "tests exited with") ||
		format.Contains(message, "command failed with exit code", "command failed due to signal", "failed with a nonzero exit code",
			"Invalid manifest (compiled with", "xited with unexpected signal code", "xited with signal code", "failed with exit code 0 but produced no further output")
}
