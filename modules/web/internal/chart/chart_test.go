package chart

import (
	"slices"
	"testing"
	"time"
)

func TestAxisHasRoundSteps(t *testing.T) {
	const s, m = int64(time.Second), int64(time.Minute)
	times := Unit{Sizes: []int64{int64(time.Millisecond), s, m}}
	for _, c := range []struct {
		unit Unit
		peak int64
		want []int64
	}{
		{Unit{}, 0, []int64{0, 1}},
		{Unit{}, 3, []int64{0, 1, 2, 3}},
		{Unit{}, 5, []int64{0, 2, 4, 6}},
		{Unit{}, 17_000, []int64{0, 5000, 10_000, 15_000, 20_000}},
		{times, 70 * s, []int64{0, 20 * s, 40 * s, 60 * s, 80 * s}},
		{times, 95 * s, []int64{0, m, 2 * m}},
		{times, 150 * s, []int64{0, m, 2 * m, 3 * m}},
	} {
		if got := c.unit.axis(c.peak); !slices.Equal(got, c.want) {
			t.Errorf("axis(%d) = %v, want %v", c.peak, got, c.want)
		}
	}
}

func TestBars(t *testing.T) {
	c := Chart{Series: []Series{{Tone: "a"}, {Tone: "none"}, {Tone: "b"}}, Columns: []Column{{Values: []int64{1, 0, 3}}}}
	if got, want := c.plot().bars(), []bar{{19, 75, 62, 25, "a"}, {19, 0, 62, 75, "b"}}; !slices.Equal(got, want) {
		t.Errorf("stacked bars %v, want %v", got, want)
	}
	c.Kind, c.Columns[0].Values = Grouped, []int64{1, 0, 1000}
	small, large := c.plot().bars()[0], c.plot().bars()[1]
	if small.height != minHeight || large.height != 100 || small.x+small.width >= large.x {
		t.Errorf("grouped bars %v and %v, want a sliver apart from a full one", small, large)
	}
}

func TestLabelsFitAPhone(t *testing.T) {
	for n := 1; n <= 366; n++ {
		p, labels := Chart{Columns: make([]Column, n)}.plot(), 0
		for i := range n {
			if p.labelled(i) && !p.minor(i) {
				labels++
			}
		}
		if labels > phoneLabels || !p.labelled(n-1) || p.minor(n-1) {
			t.Fatalf("%d columns have %d labels; the last has one: %v", n, labels, p.labelled(n-1))
		}
	}
}
