package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// goTest reads go test, with or without -v. With it, a test's messages come before its result and may be
// mixed with those of parallel tests; without it, they come after.
type goTest struct {
	log    format.Log
	active bool
	// wantsPrints says that what passing tests log was asked for.
	wantsPrints bool
	// current is the test whose messages are arriving, and since the line where they began.
	current string
	since   int
	tape    tape
	// turns holds the latest stretches of the log that were one test's. Subtests and parallel tests have
	// their results long after.
	turns     [128]goTurn
	turnCount int
	verbose   bool
	// concluded says that the package's tests ran to their end.
	concluded bool
	// logged is the latest stack trace that was printed and survived.
	logged *format.Problem
	// indent is that of the latest message; takeMore records the lines that continue it.
	indent   int
	takeMore func(format.Line) bool

	// counted says that failures were printed as they came, so gotestsum's closing list repeats them.
	counted bool

	packageStart int
	printed      []string        // before the latest failure, by a test that is not known
	failure      *goFailure      // the package's latest
	crash        *format.Problem // the package's panic, race or signal
}

type goTurn struct {
	test         string
	since, until int
}

func (*goTest) Spec() format.Spec {
	return format.Spec{
		Name: "go test",
		Prefixes: []string{
			"=== ", "--- ", "ok  \t", "?   \t", "FAIL", "PASS", "Benchmark", "DONE ", "signal: ", "exit status ",
			"panic:", "fatal error: ", "WARNING: DATA RACE", "SIGSEGV: ", "SIGABRT: ", "SIGQUIT: ", "goroutine ",
		},
		Needles: []string{".go:"},
		Chatter: []string{"goos: ", "goarch: ", "pkg: ", "cpu: ", "testing: warning: no tests", "coverage: ", "==================", "fuzz: "},
		Tools:   []string{"go", "gotestsum"},
		Rerun:   func(tests []string) string { return "-run " + lines.ShellWord("^("+anyOf(tests)+")$") },
	}
}

func (g *goTest) Read(log format.Log, line format.Line) bool {
	if g.log == nil {
		g.log, g.takeMore, g.wantsPrints = log, g.more, wantsPrints(log)
		g.active = log.Command().Tool == "go"
	}
	text := line.Text
	switch {
	case strings.HasPrefix(text, "=== "):
		return g.switchTest(text[len("=== "):])
	case strings.HasPrefix(text, "--- "):
		return g.result(line)
	case line.Indent() > 0:
		return g.message(line)
	case format.HasPrefix(text, "ok  \t", "?   \t", "FAIL\t"):
		return g.endPackage(text)
	case text == "PASS", text == "FAIL", strings.HasPrefix(text, "exit status "):
		g.concluded = g.concluded || text == "FAIL"
		return g.active
	case strings.HasPrefix(text, "goroutine "):
		return g.loggedTrace(line)
	case format.HasPrefix(text, "PASS ", "FAIL ", "DONE "):
		return g.summed(text)
	case strings.HasPrefix(text, "Benchmark"):
		if strings.Contains(text, "/op") {
			log.RanTests()
			log.Remark(squeeze(text))
			return true
		}
		return g.active && !strings.Contains(text, " ")
	}
	return g.crashed(text)
}

// summed reads gotestsum's "PASS cart.TestTotal (0.00s)" and "DONE 62 tests, 2 failures in 0.6s".
func (g *goTest) summed(text string) bool {
	verb, rest, _ := strings.Cut(text, " ")
	if verb != "DONE" {
		isTest := format.Contains(rest, ".Test", ".Example", ".Fuzz") && strings.HasSuffix(rest, "s)")
		if isTest && verb == "PASS" {
			g.log.Acquit(g.since)
			g.since = g.log.LineNumber()
		}
		return isTest || g.log.Command().Tool == "gotestsum" && !strings.Contains(rest, " ")
	}
	tests := format.NumberBefore(rest, " test")
	if !startsWithDigit(rest) || !format.Contains(rest, " tests", " test ", " test,") || !strings.Contains(rest, " in ") {
		return false
	}
	g.log.Totals(tests, format.NumberBefore(rest, " failure"), format.NumberBefore(rest, " skipped"))
	g.log.Summary(text, tests)
	g.counted = false
	return true
}

func (g *goTest) switchTest(text string) bool {
	verb, name, _ := strings.Cut(text, " ")
	name = strings.TrimLeft(name, " ")
	switch verb {
	case "RUN":
		g.verbose = true
		g.log.Start(name)
	case "PAUSE":
		name = ""
	case "CONT", "NAME":
	case "FAIL:": // gotestsum's summary: "=== FAIL: package Test (0.00s)"
		name, _, _ = cutLast(name, " (")
		_, name, _ = strings.Cut(name, " ")
		if g.failed(name, 0); g.counted {
			g.failure.problem.Withdrawn = true
		} else {
			g.log.End(name, format.Fail, 0)
		}
		name = ""
	case "Failed", "Errors":
		return name == "" && g.log.Command().Tool == "gotestsum"
	default:
		return false
	}
	now := g.log.LineNumber()
	if g.current != "" && now > g.since+1 {
		g.turns[g.turnCount%len(g.turns)] = goTurn{g.current, g.since, now}
		g.turnCount++
	}
	g.active, g.current, g.since = true, name, now
	return true
}

func (g *goTest) result(line format.Line) bool {
	verb, rest, _ := strings.Cut(line.Text[len("--- "):], ": ")
	name, took, _ := strings.Cut(rest, " (")
	outcome := format.Pass
	switch verb {
	case "PASS":
		if g.crash != nil && g.crash.Test == name { // the test only printed a panic
			g.crash.Withdrawn, g.crash = true, nil
		}
	case "SKIP":
		outcome = format.Skip
	case "FAIL":
		outcome, g.counted = format.Fail, true
		if g.failed(name, line.Indent()) {
			outcome = format.Uncounted
		}
	default:
		return false
	}
	g.active = true
	g.log.End(name, outcome, format.Seconds(took))
	if name == g.current {
		g.current = ""
	}
	if g.current == "" {
		g.since = g.log.LineNumber()
	}
	return true
}

// message records a line of t.Log or t.Error. Nothing tells the two apart until the test ends.
func (g *goTest) message(line format.Line) bool {
	if g.current == "" || line.Raw[0] == '\t' || !isGoMessage(line.Text) { // a tab comes before a stack frame
		return false
	}
	g.tape.record(g.current, line.Text, g.log.LineNumber())
	if g.wantsPrints && !soundsLikeFailure(line.Text) {
		return false
	}
	g.indent = line.Indent()
	g.log.Hold(g.takeMore)
	if g.wantsPrints {
		g.log.Remark(line.Text)
	}
	return true
}

func (g *goTest) more(line format.Line) bool {
	if line.Text != "" && line.Indent() <= g.indent {
		return false
	}
	g.tape.record(g.current, line.Raw, g.log.LineNumber())
	return true
}

func isGoMessage(text string) bool {
	i := strings.IndexByte(text, ':')
	return i > 0 && strings.HasSuffix(text[:i], ".go") && startsWithDigit(text[i+1:])
}

// failed starts the problem of a failing test, from the messages before its result and those that follow. It
// reports whether the test takes the place of its parent, which failed only through it and has been counted.
func (g *goTest) failed(name string, indent int) (replaces bool) {
	if parent := g.failure; parent != nil && strings.HasPrefix(name, parent.problem.Test+"/") && !parent.sure {
		parent.problem.Withdrawn, replaces = true, true
	}
	top, _, _ := strings.Cut(name, "/")
	if g.crash != nil && g.crash.Test == "" { // a race, reported before the name of its test
		g.crash.Test, g.crash.Selector = name, top
	}
	f := &goFailure{detail: begin(g.log, format.Problem{Kind: format.Test, Test: name, Selector: top, Message: "failed", Symptom: true})}
	if strings.HasPrefix(name, "Benchmark") { // -run does not choose those
		f.problem.Selector = ""
	}
	for i := range min(g.turnCount, len(g.turns)) {
		if turn := g.turns[(max(0, g.turnCount-len(g.turns))+i)%len(g.turns)]; turn.test == name {
			f.print(g.log.OutputBetween(turn.since, turn.until, mostOutput)...)
		}
	}
	if name == g.current {
		f.print(outputSince(g.log, g.since)...)
	}
	for number, text := range g.tape.of(name) {
		f.problem.First = min(f.problem.First, number)
		f.take(plainLine(text))
	}
	before := max(g.packageStart, g.since)
	if !replaces {
		g.printed = nil
		if !g.verbose && indent == 0 { // what the package's tests have printed comes first
			g.printed = unusual(lastWords(g.log, before))
		}
	}
	g.printed = append(g.printed, g.takeLogged(name)...)
	f.print(g.printed...)
	g.failure = f
	isExample := strings.HasPrefix(name, "Example") // its "got:" and "want:" are not indented
	hold(g.log, longestBlock, func(line format.Line) bool {
		if line.Indent() > indent && strings.HasPrefix(line.Text, "--- FAIL: "+name+" (") { // fuzzing names the test twice
			return true
		}
		if format.HasPrefix(line.Text, "--- FAIL: ", "--- PASS: ", "--- SKIP: ", "=== RUN", "FAIL", "panic:") && line.Indent() <= indent+4 ||
			line.Text != "" && line.Indent() <= indent && !isExample {
			if f.problem.Symptom && len(f.printed) <= len(g.printed) && !strings.HasPrefix(line.Text, "panic:") { // t.Fail, after printing why
				f.print(lastWords(g.log, before)...)
			}
			return false
		}
		f.take(line)
		return true
	})
	return replaces
}

func (g *goTest) endPackage(text string) bool {
	if hasSuffix(text, "[build failed]", "[setup failed]") {
		return false
	}
	running := g.log.Abandon()
	switch {
	case strings.HasPrefix(text, "FAIL"):
		g.packageFailed(text, running)
	case hasSuffix(text, "[no tests to run]", "[no test files]"):
		g.log.NoTests()
	default:
		g.log.RanTests()
		g.log.Acquit(g.packageStart)
		if g.crash != nil {
			g.crash.Withdrawn = true
		}
		if _, figure, ok := strings.Cut(text, "coverage: "); ok {
			g.log.Remark(between(text, "\t", "\t") + " coverage: " + figure)
		}
	}
	g.active, g.current, g.failure, g.crash, g.packageStart = true, "", nil, nil, g.log.LineNumber()
	g.turnCount, g.verbose, g.concluded, g.logged = 0, false, false, nil
	g.tape.erase()
	return true
}

// packageFailed explains a package whose failing tests, if any, do not say why it stopped: os.Exit, log.Fatal, or TestMain's own verdict.
func (g *goTest) packageFailed(text string, running []string) {
	since := g.packageStart
	if g.failure != nil || len(running) > 0 {
		since = g.since
	}
	if g.crash != nil || g.failure != nil && len(running) == 0 && (g.concluded || len(lastWords(g.log, since)) == 0) {
		return
	}
	p := format.Problem{Kind: format.Crash, Message: "FAIL " + between(text+"\t", "\t", "\t")}
	d := begin(g.log, p)
	if len(running) > 0 {
		g.blame(d, running[len(running)-1])
	}
	d.print(lastWords(g.log, since)...)
	d.print(g.takeLogged(d.problem.Test)...)
}

// blame gives a crash to the test that was running, with the last of its messages.
func (g *goTest) blame(d *detail, test string) {
	if g.current != "" {
		test = g.current
	}
	d.problem.Test = test
	d.problem.Selector, _, _ = strings.Cut(test, "/")
	for _, text := range g.tape.of(test) {
		d.print(text)
	}
	if test == g.current {
		d.print(lastWords(g.log, g.since)...)
	}
}
