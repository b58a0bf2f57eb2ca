package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// gradle reads Gradle: its tasks, its tests and its closing account of what went wrong.
type gradle struct {
	*shared
	// task is the latest task's heading, and taskStart its line.
	task      string
	taskStart int
	failed    []failedTask
	where     format.Place
	// unexplained are the failed tasks until the closing account, which goes to standard error and may be missing.
	unexplained []*format.Problem
	// terse says that a failing test came without its message, which is then only in the report.
	terse bool

	tape       tape
	printing   string
	takeOutput func(format.Line) bool
}

const mostFailedTasks = 16

// failedTask holds what a task printed, which may come before the heading that says FAILED, or after it.
type failedTask struct {
	name   string
	output []string
}

func (*gradle) Spec() format.Spec {
	return format.Spec{
		Name:     "gradle",
		Prefixes: []string{"> Task ", "* ", "FAILURE: Build", "BUILD FAILED in", "BUILD SUCCESSFUL in"},
		Needles:  []string{" PASSED", " FAILED", " SKIPPED", " STARTED", " STANDARD_", " completed, ", " actionable task", ": Task failed with an exception."},
		Chatter: []string{
			"> Configure project", "Starting a Gradle Daemon", "To honour the JVM settings", "Daemon will be stopped", "[Incubating] Problems report",
			"Deprecated Gradle features", "You can use '--warning-mode", "For more on this, please refer", "Consider enabling configuration cache",
			"Configuration cache entry", "Reusing configuration cache", "Calculating task graph", "-----------", "==========",
		},
		Tools: []string{"gradle"},
		Rerun: eachAfter("--tests "),
	}
}

func (g *gradle) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case line.Indent() > 0:
		return false
	case strings.HasPrefix(text, "> Task "):
		if g.nextTask(log, text[len("> Task "):]); strings.HasSuffix(text, " FAILED") {
			g.unexplained = appendLast(g.unexplained, mostFailedTasks, addSymptom(log, text))
		}
	case strings.HasPrefix(text, "FAILURE: Build"):
		g.nextTask(log, "")
		for _, p := range g.unexplained {
			p.Withdrawn = true
		}
		g.unexplained = nil
		log.Failed()
	case strings.HasPrefix(text, "* "):
		return g.section(log, text)
	case strings.HasPrefix(text, "BUILD "), format.Contains(text, " actionable task", ": Task failed with an exception."):
	case startsWithDigit(text) && format.Contains(text, " tests completed, ", " test completed, "):
		log.Totals(numberAfter(text, ""), format.NumberBefore(text, " failed"), format.NumberBefore(text, " skipped"))
	default:
		return g.event(log, text)
	}
	return true
}

// nextTask gives the lines since the last heading to the task that failed before or after them.
func (g *gradle) nextTask(log format.Log, heading string) {
	if name, failed := strings.CutSuffix(g.task, " FAILED"); failed {
		g.failed = appendLast(g.failed, mostFailedTasks, failedTask{name, outputSince(log, g.taskStart)})
	} else if name, failed := strings.CutSuffix(heading, " FAILED"); failed {
		g.failed = appendLast(g.failed, mostFailedTasks, failedTask{name, outputSince(log, g.taskStart)})
	} else if heading == "" && len(g.failed) == 0 { // with --quiet, tasks have no headings
		g.failed = append(g.failed, failedTask{"", outputSince(log, g.taskStart)})
	}
	g.task, g.taskStart = heading, log.LineNumber()
}

// event reads "CartTest > total() PASSED".
func (g *gradle) event(log format.Log, text string) bool {
	test, event, _ := cutLast(text, " ")
	if !strings.Contains(test, " > ") {
		return false
	}
	switch event {
	case "STARTED":
		log.Start(test)
	case "PASSED":
		log.End(test, format.Pass, 0)
	case "SKIPPED":
		log.End(test, format.Skip, 0)
	case "FAILED":
		log.End(test, format.Fail, 0)
		g.failure(log, test)
	case "STANDARD_OUT", "STANDARD_ERROR":
		if !wantsPrints(log) {
			g.holdOutput(log, test)
		}
	default:
		return false
	}
	return true
}

func (g *gradle) holdOutput(log format.Log, test string) {
	if g.printing = test; g.takeOutput == nil {
		g.takeOutput = func(line format.Line) bool {
			if line.Indent() > 0 && !isJVMTrace(line.Text) {
				g.tape.record(g.printing, line.Text, log.LineNumber())
			}
			return line.Indent() > 0 || line.Text == ""
		}
	}
	log.Hold(g.takeOutput)
}

func (g *gradle) failure(log format.Log, test string) {
	class, _, _ := strings.Cut(test, " > ")
	_, method, _ := cutLast(test, " > ")
	p := format.Problem{Kind: format.Test, Test: test}
	if !strings.Contains(class, " ") { // else it is a display name
		if p.Selector = class; strings.Count(test, " > ") == 1 && !strings.ContainsAny(method, " [") && method != "initializationError" {
			p.Selector += "." + strings.TrimSuffix(method, "()")
		}
	}
	d := begin(log, p)
	for _, text := range g.tape.of(test) {
		d.print(text)
	}
	g.explained++
	log.Hold(func(line format.Line) bool {
		if line.Indent() == 0 && line.Text != "" {
			return false
		}
		exception, location, _ := cutLast(line.Text, " at ")
		if place, terse := wholePlace(location); terse && d.problem.Message == "" { // "java.lang.AssertionError at CartTest.java:10"
			g.terse, d.problem.Message = true, exception
			d.frame(frame{Place: place})
		} else if log.Before(1).Text == "Caused by:" {
			d.cause("Caused by: " + line.Text)
		} else {
			d.jvm(line)
		}
		return true
	})
}

func (g *gradle) section(log format.Log, heading string) bool {
	take := func(format.Line) {}
	switch heading {
	case "* Where:":
		take = func(line format.Line) {
			if file := between(line.Text, "'", "'"); file != "" {
				g.where = format.Place{File: file, Line: numberAfter(line.Text, "line:")}
			}
		}
	case "* What went wrong:":
		take = g.wentWrong(log)
	case "* Try:", "* Exception is:":
	default:
		return false
	}
	hold(log, longestBlock, func(line format.Line) bool {
		if format.HasPrefix(line.Raw, "* ", "BUILD FAILED", "==========") {
			return false
		}
		take(line)
		return true
	})
	return true
}

// blame gives the death of a test process to the test that was running, if Gradle has said which.
func (g *gradle) blame(log format.Log, d *detail) {
	test := g.printing
	if running := log.Running(); len(running) > 0 {
		test = running[len(running)-1]
		d.problem.Kind, d.problem.Test = format.Crash, test
	}
	for _, text := range g.tape.of(test) {
		d.print(text)
	}
}

// outputOf returns what the task printed that a message names.
func (g *gradle) outputOf(message string) (output []string) {
	for _, task := range g.failed {
		if task.name == "" || task.name == between(message, "'", "'") {
			output = append(output, task.output...)
		}
	}
	return output
}

// wentWrong reads the reason for the failure, which is a symptom if a compiler or a test has given its own.
func (g *gradle) wentWrong(log format.Log) func(format.Line) {
	d := begin(log, format.Problem{File: g.where.File, Line: g.where.Line})
	g.where = format.Place{}
	return func(line format.Line) {
		text := line.Text
		if d.problem.Symptom {
			return
		}
		d.text(line)
		switch {
		case format.Contains(text, "Compilation failed", "Compilation error.", "There were failing tests") && g.explained > 0:
			if d.problem.Symptom = true; g.terse {
				log.Remark(strings.TrimPrefix(text, "> "))
			}
		case strings.HasPrefix(text, "Execution failed for task"):
			d.print(unusual(g.outputOf(text))...)
		case strings.Contains(text, "finished with non-zero exit value"):
			d.printed = nil
			d.print(g.outputOf(d.problem.Message)...)
			if strings.Contains(text, "Test Executor") {
				g.blame(log, d)
			}
		}
	}
}
