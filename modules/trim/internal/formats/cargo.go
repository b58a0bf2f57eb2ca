package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// cargo reads Cargo, rustc and Clippy.
type cargo struct {
	*shared
	active  bool
	last    *format.Problem
	snippet snippet
}

func (*cargo) Spec() format.Spec {
	return format.Spec{
		Name:     "cargo",
		Prefixes: []string{"error", "warning", "Caused by:", "Compiling ", "Checking ", "Finished ", "Running ", "Doc-tests "},
		Needles:  []string{".rs:"},
		Chatter: []string{
			"Downloaded ", "Downloading ", "Updating ", "Locking ", "Adding ", "Fresh ", "Documenting ", "Blocking waiting", "Executable ",
			"For more information about", "Some errors have detailed explanations",
		},
		Tools: []string{"cargo", "rustc", "cross"},
	}
}

// isCargoStatus tells the lines that Cargo prints as it goes, such as "Compiling serde v1.0.0".
func isCargoStatus(text string) bool {
	switch verb, rest, _ := strings.Cut(text, " "); verb {
	case "Compiling", "Checking":
		_, version, _ := strings.Cut(rest, " v")
		return startsWithDigit(version)
	case "Finished":
		return strings.Contains(rest, "target(s) in")
	case "Running":
		return strings.Contains(rest, "/deps/") || strings.HasPrefix(rest, "`")
	default:
		return verb == "Doc-tests"
	}
}

func (c *cargo) Read(log format.Log, line format.Line) bool {
	text := line.Text
	tool := log.Command().Tool
	if line.Indent() > 0 {
		status := isCargoStatus(text)
		c.active = c.active || status
		return status
	}
	c.active = c.active || tool == "cargo" || tool == "rustc" || strings.HasPrefix(text, "error[E")
	switch {
	case text == "Caused by:" && c.last != nil:
		c.causedBy(log)
	case format.HasPrefix(text, "error: ", "error[", "warning: ", "warning[") && c.active:
		c.diagnostic(log, text)
	default: // --message-format=short
		place, message, ok := format.CutPlace(text)
		if !ok || !strings.HasSuffix(place.File, ".rs") || !format.HasPrefix(message, "error", "warning") {
			return false
		}
		addAt(log, kindOf(strings.HasPrefix(message, "warning")), place, message)
	}
	return true
}

func (c *cargo) diagnostic(log format.Log, text string) {
	message, isWarning := strings.CutPrefix(text, "warning: ")
	if isWarning && (format.Contains(message, ") generated ", "build failed, waiting") || strings.HasSuffix(message, " emitted")) {
		return
	}
	message = strings.TrimPrefix(message, "error: ")
	c.last = log.Add(format.Problem{Kind: kindOf(isWarning), Message: message})
	c.last.Symptom = format.HasPrefix(message, "could not compile", "could not document", "aborting due to", "test failed", "doctest failed",
		"bench failed", "test run failed") || hasSuffix(message, "targets failed:", "target failed:")
	c.snippet = snippet{log, c.last}
	p, lines := c.last, 0
	log.Hold(func(line format.Line) bool {
		if c.snippet.take(line) {
			return true
		}
		// Cargo's own errors go on without indentation: "location searched: ...", "required by package ...".
		lines++
		if isWarning || p.File != "" || p.Symptom || line.Text == "" || line.Indent() > 0 || lines > mostCauseLines ||
			format.HasPrefix(line.Text, "error", "warning", "make") {
			return false
		}
		log.Context(p, line.Text)
		return true
	})
}

// causedBy adds the reason to the last error. For a build script that is all it printed.
func (c *cargo) causedBy(log format.Log) {
	p := c.last
	d := &detail{log: log, problem: p, body: p.Context}
	p.Context = slices.Clone(p.Context)
	log.Hold(func(line format.Line) bool {
		text := line.Text
		switch {
		case text != "" && (line.Indent() == 0 || isCargoStatus(text)):
			return false
		case text == "", isRustFiller(line), format.HasPrefix(text, "cargo:", "--- std", "at /rustc/") && !strings.Contains(text, "error"):
		case p.Symptom && strings.HasPrefix(text, "process didn't exit successfully"):
			c.died(log, p, text)
		default:
			d.keep(text)
			d.update()
		}
		return true
	})
}

// died reads how a test binary ended that did not get to its summary.
func (c *cargo) died(log format.Log, p *format.Problem, text string) {
	_, how, _ := cutLast(text, "` ")
	if c.crash != nil {
		log.Context(c.crash, how)
		c.crash = nil
		return
	}
	p.Kind, p.Symptom, p.Test = format.Crash, false, c.running
	log.Context(p, "process didn't exit successfully "+how)
	log.Context(p, log.Output(log.LineNumber()-mostCauseLines, 3)...)
}
