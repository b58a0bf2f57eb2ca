package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// jest reads Jest.
type jest struct {
	*shared
	// file is the test file that failed last, and printed what it logged.
	file    string
	printed sample
	active  bool
	// repeating says that Jest is printing its failures for the second time.
	repeating bool
}

func (*jest) Spec() format.Spec {
	return format.Spec{
		Name:     "jest",
		Prefixes: []string{"PASS ", "FAIL ", "● ", "console.", "Summary of all failing tests", "Tests: ", "No tests found", "Jest did not exit"},
		Chatter:  []string{"✓ ", "✕ ", "○ ", "✎ ", "Test Suites: ", "Snapshots: ", "Time: ", "Ran all test suites", "› ", "Snapshot Summary"},
		Tools:    []string{"jest"},
		Rerun:    byTitle,
	}
}

// byTitle makes the option with which Jest and Vitest choose tests.
func byTitle(titles []string) string { return "-t " + lines.ShellWord(anyOf(titles)) }

// scriptTotals reads the closing count of Jest and Vitest. Both call the tests that a filter left out skipped.
func scriptTotals(log format.Log, text string, total int) {
	count := func(label string) int { return format.NumberBefore(text, label) }
	if count(" passed")+count(" failed") == 0 {
		log.NoTests()
		return
	}
	log.Totals(total, count(" failed"), count(" skipped")+count(" todo"))
	log.Summary(squeeze(text), total)
}

func (j *jest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case format.HasPrefix(text, "PASS ", "FAIL "):
		return j.startFile(log, text)
	case strings.HasPrefix(text, "console."), text == "● Console":
		return j.console(log, line)
	case strings.HasPrefix(text, "● "):
		if !j.active && !hasSuffix(text, "Error:", "Warning:") {
			return false
		}
		j.failure(log, line)
	case strings.HasPrefix(text, "Tests: ") && strings.HasSuffix(text, " total"):
		scriptTotals(log, text, format.NumberBefore(text, " total"))
		j.repeating, j.file = false, ""
		j.survived()
	case strings.HasPrefix(text, "No tests found"):
		log.NoTests()
		return false
	case strings.HasPrefix(text, "Jest did not exit"):
		log.Remark(text)
		hold(log, 2, func(line format.Line) bool {
			return line.Text == "" || strings.Contains(line.Text, "--detectOpenHandles")
		})
	case text == "Summary of all failing tests":
		j.repeating = true
	default:
		return false
	}
	return true
}

func (j *jest) startFile(log format.Log, text string) bool {
	file, _, _ := strings.Cut(text[len("PASS "):], " (")
	file = file[strings.LastIndexByte(file, ' ')+1:] // a project's name may come first
	if !hasSuffix(file, ".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts") {
		return false
	}
	j.active = true
	if j.file = file; text[0] == 'P' {
		j.file, j.printed = "", nil
	}
	// With --verbose, a tree of titles follows.
	log.Hold(func(line format.Line) bool {
		return line.Indent() >= 2 && !format.HasPrefix(line.Text, "●", "console.")
	})
	return true
}

// console reads what tests logged. Each record is indented under its method, and ends with a stack.
func (j *jest) console(log format.Log, heading format.Line) bool {
	if heading.Indent() == 0 || strings.HasPrefix(heading.Text, "console.") && strings.ContainsAny(heading.Text, "( ") {
		return false
	}
	if wantsPrints(log) && heading.Text != "● Console" { // a run of one file, where the agent's own prints are
		return false
	}
	log.Hold(func(line format.Line) bool {
		text := line.Text
		if text != "" && line.Indent() <= heading.Indent() {
			return false
		}
		if text == "" || j.file == "" && heading.Text == "● Console" || format.HasPrefix(text, "at ", "console.") {
			return true
		}
		if _, _, isCode := cutGutter(text); !isCode {
			j.printed.add(text)
		}
		return true
	})
	return true
}

func (j *jest) failure(log format.Log, heading format.Line) {
	title := strings.TrimSpace(heading.Text[len("●"):])
	p := format.Problem{File: j.file}
	switch {
	case j.repeating:
		p.Withdrawn = true
	case j.file == "", strings.HasPrefix(title, "process.exit called"):
		p.File, p.Message, p.Kind = "", title, kindOf(strings.HasSuffix(title, "Warning:"))
	case title != "Test suite failed to run" && !strings.HasPrefix(title, "Cannot log after"):
		p.Kind, p.Test, p.Selector = format.Test, title, strings.ReplaceAll(title, " › ", " ")
	}
	d := begin(log, p)
	d.printed = j.printed
	if j.printed = nil; p.Test == "" && p.File != "" {
		d.print(title + ": " + j.file)
	}
	advice := false
	log.Hold(func(line format.Line) bool {
		text := line.Text
		if text != "" && (line.Indent() <= heading.Indent() && j.file != "" || line.Indent() == 0 || strings.HasPrefix(text, "● ") && line.Indent() == heading.Indent()) {
			return false
		}
		// A file that does not parse gets a page of general advice before the error.
		if advice = advice && text != "Details:" || strings.HasPrefix(text, "Jest encountered an unexpected token"); !advice && text != "Details:" {
			d.script(line)
		}
		return true
	})
}
