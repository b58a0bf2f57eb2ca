// Package doctor checks an installation from end to end, and names the fix for whatever is wrong.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/claude/install"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// patience is how long the programs that the checks start may take, together.
const patience = 30 * time.Second

const reinstall = "run `buildtrim install`"

// Level is how much a Finding matters.
type Level string

// The levels.
const (
	OK    Level = "ok"
	Note  Level = "note" // builds are trimmed all the same
	Wrong Level = "WRONG"
)

// Finding is the result of one check.
type Finding struct {
	Level   Level
	Subject string
	Text    string
	Fix     string
}

type checkup struct {
	root     config.Root
	cfg      config.Config
	settings install.State
	findings []Finding
}

// Check examines the installation as it applies in dir. version is that of the running program.
func Check(ctx context.Context, root config.Root, dir, version string) []Finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c := checkup{root: root, settings: install.Inspect(root, dir)}
	runs := c.program(ctx, version)
	c.hooks()
	c.config()
	if _, err := os.Stat(string(root)); !errors.Is(err, fs.ErrNotExist) {
		c.store()
	}
	if runs {
		c.build(ctx)
	}
	return c.findings
}

func (c *checkup) add(level Level, subject, text, fix string) {
	c.findings = append(c.findings, Finding{level, subject, text, fix})
}

// program reports whether the hooks have a program to call.
func (c *checkup) program(ctx context.Context, version string) bool {
	path := c.root.Binary()
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	installed, isOurs := strings.CutPrefix(strings.TrimSpace(string(out)), "buildtrim version ")
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && c.settings.Plugin != "" && install.PathAdvice(c.root) == "":
		c.add(Note, "program", "the plugin has not linked "+path+" yet", "start a conversation, then run doctor again")
	case missing:
		c.add(Wrong, "program", path+" is missing, so builds are not trimmed", reinstall)
	case err != nil:
		c.add(Wrong, "program", fmt.Sprintf("%s does not run: %v", path, err), reinstall)
	case !isOurs:
		c.add(Wrong, "program", path+" is not buildtrim", reinstall)
	case installed != version:
		c.add(Note, "program", fmt.Sprintf("the hooks call %s, and this is %s", installed, version), reinstall+" with the one you want")
	default:
		c.add(OK, "program", installed+" at "+path, "")
	}
	return err == nil && isOurs
}

func (c *checkup) hooks() {
	s := c.settings
	for _, err := range s.Unreadable {
		c.add(Wrong, "hooks", err.Error(), "correct the file: Claude Code ignores all of it")
	}
	switch {
	case s.DisabledBy != "":
		c.add(Wrong, "hooks", "disableAllHooks is set in "+s.DisabledBy, "remove that setting")
	case len(s.Missing) == 0:
		c.add(OK, "hooks", "in "+strings.Join(s.Files, " and "), "")
	case s.Plugin != "":
		c.add(OK, "hooks", "from the plugin "+s.Plugin, "")
	default:
		c.add(Wrong, "hooks", "no settings that apply here have a hook for "+strings.Join(s.Missing, ", "), reinstall)
		return
	}
	if !s.AllowsShow {
		c.add(Note, "permission", "the agent may need approval to read a log", "allow "+install.ShowRule+" with /permissions")
	}
}

func (c *checkup) config() {
	var err error
	if c.cfg, err = config.Load(c.root); err == nil {
		c.add(OK, "config", c.root.ConfigFile(), "")
	} else {
		c.add(Wrong, "config", err.Error(), "correct or delete what is named; until then its default applies")
	}
	dir := c.cfg.DeveloperPath()
	if info, err := os.Stat(dir); dir != "" && (err != nil || !info.IsDir()) {
		c.add(Wrong, "config", "developer_dir is "+dir+", which is not a folder",
			"run `buildtrim config set developer_dir PATH`, or `buildtrim config reset developer_dir`")
	}
}

func (c *checkup) store() {
	store := history.Open(c.root, c.cfg)
	if err := store.Check(); err != nil {
		c.add(Wrong, "store", err.Error(),
			"make "+c.root.Logs()+" a folder that you can write to, with free space; index.db in it is safe to delete")
	} else {
		c.add(OK, "store", c.root.Logs(), "")
	}
	for _, fault := range store.Faults() {
		text := fmt.Sprintf("%s (%dx, last %s)", fault.Message, fault.Count, fault.Time.Local().Format(time.DateTime))
		c.add(Note, "fault", text, "the build went on; if this recurs and no check here is wrong, report it as a bug")
	}
}

func (c *checkup) build(ctx context.Context) {
	// The trial has a prelude of its own, so it would not notice that the next conversation gets none.
	if len(c.settings.Files) > 0 || c.settings.Plugin != "" {
		if err := claude.WritePrelude(c.root, c.cfg); err != nil {
			c.add(Wrong, "build", "cannot write the prelude: "+err.Error(), "make "+string(c.root)+" writable")
		}
	}
	shell := agentShell()
	if shell == "" {
		c.add(Wrong, "build", "found neither bash nor zsh", "install one: Claude Code runs commands in it")
	} else if err := claude.Probe(ctx, c.root, shell); err != nil {
		c.add(Wrong, "build", fmt.Sprintf("a trial build in %s: %v", shell, err), "fix anything else that is wrong, then "+reinstall)
	} else {
		c.add(OK, "build", "a trial build in "+shell+" came back as a digest", "")
	}
}

// agentShell returns the shell that Claude Code would choose, or "".
func agentShell() string {
	for _, choice := range []string{os.Getenv("CLAUDE_CODE_SHELL"), os.Getenv("SHELL"), "zsh", "bash"} {
		name := filepath.Base(choice)
		if path, err := exec.LookPath(choice); err == nil && (strings.Contains(name, "bash") || strings.Contains(name, "zsh")) {
			return path
		}
	}
	return ""
}
