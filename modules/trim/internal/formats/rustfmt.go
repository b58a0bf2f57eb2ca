package formats

import (
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// rustfmt reads the diffs of cargo fmt --check.
type rustfmt struct{}

func (rustfmt) Spec() format.Spec {
	return format.Spec{Name: "rustfmt", Prefixes: []string{"Diff in "}}
}

func (rustfmt) Read(log format.Log, line format.Line) bool {
	location := strings.Replace(strings.TrimPrefix(line.Text, "Diff in "), " at line ", ":", 1)
	place, ok := wholePlace(location)
	if !ok || !strings.HasSuffix(place.File, ".rs") {
		return false
	}
	p := addAt(log, format.Error, place, "Diff in formatting, which rustfmt would change:")
	hold(log, longestBlock, func(line format.Line) bool {
		changed := format.HasPrefix(line.Raw, "-", "+")
		if changed && len(p.Context) < mostCauseLines {
			log.Context(p, line.Raw)
		}
		return changed || line.Text == "" || line.Indent() > 0 && !isCargoStatus(line.Text)
	})
	return true
}
