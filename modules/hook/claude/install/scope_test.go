package install

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestProjectOf(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, marker := range []string{".git", ".claude/x", "repo/.git", "repo/app/.claude/x", "plain/.claude/x"} {
		write(t, filepath.Join(home, marker), "")
	}
	for dir, want := range map[string]string{
		"repo": "repo", "repo/src/deep": "repo", "repo/app/src": "repo/app", "plain/src": "plain/src", "elsewhere": "elsewhere",
	} {
		if got := projectOf(filepath.Join(home, dir)); got != filepath.Join(home, want) {
			t.Errorf("projectOf(%s) = %s, want %s", dir, got, want)
		}
	}
}

func TestInspectLetsTheHigherScopeWin(t *testing.T) {
	root, user := newUser(t)
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".git"), "")
	write(t, user, `{"disableAllHooks": true, "enabledPlugins": {"buildtrim@old": false, "buildtrim@team": true}}`)
	if state := Inspect(root, dir); state.DisabledBy != user || state.Plugin != "buildtrim@team" || len(state.Missing) != 3 {
		t.Errorf("user settings alone: %+v", state)
	}
	local := Local.File(root, dir)
	write(t, local, `{"disableAllHooks": false, "enabledPlugins": {"buildtrim@team": false}}`)
	mustEdit(t, root, local, addCore)
	if state := Inspect(root, dir); state.DisabledBy+state.Plugin != "" || len(state.Missing) > 0 || !slices.Equal(state.Files, []string{local}) {
		t.Errorf("with local settings: %+v", state)
	}
}
