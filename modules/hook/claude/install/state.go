package install

import (
	"slices"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// State is what the settings files that apply in one directory say about buildtrim.
type State struct {
	// Files are those that hold any of buildtrim's hooks.
	Files []string
	// Missing names the events whose hook none of them holds.
	Missing []string
	// Plugin is the name under which buildtrim's plugin is enabled, or "".
	Plugin string
	// DisabledBy is the file whose disableAllHooks switches every hook off, or "".
	DisabledBy string
	// AllowsShow tells whether any file has ShowRule.
	AllowsShow bool
	// Unreadable holds an error for each file that cannot be read, or is malformed.
	Unreadable []error
}

// Inspect reads the settings of every scope for someone who works in dir.
func Inspect(root config.Root, dir string) State {
	var state State
	var hooks []claude.Hook
	var seen []string
	for _, scope := range Scopes() {
		path := scope.File(root, dir)
		if slices.Contains(seen, path) {
			continue
		}
		seen = append(seen, path)
		f, err := readSettings(path)
		if err != nil {
			state.Unreadable = append(state.Unreadable, err)
			continue
		}
		if own := f.hooks(isCore); len(own) > 0 {
			hooks, state.Files = append(hooks, own...), append(state.Files, path)
		}
		state.AllowsShow = state.AllowsShow || f.allowsShow()
		state.DisabledBy = override(state.DisabledBy, text(f.get("disableAllHooks")), path)
		for _, plugin := range keys(f.get("enabledPlugins")) {
			if strings.HasPrefix(plugin, "buildtrim@") && (state.Plugin == "" || state.Plugin == plugin) {
				state.Plugin = override(state.Plugin, text(f.get("enabledPlugins", plugin)), plugin)
			}
		}
	}
	for _, hook := range claude.CoreHooks() {
		if !slices.Contains(hooks, hook) {
			state.Missing = append(state.Missing, hook.Event)
		}
	}
	return state
}

// override applies a scope's switch, which may be unset, to what the scopes below it gave.
func override(below, setting, ifOn string) string {
	switch setting {
	case "true":
		return ifOn
	case "false":
		return ""
	}
	return below
}
