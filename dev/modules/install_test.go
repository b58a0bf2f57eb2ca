package modules

import (
	"crypto/sha256"
	"debug/elf"
	"debug/macho"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

func TestArchiveInstallsAndTrims(t *testing.T) {
	home := harness.NewHome(t, harness.Allow("Bash"))
	dist := filepath.Join(home.Dir, "dist")
	host := runtime.GOOS + "/" + runtime.GOARCH
	targets := slices.Compact(slices.Sorted(slices.Values([]string{"darwin/arm64", "linux/amd64", host})))
	inCheckout(t, ".", nil, releaseProgram(t), "archives", "-version", "v1.2.3", "-out", dist, "-targets", strings.Join(targets, ","))

	folder := func(target string) string { return "buildtrim_1.2.3_" + strings.ReplaceAll(target, "/", "_") }
	for _, target := range targets {
		name := folder(target) + ".tar.gz"
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(home.Read(filepath.Join(dist, name)))))
		harness.Contains(t, home.Read(dist+"/checksums.txt"), sum+"  "+name+"\n")
		harness.Contains(t, home.Read(dist+"/buildtrim.rb"), "/v1.2.3/"+name+"\"\n      sha256 \""+sum)
		home.Must("tar", "-xzf", filepath.Join(dist, name))
	}

	mac, err := macho.Open(home.Path(folder("darwin/arm64") + "/buildtrim"))
	harness.Check(t, err)
	defer mac.Close()
	linux, err := elf.Open(home.Path(folder("linux/amd64") + "/buildtrim"))
	harness.Check(t, err)
	defer linux.Close()
	if mac.Cpu != macho.CpuArm64 || linux.Machine != elf.EM_X86_64 || linux.Section(".interp") != nil {
		t.Error("want an arm64 program for macOS and a static amd64 one for Linux")
	}

	unpacked := home.Path(folder(host))
	for name, content := range map[string]string{
		"LICENSE": "MIT", "README.md": "buildtrim", "docs/install.md": "doctor", "NOTICES": "mvdan.cc/sh",
		"completions/buildtrim.bash": "complete", "completions/buildtrim.zsh": "#compdef buildtrim", "completions/buildtrim.fish": "complete -c",
	} {
		harness.Contains(t, home.Read(filepath.Join(unpacked, name)), content)
	}
	harness.Contains(t, home.Must(unpacked+"/buildtrim", "--version"), "v1.2.3")
	home.Must(unpacked+"/buildtrim", "install")
	harness.Check(t, os.RemoveAll(unpacked))
	checkTrims(t, home)
}

func TestCloneInstallsAndTrims(t *testing.T) {
	home, origin := goUser(t)
	home.Must("git", "clone", "-q", "file://"+origin, "clone")
	home.Must("go", "-C", "clone", "run", "./cmd/buildtrim", "install")
	harness.Check(t, os.RemoveAll(home.Path("clone")))
	if target, err := os.Readlink(home.Root("bin", "buildtrim")); err == nil {
		t.Errorf("the program is a link to %s, which go clean would delete", target)
	}
	checkTrims(t, home)
}
