package history

import (
	"unicode/utf8"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// What Claude Code shows of a command's output by itself, in characters.
const (
	clientFailureLimit = 10_000
	clientSuccessLimit = 30_000
	// clientPreview is what it shows of a successful command's output that is over the limit.
	clientPreview = 2_000
)

// Savings compares what agents read with what they would have read without buildtrim, in characters.
type Savings struct {
	// Digests counts the builds whose output was replaced.
	Digests int `json:"digests"`
	// Baseline is what Claude Code would have shown of those builds, after its own cuts.
	Baseline int64 `json:"baseline"`
	// Shown is the digests, and all that the hook added.
	Shown int64 `json:"shown"`
	// ReadBack is what was read with show.
	ReadBack int64 `json:"read_back"`
	// Saved is Baseline less Shown and ReadBack. It can be negative.
	Saved int64 `json:"saved"`
	// FollowedByShow and FollowedByRerun count the digests that were not enough.
	FollowedByShow  int `json:"followed_by_show"`
	FollowedByRerun int `json:"followed_by_rerun"`
}

func (s *Savings) add(o Savings) {
	s.Digests += o.Digests
	s.Baseline += o.Baseline
	s.Shown += o.Shown
	s.ReadBack += o.ReadBack
	s.Saved = s.Baseline - s.Shown - s.ReadBack
	s.FollowedByShow += o.FollowedByShow
	s.FollowedByRerun += o.FollowedByRerun
}

// savings returns one build's part in the Savings.
func savings(b *Build) (digest bool, baseline, shown int64) {
	output := b.Report.Counts.Bytes
	shown = int64(utf8.RuneCountInString(b.Shown))
	switch {
	case b.Passthrough:
		return false, 0, shown // whatever the hook added is a pure cost
	case output < trim.SmallOutput || shown == 0:
		return false, 0, 0
	case b.Report.Exit.Code != 0:
		return true, min(output, clientFailureLimit), shown
	case output > clientSuccessLimit:
		return true, clientPreview, shown
	default:
		return true, output, shown
	}
}
