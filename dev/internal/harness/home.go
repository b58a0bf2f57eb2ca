package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// Home is a throwaway user. It is removed when the test ends.
type Home struct {
	// Dir is $HOME. Config, Project and Bin lie inside it.
	Dir string
	// Config is $CLAUDE_CONFIG_DIR.
	Config string
	// Project is where commands and the client start.
	Project string
	// Bin is first on $PATH, for stand-in tools. It does not hold buildtrim.
	Bin string
	// Tmp is $TMPDIR.
	Tmp string
	// Env is the whole environment of whatever the user runs.
	Env map[string]string

	tb testing.TB
}

type options struct {
	shell, name string
	settings    map[string]any
}

// Option changes a new Home.
type Option func(*options)

// Shell sets the user's shell, by name or path. The default is bash.
func Shell(name string) Option { return func(o *options) { o.shell = name } }

// Named sets the name of the home folder.
func Named(name string) Option { return func(o *options) { o.name = name } }

// Setting sets a top-level key of the user's settings.json.
func Setting(key string, value any) Option { return func(o *options) { o.settings[key] = value } }

// Allow sets the user's permissions to these allow rules.
func Allow(rules ...string) Option {
	return Setting("permissions", map[string]any{"allow": rules})
}

// NewHome makes a user who has not installed buildtrim.
func NewHome(tb testing.TB, opts ...Option) *Home {
	tb.Helper()
	o := options{shell: "bash", name: "home", settings: map[string]any{}}
	for _, opt := range opts {
		opt(&o)
	}
	shell, err := exec.LookPath(o.shell)
	Check(tb, err)
	goTool, err := exec.LookPath("go")
	Check(tb, err)

	// Not tb.TempDir: the client puts sockets under $TMPDIR, and their paths must be short.
	top, err := os.MkdirTemp("/tmp", "bt")
	Check(tb, err)
	tb.Cleanup(func() { _ = os.RemoveAll(top) })
	top, err = filepath.EvalSymlinks(top)
	Check(tb, err)

	dir := filepath.Join(top, o.name)
	h := &Home{
		Dir: dir, Config: filepath.Join(dir, ".claude"), Project: filepath.Join(dir, "project"),
		Bin: filepath.Join(dir, "bin"), Tmp: filepath.Join(top, "tmp"), tb: tb,
	}
	for _, folder := range []string{h.Config, h.Project, h.Bin, h.Tmp} {
		Check(tb, os.MkdirAll(folder, 0o700))
	}
	h.Env = map[string]string{
		"HOME": h.Dir, "CLAUDE_CONFIG_DIR": h.Config, "TMPDIR": h.Tmp, "SHELL": shell, "LANG": "C.UTF-8",
		"PATH": h.Bin + ":" + filepath.Dir(goTool) + ":/usr/bin:/bin",
	}
	settings, err := json.Marshal(o.settings)
	Check(tb, err)
	h.Write(filepath.Join(h.Config, "settings.json"), string(settings))
	return h
}

// Root returns a path in buildtrim's own folder.
func (h *Home) Root(elem ...string) string {
	return filepath.Join(append([]string{h.Config, "build-trimmer"}, elem...)...)
}

// Path resolves a path against the project.
func (h *Home) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(h.Project, path)
}

// Write creates a file and its folders. A relative path is in the project. Text that starts with #! is executable.
func (h *Home) Write(path, text string) {
	h.tb.Helper()
	path = h.Path(path)
	Check(h.tb, os.MkdirAll(filepath.Dir(path), 0o700))
	mode := os.FileMode(0o600)
	if strings.HasPrefix(text, "#!") {
		mode = 0o700
	}
	// A child that a parallel test forks meanwhile would keep the file open, and make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	Check(h.tb, os.WriteFile(path, []byte(text), mode))
}

// Read returns a file's text. A relative path is in the project.
func (h *Home) Read(path string) string {
	h.tb.Helper()
	data, err := os.ReadFile(h.Path(path))
	Check(h.tb, err)
	return string(data)
}

// Exists reports whether there is a file at path. A relative path is in the project.
func (h *Home) Exists(path string) bool {
	_, err := os.Lstat(h.Path(path))
	return err == nil
}

// Tool puts an sh script on the user's PATH.
func (h *Home) Tool(name, script string) {
	h.tb.Helper()
	h.Write(filepath.Join(h.Bin, name), "#!/bin/sh\n"+script+"\n")
}

// Environ returns Env as a sorted list of NAME=value.
func (h *Home) Environ() []string {
	list := make([]string, 0, len(h.Env))
	for name, value := range h.Env {
		list = append(list, name+"="+value)
	}
	slices.Sort(list)
	return list
}

// Command prepares a program to run as the user, in the project. The name "buildtrim" is the binary under test.
func (h *Home) Command(name string, args ...string) *exec.Cmd {
	h.tb.Helper()
	if name == "buildtrim" {
		name = Binary(h.tb)
	}
	cmd := exec.CommandContext(h.tb.Context(), name, args...)
	cmd.Dir, cmd.Env = h.Project, h.Environ()
	return cmd
}

// Output is what a program printed, and how it ended.
type Output struct {
	Stdout, Stderr string
	// Exit is the status as a shell reports it: 128+n after signal n.
	Exit int
}

// Run runs a [Home.Command] with the given standard input. Any exit status is acceptable.
func (h *Home) Run(stdin, name string, args ...string) Output {
	h.tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := h.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	exit := ExitStatus(h.tb, cmd.Run())
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: exit}
}

// Must runs a [Home.Command] that has to succeed, and returns its standard output.
func (h *Home) Must(name string, args ...string) string {
	h.tb.Helper()
	out := h.Run("", name, args...)
	if out.Exit != 0 {
		h.tb.Fatalf("%s %q: exit %d\n%s%s", name, args, out.Exit, out.Stdout, out.Stderr)
	}
	return out.Stdout
}

// Install runs buildtrim install.
func (h *Home) Install() {
	h.tb.Helper()
	h.Must("buildtrim", "install")
}

// Commit makes the project a git repository, if it is none, and commits everything in it.
func (h *Home) Commit() {
	h.tb.Helper()
	h.Must("git", "init", "-q", "-b", "main")
	h.Must("git", "add", "-A")
	h.Must("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "test")
}

// ExitStatus turns the error of [exec.Cmd.Wait] into the status that a shell would report.
func ExitStatus(tb testing.TB, err error) int {
	tb.Helper()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		Check(tb, err)
		return 0
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}
