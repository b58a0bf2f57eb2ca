package companion

import (
	"slices"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// Builds returns a conversation's last n builds, newest first, without the cost of opening the index.
func (e Env) Builds(session string, n int) ([]*history.Build, error) {
	return history.Open(e.Root, e.Config).Recent(session, n)
}

// Cursor is a companion's place among a conversation's builds, to keep in its state.
type Cursor struct {
	// Ended is the end of the last build that Next returned.
	Ended time.Time `json:"ended,omitzero"`
	// Settled is a time such that Next has nothing more to return of the builds that started before it.
	Settled time.Time `json:"settled,omitzero"`
}

// Next returns the builds that have ended since the last call, in that order. One in the background has no
// event of its own, so it comes with a later one.
func (c *Cursor) Next(env Env, session string) ([]*history.Build, error) {
	const usual, most = 2, 16 // reading a record is the main cost of an event
	builds, err := env.Builds(session, usual)
	if len(builds) == usual && builds[usual-1].Started.After(c.Settled) {
		builds, err = env.Builds(session, most)
	}
	for i, b := range builds {
		if i == 0 || b.Running() {
			c.Settled = b.Started
		}
	}
	builds = slices.DeleteFunc(builds, func(b *history.Build) bool { return !b.Ended.After(c.Ended) })
	slices.SortFunc(builds, func(a, b *history.Build) int { return a.Ended.Compare(b.Ended) })
	if len(builds) > 0 {
		c.Ended = builds[len(builds)-1].Ended
	}
	return builds, err
}
