package modules

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

const consumer = `package main

import (
	"fmt"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
	"github.com/buildtrim/buildtrim/modules/trim"
)

func main() {
	line, _ := shell.Split("cd app && timeout 60 go test ./...")
	fmt.Println(trim.Detect(line.Commands[1].Argv).Name, config.Default().RetentionDays)
}
`

func TestModulesFromGit(t *testing.T) {
	home, origin := goUser(t)
	home.Env["GOMODCACHE"] = filepath.Join(home.Dir, "modules") // keeps these made-up versions out of the real one

	goGet := func(dir string) string {
		home.Write(dir+"/main.go", consumer)
		home.Must("go", "-C", dir, "mod", "init", "example.com/consumer")
		home.Must("go", "-C", dir, "get", repository+"/modules/trim@latest", repository+"/modules/shell@latest", repository+"/modules/hook/config@latest")
		harness.Contains(t, home.Must("go", "-C", dir, "run", "."), "go test 7")
		return home.Read(dir + "/go.mod")
	}
	harness.Contains(t, goGet("untagged"), "modules/trim v0.0.0-2")

	release := releaseProgram(t)
	tag := func(version string) harness.Output {
		return home.Run("", "sh", "-c", `cd ~/origin && "$0" tag "$1"`, release, version)
	}
	before := home.Must("git", "-C", origin, "rev-parse", "HEAD")
	if out := tag("v0.3.0"); out.Exit != 0 {
		t.Fatal(out.Stderr)
	}
	if home.Must("git", "-C", origin, "rev-parse", "HEAD") != before || home.Must("git", "-C", origin, "status", "--porcelain") != "" {
		t.Error("tagging changed the branch or the working tree")
	}
	for _, dir := range moduleDirs {
		harness.Lacks(t, home.Must("git", "-C", origin, "show", dir+"/v0.3.0:"+dir+"/go.mod"), "replace", "00010101")
	}
	harness.Contains(t, tag("v0.3.0").Stderr, "tagged already")
	harness.Contains(t, tag("0.4").Stderr, "not a version")
	harness.Contains(t, tag("v2.0.0").Stderr, "should be v0 or v1")
	home.Write(filepath.Join(origin, "README.md"), "changed")
	harness.Contains(t, tag("v0.4.0").Stderr, "commit or discard")

	harness.Contains(t, goGet("tagged"), "modules/trim v0.3.0")

	// Outside the workspace, a tagged module takes its siblings from git and checks them against its go.sum.
	home.Must("git", "clone", "-q", "--branch", "v0.3.0", "file://"+origin, "release")
	home.Must("env", "GOWORK=off", "go", "-C", "release/cmd/buildtrim", "list", "-deps", ".")

	home.Must("go", "install", repository+"/cmd/buildtrim@latest")
	program := filepath.Join(home.Dir, "go", "bin", "buildtrim")
	home.Env["PATH"] += ":" + filepath.Dir(program)
	harness.Contains(t, home.Must(program, "--version"), "v0.3.0")
	home.Must(program, "install")
	if target, _ := os.Readlink(home.Root("bin", "buildtrim")); target != program {
		t.Errorf("the stable path links to %q, so the next go install would not reach it", target)
	}
	checkTrims(t, home)
}
