// Package companion is the frame for buildtrim's opt-in extras. Each one is a package below this one.
package companion

import (
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// Companion is one extra.
type Companion interface {
	// About describes it. It is called for every event, so it does no work.
	About() About
	// Handle answers an event that it subscribes to. An error or a panic never blocks the agent.
	Handle(Env, *claude.Event) (claude.Reply, error)
}

// Switcher is a Companion with more to set up than hooks.
type Switcher interface {
	// Switch runs on every enable and disable, so it must be safe to repeat. An error stops the change.
	// The note, if any, is shown to the user.
	Switch(env Env, on bool) (note string, err error)
}

// About describes a Companion.
type About struct {
	// Name is what users enable it by.
	Name string
	// Summary says in one short line what it does.
	Summary string
	// Events are those it is given. A Matcher is empty, or exact names joined by "|".
	Events []claude.Subscription
}

// Env is what a Companion works in.
type Env struct {
	Root   config.Root
	Config config.Config
	// SentBack says that an earlier companion has refused this Stop event, so the turn goes on.
	SentBack bool
}

// On reports whether the named companion is enabled.
func (e Env) On(name string) bool {
	return slices.ContainsFunc(e.Config.Companions, func(on string) bool { return sameName(on, name) })
}
