package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// rustTest reads Rust's test harness and cargo-nextest, which runs the harness once for each test.
type rustTest struct {
	*shared
	active, nextest bool
	// summed says that nextest has reached its summary, which repeats the failures.
	summed bool
	// loose are the panics outside any test's section, as with --nocapture. One is harmless if its test passes.
	loose []*format.Problem
	// lastFailed is the test whose output nextest is printing.
	lastFailed string
	// ended is nextest's account of how that test ended, and since its line.
	ended *detail
	since int
}

func (*rustTest) Spec() format.Spec {
	return format.Spec{
		Name: "cargo test",
		Prefixes: []string{
			"test ", "running ", "---- ", "failures:", "thread '", "ok", "FAILED", "Error: ",
			"PASS [", "FAIL [", "SKIP [", "SLOW [", "LEAK [", "TIMEOUT [", "ABORT [", "SIG", "TRY ", "FLAKY ", "Summary [", "Starting ",
		},
		Needles: []string{" --- FAILED"},
		Chatter: []string{"Nextest run ID", "──", "....", "stdout ──", "stderr ──", "--- STD", "Cancelling due to", "(test aborted with", "(test failed with", "note: run with `RUST_BACKTRACE"},
		Rerun:   func(tests []string) string { return "-- " + eachAfter("")(tests) },
	}
}

func (r *rustTest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case strings.HasPrefix(text, "test result: "):
		r.summary(log, text)
	case strings.HasPrefix(text, "test "):
		return r.result(log, text[len("test "):])
	case strings.HasPrefix(text, "running "):
		return startsWithDigit(text[len("running "):]) && hasSuffix(text, " tests", " test")
	case text == "ok", text == "FAILED": // after the test's own output
		return r.active && r.running != "" && r.result(log, r.running+" ... "+text)
	case strings.HasPrefix(text, "---- "):
		name, ok := strings.CutSuffix(text[len("---- "):], " stdout ----")
		if ok {
			r.section(log, name)
		}
		return ok
	case strings.HasSuffix(text, " --- FAILED"): // with --quiet
	case text == "failures:":
		log.Hold(func(name format.Line) bool { return name.Indent() > line.Indent() })
	case strings.HasPrefix(text, "thread '"):
		return r.thread(log, line)
	case strings.HasPrefix(text, "Error: ") && r.lastFailed != "":
		r.fail(log, r.lastFailed).text(line)
	default:
		return r.nextestLine(log, text)
	}
	return true
}

func (r *rustTest) summary(log format.Log, text string) {
	if r.nextest {
		return
	}
	passed, failed, ignored := format.NumberBefore(text, " passed"), format.NumberBefore(text, " failed"), format.NumberBefore(text, " ignored")
	log.Totals(passed+failed+ignored, failed, ignored)
	log.Summary(text, passed)
	if passed+failed+format.NumberBefore(text, " measured") == 0 {
		log.NoTests()
	}
	r.running, r.crash = "", nil
}

func (r *rustTest) result(log format.Log, text string) bool {
	name, outcome, ok := strings.Cut(text, " ...")
	if !ok {
		name, _, ok = strings.Cut(text, " has been running for over")
		if ok {
			log.Start(name)
		}
		return ok
	}
	name, outcome = strings.TrimSuffix(name, " - should panic"), strings.TrimLeft(outcome, " ")
	r.active, r.running = true, ""
	switch {
	case r.nextest:
	case outcome == "ok":
		log.End(name, format.Pass, 0)
		r.excuse(name)
	case strings.HasPrefix(outcome, "ignored"):
		log.End(name, format.Skip, 0)
	case outcome == "FAILED":
		log.End(name, format.Fail, 0)
		log.Add(format.Problem{Kind: format.Test, Test: name, Message: outcome, Symptom: true})
	case strings.HasPrefix(outcome, "bench:"):
		log.RanTests()
		log.Remark(squeeze(text))
	default: // with one thread the name comes first, then what the test prints
		r.running = name
		log.Start(name)
		return outcome == "" || strings.HasPrefix(outcome, "error: test failed") // Cargo's words, after a crash
	}
	return true
}

func (r *rustTest) excuse(test string) {
	for _, p := range r.loose {
		p.Withdrawn = p.Withdrawn || p.Test == test
	}
}

func (r *rustTest) fail(log format.Log, test string) *detail {
	p := format.Problem{Kind: format.Test, Test: test}
	if !strings.Contains(test, " ") { // a documentation test is named after its place
		p.Selector = test
	}
	return begin(log, p)
}

// section reads what a failing test printed, which ends with its panic or error.
func (r *rustTest) section(log format.Log, test string) {
	d := r.fail(log, test)
	d.problem.Message = "FAILED"
	failing, panicked := false, false
	hold(log, longestBlock, func(line format.Line) bool {
		text := line.Text
		switch {
		case text == "failures:", text == "successes:", strings.HasPrefix(text, "---- ") && strings.HasSuffix(text, " ----"):
			return false
		case !panicked && strings.HasPrefix(text, "thread '"):
			if failing { // what looked like its error was only printed
				earlier := d.rest.appendTo(append([]string{d.problem.Message}, d.body...))
				d.print(slices.DeleteFunc(earlier, func(text string) bool { return text == elision })...)
			}
			failing, panicked = true, true
			d.restart()
			d.rust(line)
		case !failing && format.HasPrefix(text, "Error: ", "error", "note: test did not panic"):
			failing, d.problem.Message = true, ""
			d.rust(line)
		case failing:
			d.rust(line)
		case text != "stderr:":
			d.print(text)
		}
		return true
	})
}

// thread reads a panic or stack overflow outside a section.
func (r *rustTest) thread(log format.Log, line format.Line) bool {
	name := between(line.Text, "'", "'")
	if strings.HasSuffix(line.Text, "has overflowed its stack") {
		d := r.addCrash(log, line.Text)
		if name != "main" {
			d.problem.Test, d.problem.Selector = name, name
		}
		holdWhile(log, d, "fatal runtime error")
		return true
	}
	if !strings.Contains(line.Text, " panicked at ") {
		return false
	}
	var d *detail
	if name == "main" || name == "<unnamed>" || strings.HasPrefix(name, "tokio-") {
		d = r.addTrace(log)
	} else {
		d = r.fail(log, name)
		r.loose = appendLast(r.loose, mostCauseLines, d.problem)
	}
	if r.ended != nil && name == r.lastFailed { // nextest prints a test's stdout before its stderr
		for _, printed := range outputSince(log, r.since) {
			d.print(strings.TrimSpace(printed))
		}
	}
	d.rust(line)
	hold(log, 10*mostBodyLines, func(line format.Line) bool {
		if line.Text == "" || line.Text == "ok" || format.HasPrefix(line.Text, "note: ", "test ", "thread '", "FAILED", "error: ") {
			return false
		}
		d.rust(line)
		return true
	})
	return true
}

func holdWhile(log format.Log, d *detail, prefix string) {
	log.Hold(func(line format.Line) bool {
		ok := strings.HasPrefix(line.Text, prefix)
		if ok {
			d.text(line)
		}
		return ok
	})
}

// rust takes a line of a panic: its place, its message, then a backtrace if one was asked for.
func (d *detail) rust(line format.Line) {
	text := line.Text
	_, location, panicked := strings.Cut(text, " panicked at ")
	switch {
	case panicked && d.problem.Message == "":
		if message, place, old := cutLast(location, "', "); old { // before Rust 1.73
			d.problem.Message, location = strings.TrimPrefix(message, "'"), place
		}
		place, _, _ := format.CutPlace(location)
		d.problem.At(place)
		d.frame(frame{Place: place})
	case strings.HasPrefix(text, "at ") && line.Indent() > 0:
		place, _ := wholePlace(strings.TrimPrefix(text[len("at "):], "./"))
		_, function, _ := strings.Cut(d.log.Before(1).Text, ": ")
		if _, name, full := strings.Cut(function, " - "); full { // "0x55dd5ab16f02 - app::total::hd29f9c6c4fb25d4a"
			function, _, _ = cutLast(name, "::h")
		}
		harness := strings.HasSuffix(function, d.problem.Test+"::{{closure}}")
		d.frame(frame{Place: place, function: function, foreign: harness || !strings.Contains(function, "::") && !strings.HasSuffix(place.File, ".rs")})
	case !isRustFiller(line):
		d.text(line)
	}
}

// isRustFiller tells the functions of a backtrace, and the advice that comes with every panic.
func isRustFiller(line format.Line) bool {
	_, rest, numbered := format.CutNumber(line.Text)
	return numbered && line.Indent() > 0 && strings.HasPrefix(rest, ": ") && format.Contains(rest, "::", "rust_", "   0x") || isSnippetFiller(line.Text) ||
		format.HasPrefix(line.Text, "note: run with `RUST_BACKTRACE", "note: Some details are omitted", "stack backtrace:")
}

// nextestLine reads "PASS [   0.004s] (3/90) crate module::test" and its kin.
func (r *rustTest) nextestLine(log format.Log, text string) bool {
	if strings.HasPrefix(text, "Starting ") && format.Contains(text, " tests across ", " test across ") {
		r.nextest, r.summed = true, false
		return true
	}
	status, rest, ok := strings.Cut(text, " [")
	if !ok || !r.nextest {
		return false
	}
	name, took := rest[strings.LastIndexByte(rest, ' ')+1:], format.Seconds(strings.TrimLeft(rest, " "))
	if r.ended != nil { // a test that aborts, exits or hangs leaves only what it printed
		for _, printed := range outputSince(log, r.since) {
			r.ended.print(strings.TrimSpace(printed))
		}
	}
	r.lastFailed, r.ended = "", nil
	switch {
	case status == "Summary":
		r.summed = true
		if strings.Contains(rest, " 0 tests run") {
			log.NoTests()
		}
	case r.summed, status == "SLOW":
	case status == "SKIP":
		log.End(name, format.Skip, 0)
	case strings.HasPrefix(status, "TRY ") && strings.HasSuffix(status, "PASS"):
		log.Retried(name)
		log.End(name, format.Pass, took)
	case status == "PASS", status == "LEAK":
		log.End(name, format.Pass, took)
		r.excuse(name)
	default:
		r.lastFailed = name
		if !strings.HasPrefix(status, "TRY ") {
			log.End(name, format.Fail, took)
		}
		r.ended, r.since = r.fail(log, name), log.LineNumber()
		r.ended.problem.Message, r.ended.problem.Symptom = status, strings.HasSuffix(status, "FAIL")
	}
	return true
}
