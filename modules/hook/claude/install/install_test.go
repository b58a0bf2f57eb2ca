package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o700))
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// newUser returns a folder that holds a small stand-in for the program, and the path of the user's settings.
func newUser(t testing.TB) (config.Root, string) {
	root := config.Root(filepath.Join(resolve(t.TempDir()), ".claude", "build-trimmer"))
	write(t, root.Binary(), "#!/bin/sh\n")
	return root, User.File(root, "")
}

func mustEdit(t testing.TB, root config.Root, path string, change func(*settingsFile) error) Edit {
	t.Helper()
	done, err := edit(root, path, change)
	must(t, err)
	return done
}

func addEverything(t testing.TB, root config.Root, path string) {
	t.Helper()
	mustEdit(t, root, path, addCore)
	must(t, SetCompanionHooks(root, []claude.Subscription{{Event: claude.Stop}, {Event: claude.SessionStart, Matcher: "compact"}}))
	if err := SetStatusLine(root, true); !errors.Is(err, ErrOwnStatusLine) {
		must(t, err)
	}
}

const busy = `{
  "model": "opus",
  "hooks": {
    "SessionStart": [
      {"hooks": [{"type": "command", "command": "~/.claude/build-trimmer/bin/buildtrim prune"}]}
    ],
    "Stop": [],
    "PostToolUse": [{"matcher": "Edit", "hooks": []}]
  },
  "permissions": {"allow": ["Bash(ls:*)", "Read(<a> & \u00e9)"], "deny": []},
  "statusLine": {"type": "command", "command": "mine"},
  "big": 1.00000000000000000001e+3
}
`

var savedFiles = map[string]string{
	"busy":         busy,
	"crlf":         strings.ReplaceAll(busy, "\n", "\r\n"),
	"mark":         byteOrderMark + busy,
	"tabs":         strings.ReplaceAll(busy, "  ", "\t"),
	"one line":     `{"a":1,"permissions":{"allow":["x"]}}`,
	"empty":        "",
	"blank":        byteOrderMark + " \r\n",
	"braces":       "{}",
	"open braces":  "\n{\n\n}\n",
	"empty parts":  `{"hooks": { }, "permissions": {"allow": [ ]}, "statusLine": {}}`,
	"nulls":        `{"hooks": null, "permissions": {"allow": null}, "statusLine": null}`,
	"own rule":     `{"permissions": {"allow": ["` + ShowRule + `", "x"]}}`,
	"repeated key": `{"hooks": {"Stop": []}, "hooks": {}}`,
	"comma first":  "{ \"a\": 1\n, \"permissions\": {\"allow\": [ \"x\"\n, \"y\"\n]}\n}",
}

func TestUninstallGivesBackTheSameBytes(t *testing.T) {
	for name, original := range savedFiles {
		t.Run(name, func(t *testing.T) { roundTrip(t, original) })
	}
}

func FuzzRoundTrip(f *testing.F) {
	for _, original := range savedFiles {
		f.Add(original)
	}
	f.Fuzz(func(t *testing.T, original string) {
		d, err := parseDocument([]byte(original))
		if err == nil && addCore(&settingsFile{document: d}) == nil && d.push(1, "hooks", claude.Stop) == nil {
			roundTrip(t, original)
		}
	})
}

func roundTrip(t *testing.T, original string) {
	root, path := newUser(t)
	write(t, path, original)
	addEverything(t, root, path)
	installed := read(t, path)
	if state := Inspect(root, t.TempDir()); len(state.Missing)+len(state.Unreadable) > 0 || !state.AllowsShow {
		t.Fatalf("after installing: %+v\n%s", state, installed)
	}
	if strings.Count(original, "\n") == strings.Count(original, "\r\n") && strings.Contains(original, "\n") &&
		strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
		t.Errorf("mixed line endings: %q", installed)
	}
	if addEverything(t, root, path); read(t, path) != installed {
		t.Errorf("installing again changed the file:\n%s", read(t, path))
	}
	mustEdit(t, root, path, removeAll)
	if got := read(t, path); got != original {
		t.Errorf("got %q\nwant %q", got, original)
	}
}

func TestEntriesFollowTheFilesIndentation(t *testing.T) {
	for _, indent := range []string{"  ", "    ", "\t"} {
		root, path := newUser(t)
		original, _ := json.MarshalIndent(map[string]any{"permissions": map[string]any{"allow": []string{"x"}}}, "", indent)
		write(t, path, string(original))
		addEverything(t, root, path)
		var want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", indent)
		must(t, encoder.Encode(json.RawMessage(read(t, path))))
		if got := read(t, path) + "\n"; got != want.String() {
			t.Errorf("got\n%s\nwant\n%s", got, want.String())
		}
	}
}

func TestMalformedFileIsRefused(t *testing.T) {
	for original, cause := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":                "line 3",
		"{\r\n\"a\": 1":                         "line 2",
		"{\n// why\n}":                          "line 2: a comment or trailing comma",
		`{"a": 1,}`:                             "trailing comma",
		"\xff\xfe{\x00}\x00":                    "UTF-16",
		`[]`:                                    "JSON object",
		`{"hooks": []}`:                         `"hooks" must be an object`,
		`{"hooks": {"PostToolUseFailure": {}}}`: `"hooks.PostToolUseFailure" must be a list`,
		`{"permissions": {"allow": "Bash"}}`:    `"permissions.allow" must be a list`,
	} {
		root := config.Root(filepath.Join(t.TempDir(), "build-trimmer"))
		path := User.File(root, "")
		write(t, path, original)
		if _, err := Install(root, config.Default(), path); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: error is %v, want one with the file and %q", original, err, cause)
		}
		if read(t, path) != original || exists(string(root)) {
			t.Errorf("%q: something was written", original)
		}
	}
}

func TestLinksAndModeAreKept(t *testing.T) {
	for _, dangling := range []bool{false, true} {
		root, path := newUser(t)
		home := filepath.Dir(root.ClaudeDir())
		target := filepath.Join(home, "dotfiles", "claude.json")
		must(t, os.Symlink("../middle", path))
		must(t, os.Symlink(target, filepath.Join(home, "middle")))
		wantMode := os.FileMode(0o600)
		if !dangling {
			wantMode = 0o664
			write(t, target, busy)
			must(t, os.Chmod(target, wantMode))
		}
		mustEdit(t, root, path, addCore)
		info, err := os.Stat(target)
		must(t, err)
		if !isLink(path) || info.Mode() != wantMode || !strings.Contains(read(t, target), ShowRule) {
			t.Errorf("dangling %v: link %v, mode %v", dangling, isLink(path), info.Mode())
		}
		mustEdit(t, root, path, removeAll)
		if !isLink(path) || exists(target) == dangling {
			t.Errorf("dangling %v: after uninstalling, link %v, target %v", dangling, isLink(path), exists(target))
		}
	}
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	for _, receiptLost := range []bool{false, true} {
		root, path := newUser(t)
		write(t, path, `{"a":1}`)
		mustEdit(t, root, path, addCore)
		write(t, path, strings.NewReplacer(
			`"SessionStart":[{"hooks":[`, `"SessionStart":[{"hooks":[{"command":"other"},`,
			ShowRule+`"`, ShowRule+`","x"`,
		).Replace(strings.ReplaceAll(read(t, path), `": `, `":`)))
		if receiptLost {
			write(t, receiptsFile(root), "damaged")
		}
		mustEdit(t, root, path, removeAll)
		want := `{"a":1,"permissions":{"allow":["x"]},"hooks":{"SessionStart":[{"hooks":[{"command":"other"}]}]}}`
		if got := read(t, path); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestUninstallLeavesARuleThatItNeverAdded(t *testing.T) {
	root, path := newUser(t)
	write(t, path, savedFiles["own rule"])
	if done := mustEdit(t, root, path, removeAll); len(done.Changes) > 0 || read(t, path) != savedFiles["own rule"] {
		t.Errorf("changed %v", done.Changes)
	}
}

func TestInstallRepairsItsHooks(t *testing.T) {
	root, path := newUser(t)
	mustEdit(t, root, path, addCore)
	write(t, path, strings.Replace(read(t, path), `"matcher": "Bash"`, `"matcher": "Edit"`, 1))
	done := mustEdit(t, root, path, addCore)
	if want := []string{"removed stray hooks for PostToolUse", "added hooks for PostToolUse"}; !slices.Equal(done.Changes, want) {
		t.Errorf("changes are %q, want %q", done.Changes, want)
	}
}

func TestBackupsAreOwnerOnlyAndFew(t *testing.T) {
	root, path := newUser(t)
	write(t, path, busy)
	backup := mustEdit(t, root, path, addCore).Backup
	if info, err := os.Stat(backup); err != nil || info.Mode() != 0o600 || read(t, backup) != busy {
		t.Errorf("backup %q: %v", backup, err)
	}
	for range keptBackups {
		mustEdit(t, root, path, removeAll)
		mustEdit(t, root, path, addCore)
	}
	if all, _ := os.ReadDir(filepath.Dir(backup)); len(all) != keptBackups {
		t.Errorf("%d backups, want %d", len(all), keptBackups)
	}
}

func TestCompanionHooksReplaceEarlierOnes(t *testing.T) {
	root, path := newUser(t)
	mustEdit(t, root, path, addCore)
	core := read(t, path)
	guard := claude.Subscription{Event: claude.PreToolUse, Matcher: "Bash|Edit"}
	must(t, SetCompanionHooks(root, []claude.Subscription{{Event: claude.Stop}, {Event: claude.PostToolUse}}))
	must(t, SetCompanionHooks(root, []claude.Subscription{guard, guard}))
	f, err := readSettings(path)
	must(t, err)
	if got := f.hooks(isCompanion); len(got) != 1 || got[0].Subscription != guard {
		t.Errorf("hooks are %v", got)
	}
	if must(t, SetCompanionHooks(root, nil)); read(t, path) != core {
		t.Errorf("left behind:\n%s", read(t, path))
	}
}

func TestUsersStatusLineStays(t *testing.T) {
	root, path := newUser(t)
	write(t, path, busy)
	if err := SetStatusLine(root, true); !errors.Is(err, ErrOwnStatusLine) {
		t.Errorf("error is %v", err)
	}
	if must(t, SetStatusLine(root, false)); read(t, path) != busy {
		t.Error("the file changed")
	}
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	root, path := newUser(t)
	const edits = 10
	var group sync.WaitGroup
	for i := range edits {
		group.Go(func() {
			if _, err := edit(root, path, func(f *settingsFile) error { return f.set(i, fmt.Sprint(i)) }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	f, err := readSettings(path)
	must(t, err)
	if got := keys(&f.top); len(got) != edits {
		t.Errorf("keys are %v", got)
	}
}

func TestEntriesDoNothingWithoutBuildtrim(t *testing.T) {
	root, path := newUser(t)
	addEverything(t, root, path)
	if strings.Contains(read(t, path), root.ClaudeDir()) {
		t.Error("the entries name a path of this machine")
	}
	for _, command := range []string{claude.CoreHooks()[0].Command, companionCommand(), statusCommand()} {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Env = []string{"HOME=" + t.TempDir()}
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			t.Errorf("%s: %q, %v", command, out, err)
		}
	}
}
