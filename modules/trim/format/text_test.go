package format

import (
	"testing"
	"time"
)

func TestCutPlace(t *testing.T) {
	for _, c := range []struct {
		text string
		want Place
		rest string
	}{
		{"a.c:3:5: error: no", Place{"a.c", 3, 5}, "error: no"},
		{"My App/a.swift:12 is slow", Place{"My App/a.swift", 12, 0}, "is slow"},
		{"node:fs:10:3)", Place{"node:fs", 10, 3}, ")"},
		{"error: at a.c:3", Place{}, "error: at a.c:3"},
		{"image:3rd", Place{}, "image:3rd"},
	} {
		if got, rest, ok := CutPlace(c.text); got != c.want || rest != c.rest || ok != (c.want.File != "") {
			t.Errorf("%q gave %v, %q, %t", c.text, got, rest, ok)
		}
	}
}

func TestNumbers(t *testing.T) {
	if got := NumberBefore("it failed: 3 passed, 12 failed", " failed"); got != 12 {
		t.Errorf("NumberBefore gave %d", got)
	}
	for text, want := range map[string]time.Duration{"0.25s": 250 * time.Millisecond, "1,5": 1500 * time.Millisecond, "3 s": 3 * time.Second, "soon": 0} {
		if got := Seconds(text); got != want {
			t.Errorf("Seconds(%q) gave %v", text, got)
		}
	}
}
