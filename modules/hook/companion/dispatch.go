package companion

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
)

// Handlers returns a handler for each companion that is on. Each sees only the events that it subscribes to.
func Handlers(env Env, all []Companion) []claude.Handler {
	if env.Config.Damaged && len(env.Config.Companions) == 0 {
		return []claude.Handler{warnOff}
	}
	var handlers []claude.Handler
	for _, c := range all {
		about := c.About()
		if !env.On(about.Name) {
			continue
		}
		handlers = append(handlers, func(event *claude.Event) (claude.Reply, error) {
			if !about.wants(event) {
				return claude.Reply{}, nil
			}
			reply, err := c.Handle(env, event)
			env.SentBack = env.SentBack || reply.Continue != ""
			if err != nil {
				err = fmt.Errorf("%s: %w", about.Name, err)
			}
			return reply, err
		})
	}
	return handlers
}

// warnOff keeps a slip in the settings from switching the guard off unnoticed. The hook runs only if a
// companion was enabled.
func warnOff(*claude.Event) (claude.Reply, error) {
	return claude.Reply{User: "buildtrim cannot read its settings, so its companions are off. Run `buildtrim doctor`."}, nil
}

// wants applies the subscriptions as the client does. One process serves every companion, so it also
// receives the events that only others asked for.
func (a About) wants(event *claude.Event) bool {
	subject := cmp.Or(event.ToolName, event.NotificationType, event.Trigger, event.Source)
	return slices.ContainsFunc(a.Events, func(s claude.Subscription) bool {
		return s.Event == event.Name && (s.Matcher == "" || slices.Contains(strings.Split(s.Matcher, "|"), subject))
	})
}
