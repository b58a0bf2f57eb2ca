package view

import (
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/buildtrim/buildtrim/modules/hook/history/present"
	"github.com/buildtrim/buildtrim/modules/web/internal/chart"
)

const day = 24 * time.Hour

func number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// count writes a number with its noun: "1 build", "2,400 builds".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// compact writes a number in few characters: "950", "12.4k", "3M".
func compact(n int64) string {
	if -1000 < n && n < 1000 {
		return number(n)
	}
	value, prefix := humanize.ComputeSI(float64(n))
	return humanize.Ftoa(math.Round(value*10)/10) + prefix
}

func size(bytes int64) string { return present.Size(bytes) }

// percent never rounds to none or all unless that is so.
func percent[N int | int64](part, whole N) string {
	if whole == 0 {
		return "–"
	}
	share := math.Round(100 * float64(part) / float64(whole))
	if 0 < part && part < whole {
		share = min(max(share, 1), 99)
	}
	return fmt.Sprintf("%.0f%%", share)
}

func duration(d time.Duration) string { return present.Duration(d) }

// relative says how far t is from now: "just now", "5 min ago", "in 6 days".
func relative(t, now time.Time) string {
	var distance string
	switch d := now.Sub(t).Abs(); {
	case d < time.Minute && t.After(now):
		distance = "a moment"
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		distance = fmt.Sprintf("%d min", d/time.Minute)
	case d < day:
		distance = count(int(d.Round(time.Hour)/time.Hour), "hour")
	default:
		distance = count(int(d.Round(day)/day), "day")
	}
	if t.After(now) {
		return "in " + distance
	}
	return distance + " ago"
}

// dayName names a local date, given as 2006-01-02: "Today", "Yesterday", "Monday 4 January".
func dayName(date string) string {
	for i, name := range []string{"Yesterday", "Today", "Tomorrow"} {
		if date == time.Now().AddDate(0, 0, i-1).Format(time.DateOnly) {
			return name
		}
	}
	return formatDate(date, "Monday 2 January")
}

func formatDate(date, layout string) string {
	t, _ := time.Parse(time.DateOnly, date)
	return t.Format(layout)
}

// dayColumn is a chart's column for one date.
func dayColumn(date string, values ...int64) chart.Column {
	return chart.Column{Tick: formatDate(date, "2 Jan"), Title: dayName(date), Values: values}
}

func projectName(path string) string {
	if path == "" {
		return ""
	}
	return filepath.Base(path)
}

// link builds an address from a path and pairs of name and value. It leaves empty values out.
func link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func buildPath(id string) string { return "/builds/" + id }

func countUnit() chart.Unit { return chart.Unit{Format: compact} }

func sizeUnit() chart.Unit {
	return chart.Unit{Sizes: []int64{1, 1 << 10, 1 << 20, 1 << 30}, Format: size}
}

func durationUnit() chart.Unit {
	return chart.Unit{
		Sizes:  []int64{int64(time.Millisecond), int64(time.Second), int64(time.Minute), int64(time.Hour)},
		Format: func(ns int64) string { return duration(time.Duration(ns)) },
	}
}

// peak returns the largest measure among the items.
func peak[T any](items []T, measure func(T) int64) int64 {
	var most int64
	for _, item := range items {
		most = max(most, measure(item))
	}
	return most
}
