package companion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/claude/install"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// Sorted returns the companions in alphabetical order.
func Sorted(all []Companion) []Companion {
	return slices.SortedFunc(slices.Values(all), func(a, b Companion) int { return strings.Compare(a.About().Name, b.About().Name) })
}

// Names returns their names in that order.
func Names(all []Companion) []string {
	var names []string
	for _, c := range Sorted(all) {
		names = append(names, c.About().Name)
	}
	return names
}

// Find returns the companion with this name, however its letter case and dash are typed.
func Find(all []Companion, name string) (Companion, error) {
	for _, c := range all {
		if sameName(c.About().Name, name) {
			return c, nil
		}
	}
	return nil, fmt.Errorf("no companion is called %q; there are %s", name, strings.Join(Names(all), ", "))
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", "-"), strings.ReplaceAll(b, "_", "-"))
}

// Switch turns one of the companions on or off, and returns its note for the user. The client's hooks become
// just those that the enabled companions need. After an error, things are as they were.
func Switch(env *Env, all []Companion, c Companion, on bool) (note string, err error) {
	name := c.About().Name
	next := *env
	next.Config.Companions = slices.DeleteFunc(slices.Clone(env.Config.Companions), func(n string) bool { return sameName(n, name) })
	if on {
		next.Config.Companions = append(next.Config.Companions, name)
	}
	if err := config.Set(env.Root, "companions", next.Config.Companions...); err != nil {
		return "", err
	}
	if note, err = apply(next, all, c); err != nil {
		// What made the change fail may stop its undoing too. The first error is the one to tell.
		_ = config.Set(env.Root, "companions", env.Config.Companions...)
		_, _ = apply(*env, all, c)
		return "", err
	}
	*env = next
	return note, nil
}

// apply makes the client's settings, and whatever else c sets up, agree with env.
func apply(env Env, all []Companion, c Companion) (note string, err error) {
	if s, ok := c.(Switcher); ok {
		if note, err = s.Switch(env, env.On(c.About().Name)); err != nil {
			return "", err
		}
	}
	return note, install.SetCompanionHooks(env.Root, subscriptions(env, all))
}

// subscriptions returns one subscription for each event that an enabled companion wants, so that an event
// starts one process however many are on.
func subscriptions(env Env, all []Companion) []claude.Subscription {
	var merged []claude.Subscription
	for _, c := range all {
		about := c.About()
		if !env.On(about.Name) {
			continue
		}
		for _, s := range about.Events {
			if i := slices.IndexFunc(merged, func(m claude.Subscription) bool { return m.Event == s.Event }); i >= 0 {
				merged[i].Matcher = either(merged[i].Matcher, s.Matcher)
			} else {
				merged = append(merged, s)
			}
		}
	}
	return merged
}

func either(a, b string) string {
	if a == "" || b == "" {
		return ""
	}
	names := strings.Split(a+"|"+b, "|")
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "|")
}
