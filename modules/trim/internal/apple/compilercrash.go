package apple

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// readCompilerCrash reads LLVM's "Stack dump:", whose numbered entries say what was being compiled, the innermost last.
func (c *crash) readCompilerCrash(log format.Log) {
	const longestEntry = 300
	problem := format.Problem{Kind: format.Crash, Message: "the compiler crashed", Context: log.Output(log.LineNumber()-5, 2)}
	if c.isRecent(log) && c.latest.Message != problem.Message {
		c.latest.Withdrawn = true
		problem.Context = append(problem.Context, c.latest.Message)
	}
	for n := 1; n <= 3; n++ {
		if text := log.Before(n).Text; strings.Contains(text, "command failed due to signal") {
			text, _, _ = strings.Cut(text[strings.Index(text, ": ")+1:], " (use -v")
			problem.Context = append(problem.Context, strings.TrimSpace(text))
		}
	}
	p := c.addError(log, problem)
	c.latest, c.tests.crash = p, nil
	log.Hold(func(line format.Line) bool {
		_, rest, numbered := format.CutNumber(strings.TrimLeft(line.Text, "# "))
		entry, isEntry := strings.CutPrefix(rest, ".")
		if entry = strings.TrimSpace(entry); !numbered {
			entry, isEntry = line.Text, strings.HasPrefix(line.Text, "for ") // the function that the last entry gave mangled
			if !isEntry && line.Indent() == 0 && !strings.HasPrefix(entry, "Stack dump without") {
				return false
			}
		}
		p.Last = log.LineNumber()
		if isEntry && !format.HasPrefix(entry, "Program arguments", "Compiling with ", "While evaluating request ExecuteSILPipelineRequest") {
			log.Context(p, lines.Clip(entry, longestEntry))
			if place, ok := placeInEntry(entry); ok && (p.File == "" || log.Own(place.File)) {
				if p.File == "" {
					c.located++
				}
				p.At(place)
			}
		}
		return true
	})
}

// placeInEntry finds the place in "for 'f()' (at /a.swift:1:2)", "statement at [/a.swift:1:2 - line:3:4]" or
// clang's "/a.c:1:2: current parser token".
func placeInEntry(entry string) (format.Place, bool) {
	for _, opener := range [...]string{"at /", "[/", "@/"} {
		if at := strings.Index(entry, opener); at >= 0 {
			entry = entry[at+len(opener)-1:]
			break
		}
	}
	place, _, ok := format.CutPlace(entry)
	return place, ok && strings.HasPrefix(place.File, "/")
}
