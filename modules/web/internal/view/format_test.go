package view

import (
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	now := time.Now()
	for _, c := range [][2]string{
		{duration(340 * time.Millisecond), "340ms"},
		{duration(4240 * time.Millisecond), "4.2s"},
		{duration(59900 * time.Millisecond), "59s"},
		{duration(185 * time.Second), "3m 5s"},
		{duration(10 * time.Minute), "10m"},
		{duration(1500*time.Hour + 10*time.Minute), "1,500h 10m"},
		{relative(now.Add(-5*time.Second), now), "just now"},
		{relative(now.Add(-5*time.Minute), now), "5 min ago"},
		{relative(now.Add(-time.Hour), now), "1 hour ago"},
		{relative(now.Add(7*day-time.Minute), now), "in 7 days"},
		{compact(950), "950"},
		{compact(12_449), "12.4k"},
		{compact(-3_000_000), "-3M"},
		{size(2 << 30), "2 GiB"},
		{count(1, "build"), "1 build"},
		{count(2400, "build"), "2,400 builds"},
		{percent(0, 0), "–"},
		{percent(1, 1000), "1%"},
		{percent(999, 1000), "99%"},
		{percent(7, 7), "100%"},
		{dayName(now.AddDate(0, 0, -1).Format(time.DateOnly)), "Yesterday"},
		{dayName("2020-01-06"), "Monday 6 January"},
		{link("/", "q", "a&b", "tool", ""), "/?q=a%26b"},
		{projectLabel([]string{"/a/shop", "/b/shop"})("/a/shop"), "/a/shop"},
		{projectLabel([]string{"/a/shop", "/a/site"})("/a/shop"), "shop"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
