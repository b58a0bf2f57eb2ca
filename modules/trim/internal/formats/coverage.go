package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// coverage reads the tables of Istanbul (Jest, Vitest, nyc) and coverage.py, and the floors that they enforce.
type coverage struct {
	heading string
	// lowest are the least covered files of the latest table.
	lowest []coverageRow
}

type coverageRow struct {
	text    string
	percent int
}

func (*coverage) Spec() format.Spec {
	return format.Spec{
		Name:    "coverage",
		Needles: []string{"|---------|", " Stmts ", "threshold", "Required test coverage", "Coverage failure: "},
	}
}

func (c *coverage) Read(log format.Log, line format.Line) bool {
	text := line.Text
	switch {
	case format.HasPrefix(text, "File ", "Name ") && strings.Contains(text, " Stmts "):
		c.heading, c.lowest = squeeze(text), nil
		if log.Command().WantsOutput {
			log.Remark(c.heading)
		}
		log.Hold(func(line format.Line) bool { return c.row(log, line.Text) })
	case strings.HasPrefix(text, "Jest: ") && format.Contains(text, "not met", "does not meet"), strings.HasPrefix(text, "ERROR: Coverage for "),
		format.HasPrefix(text, "FAIL Required test coverage", "Coverage failure: "):
		p := log.Add(format.Problem{Message: text})
		if len(c.lowest) > 0 {
			log.Context(p, c.heading)
			for _, row := range c.lowest {
				log.Context(p, row.text)
			}
			c.lowest = nil
		}
	default:
		return format.HasPrefix(text, "---", "ERROR: Coverage failure: ") // pytest-cov says it again after the table
	}
	return true
}

func (c *coverage) row(log format.Log, text string) bool {
	const mostRows = 12
	percent := format.NumberBefore(text, "%")
	switch {
	case strings.HasPrefix(text, "---"):
		return true
	case strings.Count(text, "|") >= 4:
		percent = 100
		for _, cell := range strings.Split(text, "|")[1:5] {
			n, _, _ := format.CutNumber(strings.TrimSpace(cell))
			percent = min(percent, n)
		}
	case !strings.Contains(text, "%") || format.Contains(text, "coverage ", ": "):
		return false
	}
	switch text = squeeze(text); {
	case format.HasPrefix(text, "All files", "TOTAL"):
		log.Remark(text)
	case percent < 100:
		if log.Command().WantsOutput {
			log.Remark(text)
		}
		c.lowest = append(c.lowest, coverageRow{text, percent})
		slices.SortStableFunc(c.lowest, func(a, b coverageRow) int { return cmp.Compare(a.percent, b.percent) })
		c.lowest = c.lowest[:min(len(c.lowest), mostRows)]
	}
	return true
}
