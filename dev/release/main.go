// Command release builds buildtrim's release archives and tags its modules. Run it anywhere in a checkout.
//
//	release archives [-version vX.Y.Z] [-out DIR] [-targets OS/ARCH,...]
//	release tag vX.Y.Z
//
// It pushes and uploads nothing.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"
)

const repository = "github.com/buildtrim/buildtrim"

func main() {
	if err := release(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(args []string) error {
	repo, err := git(".", "rev-parse", "--show-toplevel")
	if err != nil {
		return err
	}
	switch {
	case len(args) == 2 && args[0] == "tag":
		return tag(repo, args[1])
	case len(args) > 0 && args[0] == "archives":
		flags := flag.NewFlagSet("archives", flag.ExitOnError)
		version := flags.String("version", "", "the release, as vX.Y.Z (default: a snapshot named for the commit)")
		out := flags.String("out", filepath.Join(repo, "dist"), "the folder to write to")
		targets := flags.String("targets", "darwin/amd64,darwin/arm64,linux/amd64,linux/arm64", "the systems to build for")
		if _ = flags.Parse(args[1:]); flags.NArg() == 0 {
			return archives(repo, *version, *out, strings.Split(*targets, ","))
		}
	}
	return errors.New("usage: release archives [-version vX.Y.Z] [-out DIR] [-targets OS/ARCH,...] | release tag vX.Y.Z")
}

func checkVersion(version string) error {
	if version == "" || semver.Canonical(version) != version {
		return fmt.Errorf("%q is not a version such as v1.2.3", version)
	}
	return nil
}

// run returns what a program prints, without the last newline. env is added to the environment.
func run(dir string, env []string, name string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func git(dir string, args ...string) (string, error) { return run(dir, nil, "git", args...) }
