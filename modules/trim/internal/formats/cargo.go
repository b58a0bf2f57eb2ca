package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// cargo reads Cargo, rustc and Clippy.
type cargo struct {
	*shared
	active bool
	// cause is the latest error, which "Caused by:" may follow.
	cause *detail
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
		if c.active = c.active || status; status {
			c.cause = nil
		}
		return status
	}
	c.active = c.active || tool == "cargo" || tool == "rustc" || strings.HasPrefix(text, "error[E")
	switch {
	case text == "Caused by:" && c.active:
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
	p := log.Add(format.Problem{Kind: kindOf(isWarning), Message: message})
	p.Symptom = format.HasPrefix(message, "could not compile", "could not document", "aborting due to", "test failed", "doctest failed",
		"bench failed", "test run failed") || hasSuffix(message, "targets failed:", "target failed:")
	if !isWarning {
		c.cause = &detail{log: log, problem: p}
	}
	source, lines := snippet{log, p}, 0
	log.Hold(func(line format.Line) bool {
		if source.take(line) {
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
	d := c.cause
	if d == nil {
		d = begin(log, format.Problem{Symptom: true, Message: "Caused by:"})
	} else if len(d.body) == 0 {
		d.body = slices.Clone(d.problem.Context)
	}
	log.Hold(func(line format.Line) bool {
		text := line.Text
		switch {
		case text != "" && (line.Indent() == 0 || isCargoStatus(text)):
			return false
		case text == "", isRustFiller(line), format.HasPrefix(text, "cargo:", "--- std", "at /rustc/") && !strings.Contains(text, "error"):
		case d.problem.Symptom && strings.HasPrefix(text, "process didn't exit successfully"):
			c.died(log, text)
		default:
			d.keep(text)
			d.update()
		}
		return true
	})
}

// died reads how a test binary, or the compiler, ended that did not get to its summary.
func (c *cargo) died(log format.Log, text string) {
	_, how, _ := cutLast(text, "` ")
	switch {
	case c.crash != nil:
		log.Context(c.crash, how)
	case strings.Contains(how, "signal") || !strings.Contains(text, "rustc"):
		c.addCrash(log, "process didn't exit successfully "+how).print(lastWords(log, 0)...)
	}
	c.crash = nil
}
