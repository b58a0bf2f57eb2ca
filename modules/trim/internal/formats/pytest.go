package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// pytest reads pytest: progress, the sections on failures and warnings, and the summary.
type pytest struct {
	*shared
	active bool
	// unnamed are the latest failures, whose headings give only the last part of the test's name.
	unnamed []*pytestFailure
	// described says that this run printed its failures in full, so the short summary adds only their names.
	described bool
	// uncollected says that its errors are files that could not be loaded, and no test ran.
	uncollected bool
}

func (*pytest) Spec() format.Spec {
	return format.Spec{
		Name: "pytest",
		Prefixes: []string{
			"=", "PASSED", "FAILED", "ERROR ", "SKIPPED", "XFAIL", "XPASS", "[gw", "ImportError while loading conftest", "no tests ran", "!!!!",
		},
		Needles: []string{
			".py::", "+ Timeout +", " passed", " failed", " error in ", " errors in ", " deselected in ", " skipped in ",
			"[100%]", " [  ", " [ 1", " [ 2", " [ 3", " [ 4", " [ 5", " [ 6", " [ 7", " [ 8", " [ 9",
		},
		Chatter: []string{
			"platform ", "rootdir: ", "configfile: ", "testpaths: ", "plugins: ", "cachedir: ", "collecting ", "collected ", "created: ",
			"asyncio: ", "timeout: ", "timeout method: ", "timeout func_only: ", "scheduling tests via", "bringing up nodes", "-- Docs: ",
			"_______________ coverage: ", "---------- coverage: ",
		},
		Tools: []string{"pytest"},
		Rerun: eachAfter(""),
	}
}

func (p *pytest) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case line.Indent() > 0:
		return text == "[100%]"
	case text[0] == '=':
		title, ok := banner(text, "=")
		return ok && p.section(log, title)
	case startsWithDigit(text) && p.totals(log, text), strings.HasPrefix(text, "no tests ran") && p.totals(log, text):
	case strings.HasPrefix(text, "ImportError while loading conftest"):
		p.conftest(log)
	case text[0] == '!':
		title, ok := banner(text, "!")
		p.uncollected = strings.Contains(title, "during collection")
		if ok {
			log.Add(format.Problem{Message: title, Symptom: format.Contains(title, "during collection", "stopping after")})
		}
		return ok
	case strings.Contains(text, "+ Timeout +"):
		p.timeout(log, text)
	default:
		return p.progress(log, text)
	}
	return true
}

// progress reads "file.py::test PASSED [ 3%]", xdist's "[gw0] [ 3%] PASSED file.py::test", and rows of dots.
// When tests print, the name and the outcome are on separate lines.
func (p *pytest) progress(log format.Log, text string) bool {
	if _, rest, ok := strings.Cut(text, "%] "); ok && strings.HasPrefix(text, "[gw") {
		word, test, _ := strings.Cut(rest, " ")
		return p.end(log, test, word)
	}
	first, rest, _ := strings.Cut(text, " ")
	if !strings.Contains(first, ".py::") {
		alone := rest == "" || hasSuffix(rest, "%]", ")") && format.HasPrefix(strings.TrimLeft(rest, " "), "[", "(") // not a log record's level
		if p.active && p.running != "" && alone && p.end(log, p.running, first) {
			return true
		}
		if strings.HasSuffix(first, ".py") {
			first, _, _ = strings.Cut(rest, " ")
		}
		return strings.HasSuffix(text, "%]") && strings.Trim(first, ".FEsxXRu,-y") == ""
	}
	if strings.Contains(first, "[") { // parameters may hold blanks
		end := strings.Index(text+" ", "] ") + 1
		first, rest = text[:end], strings.TrimLeft(text[end:], " ")
	}
	word, _, _ := strings.Cut(rest, " ")
	if p.end(log, first, word) {
		return true
	}
	p.active, p.running = true, first
	log.Start(first)
	return rest == ""
}

func (p *pytest) end(log format.Log, test, word string) bool {
	outcome := format.Pass
	switch word {
	case "PASSED", "XPASS":
	case "XFAIL":
		outcome = format.Expected
	case "SKIPPED":
		outcome = format.Skip
	case "FAILED", "ERROR":
		outcome = format.Fail
	case "RERUN":
		return true
	default:
		return false
	}
	p.active, p.running = true, ""
	log.End(test, outcome, 0)
	return true
}

func (p *pytest) section(log format.Log, title string) bool {
	switch title {
	case "test session starts":
		p.active, p.described, p.unnamed = true, false, nil
	case "FAILURES", "ERRORS":
		if !p.active && log.Command().Tool != "pytest" && !strings.HasSuffix(log.Before(1).Text, "%]") && title != "ERRORS" {
			return false
		}
		p.survived()
		p.holdFailures(log)
	case "tests coverage":
	case "warnings summary":
		p.holdWarnings(log)
	case "short test summary info":
		holdSection(log, func(line format.Line) { p.summarised(log, line.Text) })
	default:
		return p.totals(log, title)
	}
	return true
}

// holdSection gives take each line up to the next of pytest's banners.
func holdSection(log format.Log, take func(format.Line)) {
	hold(log, 100*longestBlock, func(line format.Line) bool {
		text := line.Text
		if text != "" && line.Indent() == 0 {
			_, isBanner := banner(text, "=")
			if isBanner || isPytestTotals(text) || format.HasPrefix(text, "!!!!", "---------- coverage:") {
				return false
			}
		}
		take(line)
		return true
	})
}

func isPytestTotals(text string) bool {
	if !startsWithDigit(text) && !strings.HasPrefix(text, "no tests ran") {
		return false
	}
	counts, took, _ := cutLast(text, " in ")
	took, _, _ = strings.Cut(took, " (")
	return startsWithDigit(took) && strings.HasSuffix(took, "s") && strings.Contains(took, ".") &&
		format.Contains(counts, " passed", " failed", " error", " skipped", " deselected", " xfailed", " warning", "no tests ran")
}

func (p *pytest) totals(log format.Log, text string) bool {
	if !isPytestTotals(text) {
		return false
	}
	count := func(label string) int { return format.NumberBefore(text, label) }
	failed, skipped := count(" failed")+count(" error"), count(" skipped")
	total := count(" passed") + count(" xfailed") + count(" xpassed") + failed + skipped
	if count(" passed")+count(" failed") > 0 || !p.uncollected {
		log.Totals(total, failed, skipped)
	}
	log.Summary(text, total)
	if total == 0 {
		log.NoTests()
	}
	log.Abandon()
	p.running = ""
	p.survived()
	return true
}

func (p *pytest) holdFailures(log format.Log) {
	const mostUnnamed = 100 // older problems can no longer be edited
	var f *pytestFailure
	holdSection(log, func(line format.Line) {
		if title, ok := banner(line.Raw, "_"); ok && strings.Trim(title, "_ ") != "" {
			f = newPytestFailure(log, title)
			p.described, p.unnamed = true, appendLast(p.unnamed, mostUnnamed, f)
			return
		}
		if f == nil && line.Text != "" { // --tb=line has no headings
			f = newPytestFailure(log, "")
			p.described, p.unnamed = true, appendLast(p.unnamed, mostUnnamed, f)
		}
		if f != nil && (f.name != "" || f.problem.Kind != format.Test || !f.lastLine(line)) {
			f.take(line)
		} else {
			f = nil
		}
	})
}

// summarised reads "FAILED file.py::test - message".
func (p *pytest) summarised(log format.Log, text string) {
	word, rest, _ := strings.Cut(text, " ")
	if word != "FAILED" && word != "ERROR" {
		return
	}
	test, message, _ := strings.Cut(rest, " - ")
	if !p.described {
		log.Add(format.Problem{Kind: format.Test, Test: test, Selector: test, Message: cmp.Or(message, word)})
		return
	}
	_, name, _ := strings.Cut(test, "::")
	if i := slices.IndexFunc(p.unnamed, func(f *pytestFailure) bool {
		return f.name == name || f.name == "" && f.problem.Kind == format.Test && word == "FAILED"
	}); i >= 0 && name != "" {
		p.unnamed[i].rename(test)
		p.unnamed = slices.Delete(p.unnamed, i, i+1)
	}
}

// conftest reads the error that stops pytest before it starts.
func (p *pytest) conftest(log format.Log) {
	f := newPytestFailure(log, "ERROR collecting conftest.py")
	hold(log, 10*mostBodyLines, func(line format.Line) bool {
		if f.raised && !strings.HasPrefix(line.Raw, "E ") {
			return false
		}
		f.take(line)
		return true
	})
}

// timeout reads the stacks that pytest-timeout prints before it kills the run.
func (p *pytest) timeout(log format.Log, text string) {
	p.progress(log, text) // the test's name comes first on the line
	t := traceback{detail: p.addCrash(log, "Timeout"), frameIndent: -1}
	p.traces = append(p.traces, t.problem) // its other method lets the run go on
	main, done := false, false
	hold(log, longestBlock, func(line format.Line) bool {
		if done {
			return false
		}
		done = strings.HasPrefix(line.Text, "+++++")
		if strings.HasPrefix(line.Text, "~~~~") {
			main = strings.Contains(line.Text, "Stack of MainThread")
		} else if main && line.Indent() > 0 {
			t.take(line)
		}
		return true
	})
}

// holdWarnings reads the warnings summary, in which each stands under the tests that caused it. A failing test
// gets those that are its alone: an exception in a thread, or a coroutine that was never awaited, may be the cause.
func (p *pytest) holdWarnings(log format.Log) {
	var failure *pytestFailure
	holdSection(log, func(line format.Line) {
		place, message, located := format.CutPlace(line.Text)
		switch stackFrame, isFrame := pythonFrame(line.Text); {
		case line.Text == "":
		case line.Indent() == 0:
			failure = nil
			i := slices.IndexFunc(p.unnamed, func(f *pytestFailure) bool { return strings.HasSuffix(line.Text, "::"+f.name) })
			if i >= 0 && !strings.Contains(log.Before(1).Text, "::") {
				failure = p.unnamed[i]
			}
		case located && line.Indent() == 2 && strings.Contains(message, "Warning: "):
			if addAt(log, format.Warning, place, message); failure != nil && !strings.Contains(message, "Deprecat") {
				failure.note(message)
			}
		case failure == nil:
		case isFrame && stackFrame.own(log):
			failure.note(stackFrame.String())
		case line.Indent() == 2 && !format.HasPrefix(line.Text, "Traceback", "Enable tracemalloc", "See http"):
			failure.note(line.Text)
		}
	})
}
