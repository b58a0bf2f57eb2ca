package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion/activity"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/web/internal/chart"
)

// maxChartTurns is how many of a conversation's last turns its charts have room for.
const maxChartTurns = 60

// Conversations lists the agent's conversations.
type Conversations struct {
	Conversations []activity.Summary `json:"conversations"`
}

func (p Conversations) head() head {
	return head{title: "Activity", section: "/activity", stale: staleAtRest}
}

// Conversation is the page of one conversation.
type Conversation struct {
	*activity.Conversation
	Builds history.Page `json:"history"`
}

func (p Conversation) head() head {
	return head{title: conversationTitle(p.Summary), section: "/activity", stale: staleAtRest}
}

// shortPath writes a file of the conversation's folder without that folder.
func (p Conversation) shortPath(path string) string { return strings.TrimPrefix(path, p.Dir+"/") }

func conversationTitle(s activity.Summary) string { return cmp.Or(s.Title, "Untitled conversation") }

// sum adds the turns up.
func (p Conversation) sum() activity.Turn {
	var sum activity.Turn
	for _, t := range p.Turns {
		sum.Duration += t.Duration
		sum.Calls += t.Calls
		sum.Output += t.Output
	}
	return sum
}

func (p Conversation) turnChart(kind chart.Kind, name string, unit chart.Unit, measure func(activity.Turn) int64) chart.Chart {
	c := chart.Chart{Label: name + " per turn", Kind: kind, Unit: unit, Series: []chart.Series{{Name: name, Tone: "accent"}}}
	for i := max(len(p.Turns)-maxChartTurns, 0); i < len(p.Turns); i++ {
		n := strconv.Itoa(i + 1)
		c.Columns = append(c.Columns, chart.Column{Tick: n, Title: "Turn " + n, Values: []int64{measure(p.Turns[i])}, Href: "#turn-" + n})
	}
	return c
}

func (p Conversation) timeChart() chart.Chart {
	return p.turnChart(chart.Stacked, "Time", durationUnit(), func(t activity.Turn) int64 { return int64(t.Duration) })
}

func (p Conversation) contextChart() chart.Chart {
	return p.turnChart(chart.Line, "Tokens", countUnit(), func(t activity.Turn) int64 { return int64(t.Context) })
}

func failedNote(tool activity.Tool) string {
	if tool.Failed == 0 {
		return ""
	}
	return fmt.Sprintf("%s failed", number(tool.Failed))
}

// taskState gives a task's icon and its status in words.
func taskState(task activity.Task) (icon, words string) {
	switch task.Status {
	case "completed":
		return "passed", "Done"
	case "in_progress":
		return "running", "In progress"
	}
	return "interrupted", "Pending"
}

func clock(t time.Time) string { return t.Local().Format("2 Jan 15:04") }
