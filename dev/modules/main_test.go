// Package modules tests the ways that buildtrim reaches its users: release archives, a clone, and Go modules
// fetched from git. The repository is a local copy of the working tree, and nothing is published.
package modules

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

const repository = "github.com/buildtrim/buildtrim"

func TestMain(m *testing.M) { harness.Main(m) }

// sameBuild makes every build of these tests share Go's build cache, wherever its source lies.
var sameBuild = []string{"CGO_ENABLED=0", "GOFLAGS=-trimpath -modcacherw -buildvcs=false"}

// inCheckout runs a program in a folder of the checkout, outside the workspace, and returns its output.
func inCheckout(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = harness.Repo(dir), &stderr
	cmd.Env = append(append(append(cmd.Environ(), "GOWORK=off"), sameBuild...), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %s %s: %v\n%s", dir, name, strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// goUser returns a user whose go command has this machine's caches, and whose git finds the repository at a
// local URL. Neither can reach the network.
func goUser(t *testing.T) (home *harness.Home, origin string) {
	t.Helper()
	inCheckout(t, "cmd/buildtrim", nil, "go", "mod", "download")
	home = harness.NewHome(t, harness.Allow("Bash"))
	for _, setting := range sameBuild {
		name, value, _ := strings.Cut(setting, "=")
		home.Env[name] = value
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		home.Env[name] = inCheckout(t, ".", nil, "go", "env", name)
	}
	home.Env["GOPROXY"] = "file://" + home.Env["GOMODCACHE"] + "/cache/download"
	home.Env["GOSUMDB"], home.Env["GOPRIVATE"], home.Env["GIT_ALLOW_PROTOCOL"] = "off", repository, "file"

	origin = filepath.Join(home.Dir, "origin")
	home.Must("git", "config", "--global", "user.name", "test")
	home.Must("git", "config", "--global", "user.email", "test@example.com")
	home.Must("git", "config", "--global", "url.file://"+origin+".insteadOf", "https://"+repository)
	for name := range strings.SplitSeq(inCheckout(t, ".", nil, "git", "ls-files", "-z", "-co", "--exclude-standard"), "\x00") {
		if data, err := os.ReadFile(harness.Repo(name)); err == nil {
			home.Write(filepath.Join(origin, name), string(data))
		}
	}
	home.Must("sh", "-c", "cd ~/origin && git init -q -b main && git add -A && git commit -qm snapshot")
	return home, origin
}

// releaseProgram builds dev/release.
func releaseProgram(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "release")
	inCheckout(t, "dev", nil, "go", "build", "-o", path, "./release")
	return path
}

// checkTrims has the real client run a long, failing build, and read its log through buildtrim.
func checkTrims(t *testing.T, home *harness.Home) {
	t.Helper()
	home.Tool("make", `seq -f 'cc -c -o file%g.o file.c' 2000; echo 'main.c:7:3: error: the cause'; seq -f 'cc -c -o more%g.o more.c' 2000; exit 2`)
	chat := home.Chat()
	build := chat.Bash("make")
	harness.Contains(t, build.Text, "FAILED", "the cause")
	if build.Exit() != 2 || len(build.Text) > 3000 {
		t.Errorf("exit %d with %d characters, want 2 and a digest", build.Exit(), len(build.Text))
	}
	harness.Contains(t, chat.Bash("buildtrim show --grep file1234").Text, "file1234.o")
	chat.Close()
	home.Must(home.Root("bin", "buildtrim"), "doctor")
}
