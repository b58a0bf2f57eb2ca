// Package guard denies tool calls that would do damage that is hard to undo.
//
// It is a seat belt, not a sandbox: it reads the text of a call, and a program that it does not know can do
// anything. It runs nothing, and it never allows a call, so the user's permission rules still decide the rest.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
)

// The rules, by the names that denials and blocks give.
const (
	ruleDelete   = "recursive-delete"
	rulePush     = "force-push"
	ruleDownload = "download-to-shell"
	ruleMkfs     = "mkfs"
	ruleDevice   = "write-to-device"
	ruleChmod    = "chmod-777"
	ruleFile     = "protected-file"
	ruleSettings = "own-settings"
	rulePattern  = "user-pattern"
)

// Companion is guard.
type Companion struct{}

// About describes it.
func (Companion) About() companion.About {
	return companion.About{
		Name:    "guard",
		Summary: "denies destructive commands and edits to secrets",
		Events: []claude.Subscription{
			{Event: claude.PreToolUse, Matcher: "Bash|Monitor|Write|Edit|MultiEdit|NotebookEdit"},
			{Event: claude.SessionStart, Matcher: "startup|resume"},
		},
	}
}

// Handle denies a tool call that breaks a rule, and keeps a record of that.
func (Companion) Handle(env companion.Env, event *claude.Event) (claude.Reply, error) {
	if event.Name == claude.SessionStart {
		expireBlocks(env.Root)
		return claude.Reply{}, nil
	}
	found, err := decide(env, event)
	if found == nil {
		return claude.Reply{}, err
	}
	input := event.ToolInput
	block := Block{
		Time: time.Now(), Session: event.SessionID, Tool: event.ToolName, Rule: found.rule,
		Subject: companion.Brief(cmp.Or(input.Command, input.FilePath, input.NotebookPath)),
	}
	reason := fmt.Sprintf("buildtrim guard denied this (rule %s): %s. Do not look for a way round it. "+
		"If it is really needed, ask the user to do it.", found.rule, companion.Brief(found.why))
	return claude.Reply{Deny: reason}, errors.Join(err, record(env.Root, block))
}

// denial is a rule that a call breaks, and how.
type denial struct{ rule, why string }

// decide returns the first rule that a call breaks, or nil. An error is about the settings and voids no decision.
func decide(env companion.Env, event *claude.Event) (*denial, error) {
	c := newChecker(env)
	input := event.ToolInput
	if file := cmp.Or(input.FilePath, input.NotebookPath); file != "" {
		c.write(c.locate(file, event.Cwd))
		return c.denial, nil
	}
	err := c.compilePatterns()
	c.run(input.Command, event.Cwd)
	return c.denial, err
}
