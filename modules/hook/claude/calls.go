package claude

import (
	"context"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/internal/samefile"
	"github.com/buildtrim/buildtrim/modules/trim"
)

const (
	// hookDelay is the longest that the client is taken to need between a command's end and its hook.
	hookDelay = 5 * time.Second
	// echoLines is how many of the last lines shown are looked for in a log, and echoTime for how long.
	echoLines = 5
	echoTime  = 100 * time.Millisecond
)

// callOf picks the builds of the event's tool call. The client gives a command and its hook no id in common, and
// parallel subagents share a session, so calls are known by their line. Among several with the same line it takes
// the one that fits best: by directory, by being over, by having printed what was shown, and by starting time.
func (c Core) callOf(e *Event, line string, o outcome, untold []*history.Build) []*history.Build {
	took := time.Duration(e.DurationMS * float64(time.Millisecond))
	started := time.Now().Add(-took)
	builds := slices.DeleteFunc(slices.Clone(untold), func(b *history.Build) bool {
		fromEarlierCall := b.Running() && took > 0 && b.Call.Started.Before(started.Add(-hookDelay))
		return b.Call.Line != line || fromEarlierCall && !o.background
	})
	if !slices.ContainsFunc(builds, func(b *history.Build) bool { return b.Call.ID != builds[0].Call.ID }) {
		return builds
	}
	var best string
	var bestMisfit []int64
	for _, b := range builds {
		misfit := []int64{
			oneIf(!samefile.Is(b.Call.Dir, e.Cwd)), oneIf(b.Running() != o.background),
			-c.echoes(b, o.shown), int64(b.Call.Started.Sub(started).Abs()),
		}
		if best == "" || slices.Compare(misfit, bestMisfit) < 0 {
			best, bestMisfit = b.Call.ID, misfit
		}
	}
	return slices.DeleteFunc(builds, func(b *history.Build) bool { return b.Call.ID != best })
}

func oneIf(is bool) int64 {
	if is {
		return 1
	}
	return 0
}

// echoes counts how many of the last lines that were shown are from this build.
func (c Core) echoes(b *history.Build, shown string) (n int64) {
	log, err := c.Store.OpenLog(b.ID)
	if err != nil {
		return 0
	}
	defer log.Close()
	ctx, cancel := context.WithTimeout(context.Background(), echoTime)
	defer cancel()
	lines := strings.FieldsFunc(trim.Mask(shown), func(r rune) bool { return r == '\n' })
	for _, line := range lines[max(0, len(lines)-echoLines):] {
		found := strings.Contains(b.Shown, line)
		for range log.Search(ctx, history.Text(trim.Plain([]byte(line))), 1) {
			found = true
			break
		}
		n += oneIf(found)
	}
	return n
}

func (c Core) ownerFile(session, line string) string {
	return c.Root.SessionFile(session, "."+line+".owner")
}

// ranInBackgroundFor reports whether a build is from a background command of the event's own agent.
func (c Core) ranInBackgroundFor(e *Event, b *history.Build) bool {
	owner, err := os.ReadFile(c.ownerFile(e.SessionID, url.PathEscape(b.Call.Line)))
	return err == nil && string(owner) == e.AgentID
}
