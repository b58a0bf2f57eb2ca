// Package chart draws charts as SVG on the server. Coordinates are percentages, so a chart fills any width while its
// text keeps its size, and the tooltips need only CSS.
package chart

import (
	"math"
	"strconv"
)

// Kind is how a chart draws its values.
type Kind int

// The kinds of chart.
const (
	Stacked Kind = iota // one bar a column, with a part for each series
	Grouped             // a bar for each series, side by side
	Line                // a line through the first series
)

// Chart is a row of columns, each with a value for every series.
type Chart struct {
	// Label names the chart for screen readers.
	Label   string
	Kind    Kind
	Unit    Unit
	Series  []Series
	Columns []Column
}

// Series is one measure. Tone is the CSS class that colours it.
type Series struct{ Name, Tone string }

// Column is one place on the horizontal axis.
type Column struct {
	// Tick stands under the axis, and Title heads the tooltip.
	Tick, Title string
	Values      []int64
	// Href, if set, is where a click leads.
	Href string
}

// Unit says how to count and write a chart's values.
type Unit struct {
	// Sizes are the amounts that people count in, smallest first: a second, a minute, an hour. None means 1.
	Sizes  []int64
	Format func(int64) string
}

const (
	maxSteps    = 4    // on the vertical axis
	maxLabels   = 7    // under the horizontal axis
	phoneLabels = 4    // of those, on a phone
	barShare    = 0.62 // of a column's width
	minHeight   = 1.0  // percent, so that no value but zero is invisible
)

// axis returns the round values that label the vertical axis, from 0 to the first that is at least peak.
func (u Unit) axis(peak int64) []int64 {
	size := int64(1)
	for i, s := range u.Sizes {
		if i == 0 || s+s/3 < peak { // past 80 seconds the steps would be of 50
			size = s
		}
	}
	step := size
	for i := 0; step*maxSteps < peak; i++ {
		step = size * []int64{1, 2, 5}[i%3] * int64(math.Pow10(i/3))
	}
	ticks := []int64{0, step}
	for top := step; top < peak; top += step {
		ticks = append(ticks, top+step)
	}
	return ticks
}

// plot is a Chart with its scale worked out. Its lengths are percentages, from the top left corner.
type plot struct {
	Chart
	ticks []int64
}

type bar struct {
	x, y, width, height float64
	tone                string
}

func (c Chart) plot() plot {
	var peak int64
	for _, column := range c.Columns {
		var sum int64
		for _, v := range column.Values {
			sum += v
			peak = max(peak, v)
		}
		if c.Kind == Stacked {
			peak = max(peak, sum)
		}
	}
	return plot{c, c.Unit.axis(peak)}
}

func (p plot) height(v int64) float64 { return 100 * float64(v) / float64(p.ticks[len(p.ticks)-1]) }
func (p plot) y(v int64) float64      { return 100 - p.height(v) }
func (p plot) slot() float64          { return 100 / float64(len(p.Columns)) }
func (p plot) x(column int) float64   { return (float64(column) + 0.5) * p.slot() }

// labelled thins the labels out evenly. The last column always has one.
func (p plot) labelled(column int) bool { return (len(p.Columns)-1-column)%p.labelStep() == 0 }

// minor tells every other label of a crowded axis, which a phone leaves out.
func (p plot) minor(column int) bool {
	return len(p.Columns) > phoneLabels*p.labelStep() && (len(p.Columns)-1-column)/p.labelStep()%2 == 1
}

func (p plot) labelStep() int { return (len(p.Columns) + maxLabels - 1) / maxLabels }

func (p plot) bars() []bar {
	var bars []bar
	for i, column := range p.Columns {
		width, floor := p.slot()*barShare, 100.0
		x := p.x(i) - width/2
		if p.Kind == Grouped {
			width /= float64(len(p.Series))
		}
		for s, v := range column.Values {
			height := 0.0
			if v > 0 {
				height = max(p.height(v), minHeight)
				bars = append(bars, bar{x, floor - height, width, height, p.Series[s].Tone})
			}
			if p.Kind == Grouped {
				x += width
			} else {
				floor -= height
			}
		}
	}
	return bars
}

// Percent writes a percentage as an SVG length.
func Percent(v float64) string { return strconv.FormatFloat(v, 'f', 2, 64) + "%" }

// tabIndex makes a chart one tab stop, on its last column. The arrow keys reach the others.
func (p plot) tabIndex(column int) int {
	if column == len(p.Columns)-1 {
		return 0
	}
	return -1
}
