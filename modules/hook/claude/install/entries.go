package install

import (
	"errors"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
)

// ShowRule is the one permission rule that Install adds, so that the agent can read a build's log.
const ShowRule = "Bash(buildtrim show:*)"

// ErrOwnStatusLine is the error of SetStatusLine for a user who has a status line already.
var ErrOwnStatusLine = errors.New("settings.json has a status line of its own")

// buildtrim's entries are known by their exact commands, so a user's own hook that calls buildtrim is safe.
func companionCommand() string { return claude.HookCommand("companion") }
func statusCommand() string    { return claude.HookCommand("companion status") }

func isCore(command string) bool {
	return slices.ContainsFunc(claude.CoreHooks(), func(h claude.Hook) bool { return h.Command == command })
}

func isCompanion(command string) bool { return command == companionCommand() }

type hookGroup struct {
	Matcher string         `json:"matcher,omitempty"`
	Hooks   []commandEntry `json:"hooks"`
}

type commandEntry struct {
	Type            string `json:"type"`
	Command         string `json:"command"`
	RefreshInterval int    `json:"refreshInterval,omitempty"`
}

// hooks returns the hooks in the file whose command is ours.
func (d *document) hooks(ours func(command string) bool) []claude.Hook {
	var found []claude.Hook
	for _, event := range keys(d.get("hooks")) {
		for _, group := range elements(d.get("hooks", event)) {
			for _, entry := range elements(lookup(&group, "hooks")) {
				if command := text(lookup(&entry, "command")); ours(command) {
					on := claude.Subscription{Event: event, Matcher: text(lookup(&group, "matcher"))}
					found = append(found, claude.Hook{Subscription: on, Command: command})
				}
			}
		}
	}
	return found
}

// setHooks makes want the only hooks in the file whose command is ours. Those that are right stay where they
// are. It returns the events for which it added and removed any.
func (d *document) setHooks(ours func(command string) bool, want []claude.Hook) (added, removed []string, err error) {
	missing := slices.Clone(want)
	for _, event := range keys(d.get("hooks")) {
		groups := d.get("hooks", event)
		changed := false
		removeElements(groups, func(group *hujson.Value) bool {
			entries := lookup(group, "hooks")
			on := claude.Subscription{Event: event, Matcher: text(lookup(group, "matcher"))}
			shrunk := removeElements(entries, func(entry *hujson.Value) bool {
				command := text(lookup(entry, "command"))
				if i := slices.Index(missing, claude.Hook{Subscription: on, Command: command}); i >= 0 {
					missing = slices.Delete(missing, i, i+1)
					return false
				}
				return ours(command)
			})
			changed = changed || shrunk
			return shrunk && isEmpty(entries)
		})
		if changed {
			removed = append(removed, event)
			if isEmpty(groups) {
				d.remove("hooks", event)
			}
		}
	}
	for _, hook := range missing {
		group := hookGroup{hook.Matcher, []commandEntry{{Type: "command", Command: hook.Command}}}
		if err := d.push(group, "hooks", hook.Event); err != nil {
			return nil, nil, err
		}
		added = append(added, hook.Event)
	}
	return slices.Compact(added), removed, nil
}

func isShowRule(rule *hujson.Value) bool { return text(rule) == ShowRule }

func (d *document) allowsShow() bool {
	return slices.ContainsFunc(elements(d.get("permissions", "allow")), func(v hujson.Value) bool { return isShowRule(&v) })
}

func (d *document) removeShowRule() bool {
	rules := d.get("permissions", "allow")
	removed := removeElements(rules, isShowRule)
	if removed && isEmpty(rules) {
		d.remove("permissions", "allow")
	}
	return removed
}

func (d *document) addStatusLine() error {
	const seconds = 5 // keeps the time of a running build moving
	switch line := d.get("statusLine"); {
	case line == nil || isEmpty(line):
		return d.set(commandEntry{Type: "command", Command: statusCommand(), RefreshInterval: seconds}, "statusLine")
	case text(lookup(line, "command")) != statusCommand():
		return ErrOwnStatusLine
	}
	return nil
}

func (d *document) removeStatusLine() bool {
	ours := text(d.get("statusLine", "command")) == statusCommand()
	if ours {
		d.remove("statusLine")
	}
	return ours
}
