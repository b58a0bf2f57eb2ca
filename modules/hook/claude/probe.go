package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/shell"
)

const (
	probeCause  = "the probe fails on purpose"
	probeStatus = 65
	probeLines  = 300
)

// Probe runs a small failing build through the prelude and the installed binary, as Claude Code would in the given
// shell, and checks that a digest comes back. It works in a temporary folder, so the history stays as it is.
func Probe(ctx context.Context, root config.Root, shellPath string) error {
	dir, err := os.MkdirTemp("", "buildtrim-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	scratch := config.Root(filepath.Join(dir, filepath.Base(string(root))))
	tool := fmt.Sprintf("#!/bin/sh\ni=0\nwhile [ $i -lt %d ]; do echo \"CompileC File$i.o File$i.m normal\"; i=$((i+1)); done\n"+
		"echo 'Probe.swift:1:1: error: %s'\nexit %d\n", probeLines, probeCause, probeStatus)
	output, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return err
	}
	defer output.Close()
	if err := errors.Join(
		os.MkdirAll(filepath.Dir(scratch.Binary()), 0o700),
		os.Symlink(root.Binary(), scratch.Binary()),
		WritePrelude(scratch, config.Default()),
		os.WriteFile(filepath.Join(dir, "xcodebuild"), []byte(tool), 0o700),
	); err != nil {
		return err
	}

	cmd := exec.CommandContext(ctx, shellPath, "-c", standin.SourceLine(scratch)+"\n: && eval "+shell.Quote("./xcodebuild build")+" < /dev/null")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	cmd.Env = append(os.Environ(), "CLAUDE_CONFIG_DIR="+dir)
	runErr := cmd.Run()
	shown, err := os.ReadFile(output.Name())
	switch text := string(shown); {
	case err != nil:
		return err
	case cmd.ProcessState.ExitCode() != probeStatus:
		return fmt.Errorf("the build should have exited %d: %w: %.200s", probeStatus, cmp.Or(runErr, errors.New("exit status 0")), text)
	case strings.Count(text, "\n") >= probeLines:
		return errors.New("the build ran, but its output was not trimmed")
	case !strings.Contains(text, probeCause):
		return fmt.Errorf("the digest lacks the build's error: %.200s", text)
	}
	return nil
}
