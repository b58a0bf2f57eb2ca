package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// tap reads the Test Anything Protocol, as Node's runner, Bats and Perl print it.
type tap struct {
	*shared
	active, fromNode bool
	totals           nodeTotals
	// comments are the latest "# " lines. Node passes on what tests print this way, crashes included.
	comments [2]format.Line
	crashing *detail
	// since is the line of the latest result that was a failure or at the top level.
	since    int
	skipYAML func(format.Line) bool
}

func (*tap) Spec() format.Spec {
	return format.Spec{
		Name:     "tap",
		Prefixes: []string{"ok ", "not ok ", "#", "TAP version ", "1..", "Bail out!"},
		Rerun:    byNamePattern,
	}
}

func (t *tap) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case text[0] == '#':
		return t.comment(log, plainLine(strings.TrimPrefix(text[1:], " ")))
	case strings.HasPrefix(text, "Bail out!"):
		log.Add(format.Problem{Message: text})
	case text[0] == '1':
		return strings.Trim(text[len("1.."):], "0123456789") == ""
	case text[0] != 'T':
		return t.result(log, line)
	}
	t.active = true
	return true
}

func (t *tap) comment(log format.Log, line format.Line) bool {
	if strings.HasPrefix(line.Text, "Subtest: ") {
		t.fromNode, t.crashing = t.active, nil
		return true
	}
	if !t.active {
		return false
	}
	if t.crashing != nil && t.crashing.uncaughtLine(line) {
		return true
	}
	t.crashing = t.uncaught(log, t.comments[0], t.comments[1], line)
	t.comments = [...]format.Line{t.comments[1], line}
	return t.crashing != nil || t.totals.read(log, line.Text) || lateError(log, line.Text) || format.HasPrefix(line.Text, "at ", "Node.js v")
}

func (t *tap) result(log format.Log, line format.Line) bool {
	text, failed := strings.CutPrefix(line.Text, "not ")
	_, rest, ok := format.CutNumber(text[len("ok "):])
	if !ok || rest != "" && rest[0] != ' ' {
		return false
	}
	name, directive, _ := strings.Cut(rest, " # ")
	name = strings.TrimPrefix(strings.TrimPrefix(name, " "), "- ")
	excused := len(directive) >= len("TODO") && (strings.EqualFold(directive[:4], "TODO") || strings.EqualFold(directive[:4], "SKIP"))
	if failed && !excused {
		t.since = log.LineNumber()
		t.failure(log, name)
		return true
	}
	if line.Indent() == 0 { // Node prints a file's output before any of its results
		log.Acquit(t.since)
		t.since = log.LineNumber()
	}
	switch {
	case t.fromNode: // its suites have results too, so the counts are left to its summary
		if !excused {
			log.End(name, format.UncountedPass, 0)
		}
	case excused:
		log.End(name, format.Skip, 0)
	default:
		log.End(name, format.Pass, 0)
	}
	if t.skipYAML == nil {
		inside := false
		t.skipYAML = func(line format.Line) bool {
			take := inside || line.Text == "---"
			inside = take && line.Text != "..." && (line.Indent() > 0 || line.Text == "")
			return take
		}
	}
	log.Hold(t.skipYAML)
	return true
}

func (t *tap) failure(log format.Log, name string) {
	p := format.Problem{Kind: format.Test, Test: name}
	if t.fromNode {
		p = nodeFailure(name)
		t.blameFile(name)
	} else {
		log.End(name, format.Fail, 0)
	}
	f := &tapFailure{detail: begin(log, p)}
	f.problem.Message = "not ok"
	hold(log, longestBlock, f.take)
}

// tapFailure reads what follows "not ok": a YAML block, or comments.
type tapFailure struct {
	*detail
	// key is the YAML field being read, and keyIndent the indentation of the fields.
	key       string
	keyIndent int
	described bool
}

func (f *tapFailure) take(line format.Line) bool {
	text := line.Text
	switch {
	case f.keyIndent == 0 && text == "---":
		f.keyIndent = line.Indent()
	case f.keyIndent == 0:
		comment, ok := strings.CutPrefix(text, "#")
		if ok && !strings.HasPrefix(comment, " Subtest: ") {
			f.describe(plainLine(comment))
			return true
		}
		return text == ""
	case text == "" || line.Indent() > f.keyIndent:
		f.value(line)
	case line.Indent() < f.keyIndent && line.Indent() > 0 && strings.HasPrefix(text, "# ") && !strings.HasPrefix(text, "# Subtest: "):
		f.print(text[len("# "):]) // a subtest's diagnostic
	case line.Indent() < f.keyIndent:
		return false
	default:
		key, value, _ := strings.Cut(text, ":")
		f.key = key
		f.field(line, strings.Trim(value, ` '"`))
	}
	return true
}

func (f *tapFailure) field(line format.Line, value string) {
	switch f.key {
	case "location", "at":
		if place, ok := wholePlace(value); ok {
			f.problem.At(place)
		}
	case "failureType":
		f.problem.Withdrawn = value == "subtestsFailed"
	case "error", "message":
		if value != "|-" && value != "|" && value != ">-" {
			f.describe(plainLine(value))
		}
		f.problem.Symptom = value == "test failed"
	case "name":
		if value != "Error" && value != "AssertionError" {
			f.problem.Message = value + ": " + f.problem.Message
		}
	case "expected", "actual", "found", "wanted", "signal":
		if !f.inDiff && value != "~" {
			f.keep(line.Text)
			f.update()
		}
	}
}

func (f *tapFailure) value(line format.Line) {
	switch f.key {
	case "error", "message":
		f.describe(line)
	case "stack":
		f.frame(scriptFrame(strings.TrimPrefix(line.Text, "at ")))
	case "expected", "actual", "found", "wanted":
		if !f.inDiff && line.Text != "" {
			f.keep(line.Raw[f.keyIndent:])
			f.update()
		}
	}
}

func (f *tapFailure) describe(line format.Line) {
	if !f.described && line.Text != "" {
		f.described, f.problem.Message = true, ""
	}
	f.text(line)
}
