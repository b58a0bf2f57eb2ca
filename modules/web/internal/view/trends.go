package view

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
	"github.com/buildtrim/buildtrim/modules/web/internal/chart"
)

// Trends is the page of charts and rankings.
type Trends struct {
	*history.Stats
	// Project is the chosen one of Projects, or empty for all.
	Project  string   `json:"-"`
	Projects []string `json:"-"`
	// Span is how many days the charts cover.
	Span int `json:"-"`
	// Kept is for how many days builds are kept.
	Kept int `json:"-"`
}

func (p Trends) head() head { return head{title: "Trends", section: "/trends", stale: staleAtRest} }

// spans offers no more days than are kept, since a chart would show the others as days without builds.
func (p Trends) spans() []int {
	spans := []int{min(7, p.Kept), min(30, p.Kept), min(90, p.Kept), p.Span}
	slices.Sort(spans)
	return slices.Compact(spans)
}

func (p Trends) spanURL(days int) string {
	return link("/trends", "project", p.Project, "days", strconv.Itoa(days))
}

func (p Trends) buildsChart() chart.Chart {
	c := chart.Chart{Label: "Builds per day by verdict", Unit: countUnit()}
	for _, v := range []trim.Verdict{trim.Passed, trim.Failed, trim.NoTests, trim.Interrupted} {
		c.Series = append(c.Series, chart.Series{Name: verdictName(v), Tone: string(v)})
	}
	for _, d := range p.Days {
		column := dayColumn(d.Date, int64(d.Passed), int64(d.Failed), int64(d.NoTests), int64(d.Interrupted))
		column.Href = Filters{Project: p.Project, Day: d.Date}.url("")
		c.Columns = append(c.Columns, column)
	}
	return c
}

func (p Trends) savingsChart() chart.Chart {
	c := chart.Chart{Label: "Characters per day", Kind: chart.Grouped, Unit: countUnit(), Series: []chart.Series{
		{Name: "Without buildtrim", Tone: "interrupted"}, {Name: "Shown", Tone: "accent"}, {Name: "Read back", Tone: "warning"},
	}}
	for _, d := range p.Days {
		c.Columns = append(c.Columns, dayColumn(d.Date, d.Savings.Baseline, d.Savings.Shown, d.Savings.ReadBack))
	}
	return c
}

func (p Trends) longestMean() int64 {
	return peak(p.Commands, func(c history.CommandStat) int64 { return int64(c.Mean) })
}

func durationChart(command history.CommandStat) chart.Chart {
	c := chart.Chart{
		Label: "Duration of recent runs of " + command.Command, Kind: chart.Line, Unit: durationUnit(),
		Series: []chart.Series{{Name: "Duration", Tone: "accent"}},
	}
	for i, d := range command.Recent {
		run := command.Runs - len(command.Recent) + i + 1
		c.Columns = append(c.Columns, chart.Column{
			Tick: number(run), Title: fmt.Sprintf("Run %s of %s", number(run), number(command.Runs)), Values: []int64{int64(d)},
		})
	}
	return c
}
