// Package rig sets up throwaway users and builds for the companions' tests.
package rig

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/trim"
)

// Session is the id of the conversation under test.
const Session = "s"

// Env points the process at a new, empty home, and returns its default settings.
func Env(tb testing.TB) companion.Env {
	tb.Helper()
	dir := tb.TempDir()
	tb.Setenv("HOME", filepath.Join(dir, "home"))
	tb.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(dir, "home", ".claude"))
	tb.Setenv("TMPDIR", dir)
	root, err := config.FindRoot()
	Check(tb, err)
	return companion.Env{Root: root, Config: config.Default()}
}

// Build records a build that has just ended after running for the given time.
func Build(tb testing.TB, env companion.Env, session, command string, took time.Duration, report *trim.Report) *history.Build {
	tb.Helper()
	store := history.Open(env.Root, env.Config)
	b := &history.Build{Command: command, Key: command, Dir: os.Getenv("HOME"), Session: session, Started: time.Now().Add(-took)}
	recording, err := store.Begin(b)
	Check(tb, err)
	report.Command, report.Exit.Duration = cmp.Or(report.Command, command), took
	b.Report = report
	store.Compare(b)
	Check(tb, recording.Finish(b))
	return b
}

// Handle gives an event to a companion that has to succeed.
func Handle(tb testing.TB, c companion.Companion, env companion.Env, event *claude.Event) claude.Reply {
	tb.Helper()
	reply, err := c.Handle(env, event)
	Check(tb, err)
	return reply
}

// Check stops the test at an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Write creates a file and its folders.
func Write(tb testing.TB, path, text string) {
	tb.Helper()
	Check(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(tb, os.WriteFile(path, []byte(text), 0o700))
}

// Age makes a file look last written that long ago.
func Age(tb testing.TB, path string, age time.Duration) {
	tb.Helper()
	Check(tb, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

// Contains fails the test for each part that text lacks.
func Contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("%q lacks %q", text, part)
		}
	}
}

// OwnerOnly fails the test if others may use anything in dir.
func OwnerOnly(tb testing.TB, dir string) {
	tb.Helper()
	Check(tb, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			tb.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
