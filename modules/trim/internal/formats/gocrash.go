package formats

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// crashed reads the first line of a panic, a fatal error, a data race or death by a signal.
func (g *goTest) crashed(text string) bool {
	const recovered = " [recovered"
	switch {
	case format.HasPrefix(text, "panic: ", "WARNING: DATA RACE"):
	case text == "panic:" && g.active: // a message that starts with a line break, as those of testify's mocks do
	case format.HasPrefix(text, "fatal error: ", "signal: ", "SIG") && g.active:
	case format.HasPrefix(text, "fatal error: all goroutines", "fatal error: concurrent map", "fatal error: stack overflow"):
	default:
		return false
	}
	if g.crash != nil && strings.HasPrefix(text, "signal: ") { // the end of a crash that has been read
		return true
	}
	message, _, inTest := strings.Cut(text, recovered)
	t := &goTrace{detail: begin(g.log, format.Problem{Kind: format.Crash, Message: message})}
	switch {
	case g.failure != nil && (inTest || text == "panic:" && strings.HasPrefix(g.log.Before(1).Text, "--- FAIL: ")): // the testing package has just printed the test's name
		g.current = ""
		g.blame(t.detail, g.failure.problem.Test)
	case g.current != "":
		g.blame(t.detail, g.current)
	}
	g.crash = t.problem
	t.everyStack = format.Contains(text, "timed out", "deadlock", "SIGQUIT")
	if strings.HasPrefix(text, "WARNING") {
		hold(g.log, longestBlock, t.takeRace)
	} else if !strings.HasPrefix(text, "signal: ") {
		hold(g.log, longestBlock, t.take)
	}
	return true
}

// loggedTrace reads a stack that no panic announced, such as net/http logs when a handler panics. It matters only
// if the test then fails.
func (g *goTest) loggedTrace(line format.Line) bool {
	if !g.active || !strings.HasSuffix(line.Text, " [running]:") {
		return false
	}
	g.logged = &format.Problem{Message: g.log.Before(1).Text, Test: g.current}
	t := &goTrace{detail: &detail{log: g.log, problem: g.logged}}
	t.take(line)
	hold(g.log, longestBlock, func(line format.Line) bool { return !strings.HasPrefix(line.Raw, " ") && t.take(line) })
	return true
}

// takeLogged returns the lines of that trace, unless it was another test's.
func (g *goTest) takeLogged(test string) []string {
	p := g.logged
	if p == nil || p.Line == 0 || p.Test != "" && !strings.HasPrefix(test+"/", p.Test+"/") && !strings.HasPrefix(p.Test, test+"/") {
		return nil
	}
	g.logged = nil
	return append([]string{p.Message, "at " + placeString(format.Place{File: p.File, Line: p.Line})}, p.Context...)
}

// goTrace reads the stacks of goroutines, in which each frame takes two lines.
type goTrace struct {
	*detail
	function string
	// heading is that of the current stack, until one of its frames turns out to be the project's.
	heading string
	stacks  int
	// tops are where the stacks so far entered the project. Workers wait in one place by the hundred, so a stack
	// that repeats one is skipped.
	tops       []frame
	skipping   bool
	everyStack bool // in a hang, the first goroutine is not the one at fault
	inStacks   bool
}

func (t *goTrace) take(line format.Line) bool {
	text := line.Text
	switch {
	case text == "":
	case line.Indent() == 0 && format.HasPrefix(text, "FAIL", "PASS", "ok  \t", "exit status ", "=== ", "--- "):
		return false
	case format.HasPrefix(text, "goroutine ", "runtime stack:") && strings.HasSuffix(text, ":"):
		t.inStacks, t.heading = true, text
	case t.inStacks:
		return t.takeFrame(line)
	case format.HasPrefix(text, "[signal ", "[recovered", "panic: "+strings.TrimPrefix(t.problem.Message, "panic: ")):
	case len(t.body) >= mostCauseLines && line.Indent() == 0 || len(t.body) >= mostBodyLines: // no stack came: it was only a line that starts like a panic
		return false
	default:
		if name, _, ok := strings.Cut(text, " ("); ok && strings.HasPrefix(name, "Test") && len(t.body) == 1 { // after "running tests:"
			t.problem.Test = name
			t.problem.Selector, _, _ = strings.Cut(name, "/")
		}
		t.keep(text)
		t.update()
	}
	return true
}

func (t *goTrace) takeRace(line format.Line) bool {
	switch text := line.Text; {
	case strings.HasPrefix(text, "=========="):
		return false
	case line.Indent() == 0 && text != "":
		access, _, _ := strings.Cut(text, " at 0x")
		if t.everyStack = !strings.HasPrefix(text, "Goroutine "); t.stacks == 0 {
			t.problem.Message += ": " + strings.ToLower(access)
		}
		t.heading = access
	case text != "":
		t.takeFrame(line)
	}
	return true
}

func (t *goTrace) takeFrame(line format.Line) bool {
	const mostTops = 64
	place, _, isPlace := format.CutPlace(line.Text)
	if !isPlace || line.Indent() == 0 {
		function, _, isCall := cutLast(line.Text, "(")
		if creator, ok := strings.CutPrefix(line.Text, "created by "); ok {
			function, _, _ = strings.Cut(creator, " ")
		} else if !isCall && !strings.HasPrefix(line.Text, "...") && line.Indent() == 0 {
			return false
		}
		t.function = function
		return true
	}
	f := frame{Place: place, function: t.function[strings.LastIndexByte(t.function, '/')+1:], foreign: isStandardGo(t.function, place.File)}
	if !f.own(t.log) {
		return true
	}
	if t.heading != "" {
		t.stacks++
		isGoroutine := strings.HasPrefix(t.heading, "goroutine ") // both sides of a race may be on one line
		t.skipping = t.stacks > 1 && (!t.everyStack || isGoroutine && slices.ContainsFunc(t.tops, f.sameLine))
		if !t.skipping {
			t.tops = appendLast(t.tops, mostTops, f)
			if t.stacks > 1 {
				t.cause(t.heading)
			} else if t.everyStack && isGoroutine {
				t.keep(t.heading)
			}
		}
		t.heading = ""
	}
	if !t.skipping {
		t.frame(f)
		if _, name, _ := strings.Cut(f.function, "."); t.problem.Test == "" && strings.HasPrefix(name, "Test") {
			t.problem.Test, _, _ = strings.Cut(name, ".")
			t.problem.Selector = t.problem.Test
		}
	}
	return true
}

// isStandardGo tells a frame of the standard library, wherever Go is installed: its package has no domain, and
// its file is in src/ under the package's path.
func isStandardGo(function, file string) bool {
	first, _, _ := strings.Cut(function, "/")
	if first == function {
		first, _, _ = strings.Cut(function, ".")
	}
	return first == "panic" || !strings.Contains(first, ".") &&
		(format.Contains(file, "/src/"+first+"/", "/src/runtime/", "/src/internal/") || format.HasPrefix(file, "runtime/", "testing/"))
}
