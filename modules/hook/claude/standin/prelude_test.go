package standin

import (
	"regexp"
	"testing"
)

func TestGlancePattern(t *testing.T) {
	pattern := regexp.MustCompilePOSIX(glancePattern([]string{"make", "c++", "test.sh", "python*", "a (b"}))
	for line, want := range map[string]bool{
		"make":                                true,
		"cd x&&/usr/bin/make all":             true,
		"X=$(c++ a.cc)":                       true,
		"bash ./test.sh":                      true,
		"python -m pytest":                    true,
		"python3.12 -m pytest":                true,
		`"$SWIFT" build`:                      true,
		"cat Makefile make.log":               false,
		"ls make/ remake cc testXsh pythonic": false,
		"git commit --make make=1":            false,
	} {
		if got := pattern.MatchString(" " + line + " "); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
