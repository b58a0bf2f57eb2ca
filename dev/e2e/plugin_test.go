package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

// pluginCommand runs claude plugin, which needs no model.
func pluginCommand(t *testing.T, home *harness.Home, args ...string) string {
	t.Helper()
	return home.Must("env", append([]string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", harness.Client(t), "plugin"}, args...)...)
}

// addPlugin installs the plugin with this checkout as the marketplace. Each option is key=value.
func addPlugin(t *testing.T, home *harness.Home, options ...string) {
	t.Helper()
	pluginCommand(t, home, "marketplace", "add", harness.Repo())
	args := []string{"install", "buildtrim@buildtrim"}
	for _, option := range options {
		args = append(args, "--config", option)
	}
	pluginCommand(t, home, args...)
}

// newPluginUser has the stand-in xcodebuild and the plugin, and nothing else of buildtrim's.
func newPluginUser(t *testing.T, opts ...harness.Option) *harness.Home {
	t.Helper()
	home := newXcodeUser(t, opts...)
	home.Must("buildtrim", "uninstall", "--purge")
	addPlugin(t, home)
	return home
}

func putOnPath(t *testing.T, home *harness.Home) {
	t.Helper()
	harness.Check(t, os.Symlink(harness.Binary(t), filepath.Join(home.Bin, "buildtrim")))
}

func TestPluginValidates(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	for _, dir := range []string{harness.Repo(), harness.Repo("plugin")} {
		harness.Contains(t, pluginCommand(t, home, "validate", "--strict", dir), "Validation passed")
	}
}

func TestPluginTrimsWithTheProgramOnPath(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newPluginUser(t, shell)
		putOnPath(t, home)
		chat := home.Chat()
		wantDigest(t, chat.Bash("xcodebuild build"), "Shop")
		harness.Contains(t, chat.Bash("xcodebuild -scheme Piped build | tail -1").Context, causeIn("Piped"))
		wantVerdicts(t, home, "failed", "failed")
		harness.Contains(t, home.Must("buildtrim", "doctor"), "from the plugin")
	})
}

func TestPluginWithoutTheProgramTellsTheUserOnce(t *testing.T) {
	t.Parallel()
	home := newPluginUser(t)
	for range 2 {
		chat := home.Chat()
		call := chat.Bash("xcodebuild build")
		if call.Exit() != 65 || !strings.Contains(call.Text, "SwiftCompile") {
			t.Errorf("want the build as it is, got exit %d:\n%s", call.Exit(), harness.Excerpt(call.Text))
		}
		harness.Lacks(t, chat.Conversation(), "buildtrim show", "needs the buildtrim program")
		chat.Close()
	}
	told := home.Must("grep", "-rl", "--include=*.jsonl", "needs the buildtrim program", filepath.Join(home.Config, "projects"))
	if n := strings.Count(told, "\n"); n != 1 {
		t.Errorf("the user was told in %d conversations", n)
	}

	putOnPath(t, home)
	wantDigest(t, home.Chat().Bash("xcodebuild build"), "Shop")
}

func TestPluginBesideInstallTrimsOnce(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		addPlugin(t, home, "extraBuildScripts=ci.sh")
		home.Write("ci.sh", "#!/bin/sh\nexec xcodebuild -scheme Script build\n")
		chat := home.Chat()
		wantDigest(t, chat.Bash("xcodebuild build"), "Shop")
		if n := strings.Count(chat.Conversation(), "# no-trim"); n != 1 {
			t.Errorf("the agent was told about buildtrim %d times", n)
		}
		if added := chat.Bash("xcodebuild -scheme Piped build | tail -1").Context; strings.Count(added, causeIn("Piped")) != 1 {
			t.Errorf("want the hidden failure once:\n%s", added)
		}
		wantDigest(t, chat.Bash("./ci.sh"), "Script")
		wantVerdicts(t, home, "failed", "failed", "failed")
	})
}

func TestPluginOptions(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	home.Must("buildtrim", "uninstall", "--purge")
	putOnPath(t, home)
	xcode := filepath.Join(home.Dir, "Xcode beta.app")
	harness.Check(t, os.Mkdir(xcode, 0o700))
	addPlugin(t, home, "developerDir="+xcode, "developerDirPathMatch=Beta", "extraBuildScripts=one.sh, two.sh")
	home.Tool("swift", `echo "using [$DEVELOPER_DIR]"`)
	home.Write("scripts/two.sh", "#!/bin/sh\nexec xcodebuild -scheme Script build\n")

	chat := home.Chat()
	harness.Contains(t, chat.Bash("swift build --product Beta").Text, "using ["+xcode+"]")
	harness.Contains(t, chat.Bash("swift build").Text, "using []")
	harness.Contains(t, chat.Bash("DEVELOPER_DIR=/own swift build --product Beta").Text, "using [/own]")
	wantDigest(t, chat.Bash("./scripts/two.sh"), "Script")
}
