package fallback

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// kind is what a line's layout says of it, whatever its words.
type kind uint8

const (
	prose   kind = iota
	started      // says that something began
	passed       // says that something succeeded
	echo         // repeats a command
	mild         // a warning or a log record of a low level, or the source that one quotes
	stack        // a frame of a stack trace
	quoted       // source, a diff, a note or a drawing around a message
)

func (k kind) progress() bool { return k == started || k == passed }

func kindOf(text, lower string) kind {
	switch {
	case isPass(text, lower):
		return passed
	case isStart(text, lower):
		return started
	case isStackFrame(text):
		return stack
	case isQuoted(text), format.HasPrefix(text, "note: ", "Note: ", "hint: "), strings.Contains(text, ": note: "):
		return quoted
	case format.HasPrefix(text, "++ ", "$ ", "export ", "echo ", "[command]"):
		return echo
	case hasMildLevel(lower):
		return mild
	}
	return prose
}

var (
	passMarks  = []string{"✓", "✔", "√", "✅", "ok ", "PASS ", "PASS:", "(pass) ", "--- PASS", "[       OK"}
	startMarks = []string{"=== RUN", "=== CONT", "=== PAUSE", "[ RUN "}
)

// namesTest tells a line whose alarming words can only be in the name of a test that has not failed.
func namesTest(raw string) bool {
	text := strings.TrimLeft(raw, " \t")
	return format.HasPrefix(text, passMarks...) || format.HasPrefix(text, startMarks...)
}

func isPass(text, lower string) bool {
	for _, end := range [...]string{" ok", " passed", ". done", " pull complete", ": layer already exists", ": pushed"} {
		if strings.HasSuffix(lower, end) && !strings.Contains(lower, " failed,") && !strings.HasSuffix(lower, "not"+end) {
			return true
		}
	}
	return format.HasPrefix(text, passMarks...) || format.Contains(text, " PASSED ", " OK  ")
}

func isStart(text, lower string) bool {
	return format.HasPrefix(text, startMarks...) ||
		format.HasPrefix(lower, "checking ", "-- performing test", "-- looking for", "downloading ", "compiling ", "installing ",
			"get:", "selecting previously ", "preparing to unpack ", "unpacking ") &&
			!format.Contains(lower, "error:", " failed", "fatal")
}

// isRule tells a line that only divides others.
func isRule(text string) bool {
	return len(text) > 12 && strings.Trim(text, "-=_*.#─━―═ ") == ""
}

// opening returns a line's first two words. The rows of a list have the same.
func opening(text string) string {
	first := strings.IndexByte(text, ' ') + 1
	second := strings.IndexByte(text[first:], ' ')
	if second < 0 {
		return text
	}
	return text[:first+second]
}

// isStackFrame recognises the frames of JavaScript, the JVM, .NET, Ruby and PHP.
func isStackFrame(text string) bool {
	text = strings.TrimLeft(text, "# ")
	if strings.HasPrefix(text, "at System.") || strings.HasPrefix(text, "at ") && strings.Contains(text, ":line ") { // .NET lists parameters
		return true
	}
	return format.HasPrefix(text, "at ", "from ") && format.Contains(text, "(", ":") && !strings.Contains(text, ", ") && !strings.Contains(text, ": ") ||
		format.Contains(text, ":in `", ":in '") && !format.Contains(text, "': ") || strings.Contains(text, ".php(") && strings.Contains(text, "): ")
}

// isForeignFrame tells a frame that is surely not in the project.
func isForeignFrame(text string) bool {
	return format.Contains(text, "node_modules/", "node:", "(<anonymous>)", "/gems/", "/vendor/", "/usr/lib/", "/usr/share/", "(Native Method)",
		"at java.", "at jdk.", "at sun.", "at org.junit.", "at org.springframework.", "at org.gradle.", "at org.apache.", "at System.", "/rustc/")
}

// isQuoted recognises a line of a diff, and those that tools draw around a message or a piece of source.
func isQuoted(text string) bool {
	if format.HasPrefix(text, "+", "-", "@@") {
		return !format.HasPrefix(text, "--", "++") || format.HasPrefix(text, "-->", "+++ ")
	}
	_, rest, _ := format.CutNumber(strings.TrimLeft(text, "> "))
	return format.HasPrefix(strings.TrimLeft(rest, " "), "|", "│", "╭", "╰", "┌", "└", "╵", "^", "= note", "= help", "help: ")
}

// hasMildLevel reports whether one of the first words is a level below an error, and none before it is an error.
func hasMildLevel(lower string) bool {
	var start, end int
	for range 4 {
		if start, end = nextWord(lower, end); inName(lower, start, end) {
			continue
		}
		switch lower[start:end] {
		case "error", "fatal", "fail", "failed":
			return false
		case "warning", "warn", "info", "debug", "trace", "notice", "debconf", "note", "hint", "deprecated", "deprecation", "deprecationwarning":
			return true
		}
	}
	return strings.Contains(lower, " deprecated") && !format.Contains(lower, "error", "fail")
}
