package status

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	red, green, yellow, reset = "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[0m"

	barCells = 10
)

// painter makes the text of the line. Each part is "" where there is nothing to show.
type painter struct {
	config.StatusSettings
	now time.Time
}

func (p painter) line(in input, builds []*history.Build, t turn) string {
	var parts []string
	for _, b := range builds {
		parts = append(parts, p.build(b))
	}
	limits := in.RateLimits
	parts = append(parts, p.turn(t), p.context(in.ContextWindow),
		p.limit("5h", limits.FiveHour), p.limit("7d", limits.SevenDay), p.limit("spend", limits.SpendLimit))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func (p painter) build(b *history.Build) string {
	command := fmt.Sprintf("%.30s", companion.Brief(cmp.Or(b.Report.Command, b.Command)))
	colour, detail := yellow, span(b.Duration())
	switch counts := b.Report.Counts; b.Report.Verdict {
	case trim.Passed:
		colour = green
	case trim.Failed:
		colour = red
		if counts.TestsFailed > 0 {
			detail = fmt.Sprintf("%d/%d tests, %s", counts.TestsFailed, counts.Tests, detail)
		}
	case trim.Running:
		detail = span(p.now.Sub(b.Started))
	}
	return fmt.Sprintf("%s %s%s%s (%s)", command, colour, b.Report.Verdict, reset, detail)
}

func (p painter) turn(t turn) string {
	if t.Started.IsZero() {
		return ""
	}
	return fmt.Sprintf("turn %s, %s in, %s out", span(t.took(p.now)), tokens(t.In), tokens(t.Out))
}

func (p painter) context(u usage) string {
	percent := u.percent()
	filled := min(barCells, (percent*barCells+50)/100)
	bar := strings.Repeat("█", filled) + strings.Repeat("░", barCells-filled)
	return fmt.Sprintf("context %s%s %d%%%s", p.colour(percent), bar, percent, reset)
}

// limit says when the limit resets only once that matters.
func (p painter) limit(label string, u usage) string {
	if u.Percent == nil {
		return ""
	}
	percent := u.percent()
	text := fmt.Sprintf("%s %s%d%%%s", label, p.colour(percent), percent, reset)
	if left := time.Unix(int64(u.ResetsAt), 0).Sub(p.now); percent >= p.YellowPercent && left > 0 {
		text += " (resets in " + span(left) + ")"
	}
	return text
}

func (p painter) colour(percent int) string {
	switch {
	case percent >= p.RedPercent:
		return red
	case percent >= p.YellowPercent:
		return yellow
	}
	return green
}

// percent rounds down, so that a colour changes at its threshold and not before. A spend limit can pass 100.
func (u usage) percent() int {
	if u.Percent == nil {
		return 0
	}
	return int(math.Min(math.Max(*u.Percent, 0), 999))
}

// span gives a duration in at most two units.
func span(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = max(d, 0).Round(time.Second); {
	case d < time.Minute:
		return d.String()
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd%dh", d/day, d%day/time.Hour)
}

func tokens(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}
