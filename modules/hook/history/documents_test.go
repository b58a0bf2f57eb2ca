package history

import (
	"strings"
	"testing"
)

func TestSnippet(t *testing.T) {
	for marked, want := range map[string]string{
		"only the title\nmatched":                   "only the title matched",
		"a ^red ^red ^red\nthe ^red  ^fox\nran\n":   "the red fox ran",
		strings.Repeat("far away ", 20) + "^fox":    "…away" + strings.Repeat(" far away", 6) + " fox",
		"^fox" + strings.Repeat("é", 200) + "^fox!": "fox" + strings.Repeat("é", 98) + "…",
	} {
		if got := snippet(strings.ReplaceAll(marked, "^", hitMark)); got != want {
			t.Errorf("%q gives %q, want %q", marked, got, want)
		}
	}
}
