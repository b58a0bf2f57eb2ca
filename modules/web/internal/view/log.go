package view

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
	"github.com/buildtrim/buildtrim/modules/web/internal/chart"
)

// WindowLines is how many lines of a log one page holds.
const WindowLines = 200

// LeadLines is how many lines a page shows before the one that was asked for.
const LeadLines = 10

// Log is a window on a build's log.
type Log struct {
	Lines []history.Line `json:"lines"`
	// Total and Bytes measure the whole log.
	Total int   `json:"total_lines"`
	Bytes int64 `json:"bytes"`

	ID     string       `json:"-"`
	Report *trim.Report `json:"-"`
	// Focus is the line that was asked for, or 0.
	Focus int `json:"-"`
	// Query is the text to highlight, and Unmatched says that no line holds it.
	Query     string `json:"-"`
	Unmatched bool   `json:"-"`
}

// Stops returns the lines that "next problem" visits, in order: the problems, or the warnings if there are none.
func Stops(r *trim.Report) []int {
	problems := r.Problems
	if len(problems) == 0 {
		problems = r.Warnings
	}
	var lines []int
	for _, p := range problems {
		if p.Log.First > 0 {
			lines = append(lines, p.Log.First)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// stopURL is the address of the stop after the focus (step 1) or before it (step -1), going round at the ends.
func (l Log) stopURL(step int) string {
	stops := Stops(l.Report)
	i, onStop := slices.BinarySearch(stops, l.Focus)
	if onStop || step < 0 {
		i += step
	}
	return l.lineURL(stops[(i+len(stops))%len(stops)], "")
}

func (l Log) stopList() string { return strings.Trim(fmt.Sprint(Stops(l.Report)), "[]") }

func (l Log) stopNoun() string {
	if len(l.Report.Problems) == 0 {
		return "warning"
	}
	return "problem"
}

func (l Log) lineURL(line int, query string) string {
	n := strconv.Itoa(line)
	return link(buildPath(l.ID), "line", n, "q", query) + "#L" + n
}

// pageURL is the address of the window that starts at a line.
func (l Log) pageURL(first int) string {
	return link(buildPath(l.ID), "from", strconv.Itoa(max(first, 1))) + "#log"
}

// place is how far through the log a line is, as an SVG length.
func (l Log) place(line int) string {
	return chart.Percent(min(100*float64(line-1)/float64(max(l.Total-1, 1)), 100))
}

// row is a line ready to draw.
type row struct {
	history.Line
	class string
	// pieces make up the text. Every second one is a match.
	pieces []string
}

func (l Log) rows() []row {
	var query *regexp.Regexp
	if l.Query != "" {
		query, _ = regexp.Compile("(?i)" + regexp.QuoteMeta(l.Query)) // text that is not UTF-8 matches nothing
	}
	problems := slices.Concat(l.Report.Problems, l.Report.Warnings)
	rows := make([]row, len(l.Lines))
	for i, line := range l.Lines {
		rows[i] = row{line, "line" + problemClass(problems, line.Number), split(line.Text, query)}
		if line.Number == l.Focus {
			rows[i].class += " selected"
		}
	}
	return rows
}

// problemClass marks the line on which a problem starts and, more faintly, its other lines.
func problemClass(problems []trim.Problem, line int) string {
	class := ""
	for _, p := range problems {
		if line == p.Log.First {
			return " cause " + tone(p)
		}
		if class == "" && p.Log.First < line && line <= p.Log.Last {
			class = " within " + tone(p)
		}
	}
	return class
}

// split cuts text into what comes before a match, the match, what comes before the next, and so on.
func split(text string, query *regexp.Regexp) []string {
	var pieces []string
	done := 0
	if query != nil {
		for _, match := range query.FindAllStringIndex(text, -1) {
			pieces = append(pieces, text[done:match[0]], text[match[0]:match[1]])
			done = match[1]
		}
	}
	return append(pieces, text[done:])
}
