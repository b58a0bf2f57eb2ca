package apple

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// crash reads the last words of a Swift or Objective-C process, and crashes of the compilers themselves.
type crash struct {
	*session
	latest *format.Problem
}

const mostFrames = 5

var traps = []string{"Fatal error", "Precondition failed", "Assertion failed", "fatal error: ", "Swift runtime failure"}

var crashSpec = format.Spec{
	Name: "swift crash",
	Prefixes: []string{"Stack dump:", "*** Signal ", "*** First throw call stack", "Current stack trace:", "Please submit a bug report", "PLEASE submit a bug report",
		"dyld[", "dyld: ", "libc++abi"},
	Needles: append([]string{"Terminating app due to uncaught exception", "Program crashed: "}, traps...),
}

func (*crash) Spec() format.Spec { return crashSpec }

func (c *crash) Read(log format.Log, line format.Line) bool {
	text, _ := cutProcess(line.Text)
	switch {
	case text == "Stack dump:":
		c.readCompilerCrash(log)
	case strings.Contains(text, "Program crashed: "):
		c.readBacktrace(log, text)
	case strings.HasPrefix(text, "*** Terminating app"):
		p := c.add(log, format.Problem{Message: strings.TrimPrefix(text, "*** ")})
		// XCTest throws this to stop a test that has failed.
		p.Symptom = strings.Contains(text, "XCTestCaseInterruption")
	case format.HasPrefix(text, "*** First throw call stack", "Current stack trace:"):
		c.readFrames(log)
	case format.HasPrefix(text, "dyld[", "dyld: ") && format.Contains(text, "not loaded", "not found", "missing symbol"):
		p := c.add(log, format.Problem{Message: text})
		c.holdExplanation(log, p)
	case strings.HasPrefix(text, "libc++abi"):
		if !c.isRecent(log) && c.active(log) {
			c.add(log, format.Problem{Message: text})
		}
		return c.active(log)
	case format.HasPrefix(text, "*** Signal ", "Please submit a bug", "PLEASE submit a bug"):
	default:
		return c.readTrap(log, text)
	}
	return true
}

// readTrap reads "Module/File.swift:15: Fatal error: why" and the older "Fatal error: why: file F, line 15".
func (c *crash) readTrap(log format.Log, text string) bool {
	problem := format.Problem{Message: text}
	if place, rest, ok := format.CutPlace(text); ok && place.Column == 0 && strings.HasSuffix(place.File, ".swift") {
		problem.Message = rest
		problem.At(place)
	} else if at := strings.LastIndex(text, " file "); at > 0 && strings.Contains(text[at:], ", line ") {
		file, line, _ := strings.Cut(text[at+len(" file "):], ", line ")
		problem.Message, problem.File = strings.TrimRight(text[:at], ":, "), file
		problem.Line, _, _ = format.CutNumber(line)
	}
	// In lower case it is also how a compiler gives up.
	if !format.HasPrefix(problem.Message, traps...) || problem.File == "" && (!c.active(log) || text[0] == 'f' && !c.tests.underWay) {
		return false
	}
	if c.isRecent(log) && c.latest.Message == problem.Message { // once on standard error, once in the system log
		return true
	}
	p := c.add(log, problem)
	log.Hold(func(line format.Line) bool { // the rest of a message with line breaks
		if line.Indent() > 0 && line.Text != "" && len(p.Context) < mostNotes && !isRunnerLine(line.Text) {
			log.Context(p, line.Raw)
			return true
		}
		return false
	})
	return true
}

func (c *crash) isRecent(log format.Log) bool {
	const reach = 12
	return c.latest != nil && log.LineNumber() <= c.latest.Last+reach && c.latest.First > c.tests.startLine
}

// add records a crash, as that of the running test if there is only one.
func (c *crash) add(log format.Log, problem format.Problem) *format.Problem {
	problem.Kind = format.Crash
	if running := log.Running(); len(running) == 1 {
		problem.Test, problem.Selector = running[0], c.runningSelector(log, running[0])
		for _, line := range log.Output(c.tests.startLine, mostOutput/2) {
			text, _ := cutProcess(strings.TrimSpace(line))
			problem.Context = append(problem.Context, "printed: "+text)
		}
	}
	c.latest = log.Add(problem)
	c.tests.crash = c.latest
	return c.latest
}

// readBacktrace reads the report of Swift's crash handler, and keeps the project's frames in the thread that crashed.
func (c *crash) readBacktrace(log format.Log, title string) {
	const longest = 3000
	p := c.latest
	if !c.isRecent(log) {
		p = c.add(log, format.Problem{Message: strings.Trim(title[strings.Index(title, "Program crashed"):], "* ")})
	}
	running := log.Running()
	crashed, frames, taken := false, 0, 0
	log.Hold(func(line format.Line) bool {
		text := line.Text
		_, isEvent := cutEvent(text)
		if taken++; taken > longest || format.HasPrefix(text, "Test ", "error: ", "##[") || isEvent && !crashed {
			return false
		}
		p.Last = log.LineNumber()
		switch {
		case strings.HasPrefix(text, "Backtrace took"):
			taken = longest
			if len(running) > 1 && p.Test != "" {
				c.abandon(log, "")
			}
		case strings.HasPrefix(text, "Thread "):
			crashed = strings.HasSuffix(text, "crashed:")
		case crashed && strings.Contains(text, "Swift runtime failure: ") && strings.HasPrefix(p.Message, "Program crashed"):
			p.Message, _, _ = strings.Cut(text[strings.Index(text, "Swift runtime failure: "):], " in ")
		case crashed:
			function, place, ok := cutFrame(text)
			if !ok || !log.Own(place.File) {
				break
			}
			c.blame(log, p, running, function)
			frame := "at " + function + " " + placeText(place)
			if frames++; frames == 1 && (!log.Own(p.File) || strings.HasPrefix(p.File, "Swift/") || p.Line == place.Line) {
				p.At(place)
			} else if frames <= mostFrames && !slices.Contains(p.Context, frame) {
				log.Context(p, frame)
			}
		}
		return true
	})
}

// blame finds which of several running tests crashed, from a frame of the stack.
func (c *crash) blame(log format.Log, p *format.Problem, running []string, function string) {
	for _, test := range running {
		if p.Test == "" && (function == test || strings.HasSuffix(function, "."+test)) {
			p.Test, p.Selector = test, c.runningSelector(log, test)
		}
	}
}

// cutFrame reads "1 [ra] 0x5626 Loan.validate() + 499 in App at /src/Loan.swift:15:26".
func cutFrame(text string) (function string, place format.Place, ok bool) {
	at := strings.LastIndex(text, " at /")
	if at < 0 {
		return "", place, false
	}
	place, _, ok = format.CutPlace(text[at+len(" at "):])
	function = strings.TrimLeft(text[:at], "0123456789 ")
	for format.HasPrefix(function, "[", "0x") {
		_, function, _ = strings.Cut(function, " ")
		function = strings.TrimLeft(function, " ")
	}
	if end := strings.LastIndex(function, " + "); end >= 0 {
		function = function[:end]
	} else if end := strings.LastIndex(function, " in "); end >= 0 {
		function = function[:end]
	}
	return function, place, ok && place.Line > 0
}

// readFrames reads a stack with no source positions, and keeps the frames outside the system's libraries.
func (c *crash) readFrames(log format.Log) {
	p := c.latest
	if !c.isRecent(log) {
		p = &format.Problem{}
	}
	frames := 0
	log.Hold(func(line format.Line) bool {
		_, rest, numbered := format.CutNumber(line.Text)
		if !numbered || !strings.Contains(rest, " 0x") {
			return line.Text == "(" || line.Text == ")" || strings.HasPrefix(line.Text, "libc++abi")
		}
		p.Last = log.LineNumber()
		fields := strings.Fields(rest)
		if frames < mostFrames && len(fields) > 2 && fields[2] != "<unavailable>" && !format.HasPrefix(fields[0], "lib", "Core", "Foundation", "UIKit", "AppKit", "XCT", "xctest", "dyld", "Graphics", "???") {
			frames++
			log.Context(p, "at "+strings.Join(fields[2:], " "))
		}
		return true
	})
}
