package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestManyBuildsAtOnce(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	home.Must("bash", "-c", `for i in $(seq 64); do ("$0" run -- xcodebuild build -scheme S$i > out$i; echo $? >> out$i; "$0" list) & done; wait`,
		harness.Binary(t))

	wantVerdicts(t, home, slices.Repeat([]string{"failed"}, 64)...)
	for i := 1; i <= 64; i++ {
		digest, cause := home.Read(fmt.Sprint("out", i)), causeIn(fmt.Sprint("S", i))
		harness.Contains(t, digest, cause, "\n65\n")
		log := home.Read(submatch(t, logPath, digest))
		harness.Contains(t, log, cause)
		wantWholeLog(t, log)
	}
}

func TestDiskThatTakesNothing(t *testing.T) {
	needBubblewrap(t)
	t.Parallel()
	for name, mount := range map[string]func(dir string) []string{
		"read-only":    func(dir string) []string { return []string{"--ro-bind", dir, dir} },
		"full at once": func(dir string) []string { return []string{"--size", "4096", "--tmpfs", dir} },
		"filling up":   func(dir string) []string { return []string{"--size", "65536", "--tmpfs", dir} },
	} {
		t.Run(name, func(t *testing.T) {
			home := newXcodeUser(t)
			args := slices.Concat([]string{"--dev-bind", "/", "/"}, mount(home.Root()), mount(home.Tmp), []string{
				"--ro-bind", harness.Binary(t), harness.Binary(t), harness.Binary(t), "run", "--", "xcodebuild", "build",
			})
			out := home.Run("", "bwrap", args...)
			harness.Contains(t, out.Stdout, "FAILED", causeIn("Shop"))
			if out.Exit != 65 || len(out.Stdout) > 1500 {
				t.Errorf("exit %d:\n%s%s", out.Exit, harness.Excerpt(out.Stdout), out.Stderr)
			}
		})
	}
}

func TestStoreThatCannotBeOpened(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	harness.Check(t, os.RemoveAll(home.Root("logs")))
	home.Write(home.Root("logs"), "a file where the folder should be")
	chat := home.Chat()
	wantDigest(t, chat.Bash("xcodebuild build"), "Shop")
	if call := chat.Bash("echo hello"); call.Text != "hello" || call.Context != "" {
		t.Errorf("got %+v", call)
	}
	if doctor := home.Run("", "buildtrim", "doctor"); doctor.Exit == 0 {
		t.Errorf("doctor is content:\n%s", doctor.Stdout)
	}
}

func TestDamagedIndex(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	chat := home.Chat()
	index := home.Root("logs", "index.db")
	want := []string{"failed"}
	wantDigest(t, chat.Bash("xcodebuild build"), "Shop")
	for _, damage := range []func(){
		func() { home.Write(index, strings.Repeat("not a database\n", 1000)) },
		func() { harness.Check(t, os.Truncate(index, 5000)) },
		func() { harness.Check(t, os.Remove(index)) },
	} {
		damage()
		harness.Contains(t, chat.Bash("xcodebuild build | tail -1").Context, causeIn("Shop"))
		want = append(want, "failed")
		wantVerdicts(t, home, want...)
	}
}

func TestBinaryDeletedOrUpgradedInMidConversation(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell)
		chat := home.Chat()
		wantDigest(t, chat.Bash("xcodebuild build"), "Shop")

		harness.Check(t, os.Remove(home.Root("bin", "buildtrim")))
		if call := chat.Bash("echo hello"); call.Text != "hello" || call.Context != "" {
			t.Errorf("got %+v", call)
		}
		if call := chat.Bash("xcodebuild build"); call.Exit() != 65 || !strings.HasPrefix(call.Text, "Exit code 65\nSwiftCompile") {
			t.Errorf("got %s", harness.Excerpt(call.Text))
		}

		home.Install()
		background := harness.Bash("STALL=go-on xcodebuild build -scheme Old").With("run_in_background", true)
		chat.Play(background)
		stalled(t, home)
		harness.Check(t, os.Remove(home.Root("bin", "buildtrim")))
		home.Install()
		wantDigest(t, chat.Bash("xcodebuild build -scheme New"), "New")
		home.Write("go-on", "")
		awaitText(t, home, submatch(t, taskOutput, background.Text), "exit 65")
		wantVerdicts(t, home, "failed", "failed", "failed")
	})
}

func TestBadHookInput(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	event := func(fields string) string {
		return `{"hook_event_name":"PostToolUse","tool_name":"Bash",` + fields + `}`
	}
	for name, input := range map[string]string{
		"empty":         "",
		"not JSON":      "\x00\xff hello",
		"cut off":       `{"hook_event_name":"PostToolUse","tool_input":{"comm`,
		"null":          "null",
		"an array":      "[1]",
		"unknown event": `{"hook_event_name":"Tomorrow"}`,
		"wrong types":   event(`"tool_input":7,"session_id":[],"tool_response":false`),
		"deep":          event(`"tool_response":` + strings.Repeat("[", 100000)),
		"huge":          event(`"tool_input":{"command":"make"},"tool_response":{"stdout":"` + strings.Repeat("x", 80<<20) + `"}`),
	} {
		if out := home.Run(input, "buildtrim", "hook"); out != (harness.Output{}) {
			t.Errorf("%s: %+v", name, out)
		}
	}
	wantDigest(t, home.Chat().Bash("xcodebuild build"), "Shop")
}

func TestBrokenConfig(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"syntax":      "retention_days = 3\n[[[",
		"unknown key": "retention_days = 3\nretension = 3\n",
		"bad value":   "retention_days = 3\ndigest_budget = -5\n",
		"bad pattern": "retention_days = 3\ndrop_patterns = ['(']\n",
	} {
		t.Run(name, func(t *testing.T) {
			home := newXcodeUser(t)
			home.Write(home.Root("config.toml"), text)
			call := home.Chat().Bash("xcodebuild build")
			wantDigest(t, call, "Shop")
			harness.Lacks(t, call.Text, "config.toml")
			doctor := home.Run("", "buildtrim", "doctor")
			harness.Contains(t, doctor.Stdout+doctor.Stderr, "config.toml line 2")
		})
	}
}

func TestRunawayLogIsCapped(t *testing.T) {
	t.Parallel()
	home := newXcodeUser(t)
	home.Must("buildtrim", "config", "set", "max_log_mb", "1")
	home.Tool("make", `for i in $(seq 30); do cat ~/chatter.log; done; exec xcodebuild`)
	call := home.Chat().Bash("make")
	wantDigest(t, call, "Shop")
	harness.Contains(t, call.Text, "1 MB")
	if size := len(home.Read(submatch(t, logPath, call.Text))); size > 1<<20 {
		t.Errorf("the log has %d bytes", size)
	}
}

func TestHomeWithSpacesAndQuotes(t *testing.T) {
	inBothShells(t, func(t *testing.T, shell harness.Option) {
		home := newXcodeUser(t, shell, harness.Named(`Jo's "big" $home`))
		chat := home.Chat()
		call := chat.Bash("xcodebuild build")
		wantDigest(t, call, "Shop")
		wantWholeLog(t, home.Read(submatch(t, logPath, call.Text)))
		harness.Contains(t, chat.Bash("xcodebuild build | tail -1").Context, causeIn("Shop"))
		harness.Contains(t, chat.Bash("buildtrim show").Text, causeIn("Shop"))
	})
}

func TestFilesAreOwnerOnly(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	home.Tool("make", "seq 1 2000; exit 1")
	home.Must("sh", "-c", `umask 0; "$0" install; "$0" run -- make; "$0" config set retention_days 3; echo x | "$0" hook; "$0" list`, harness.Binary(t))
	wantVerdicts(t, home, "failed")
	harness.Check(t, filepath.WalkDir(home.Root(), func(path string, entry fs.DirEntry, err error) error {
		harness.Check(t, err)
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}
