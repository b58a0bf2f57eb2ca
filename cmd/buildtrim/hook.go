package main

import (
	"errors"
	"os"

	"github.com/buildtrim/buildtrim/cmd/buildtrim/internal/idle"
	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// plumbing returns the command of that name among those that Claude Code and the prelude call, or nil.
// They run before and after each of the agent's commands, so they take no flags and skip the command tree.
func plumbing(name string) func(args []string) error {
	switch name {
	case "hook":
		return answerHook
	case "plan":
		return answerPrelude
	case "stand-in":
		return standIn
	}
	return nil
}

// answerHook always succeeds: a hook's error would be shown after every command.
func answerHook([]string) error {
	if root, cfg, err := settings(); err == nil {
		core := claude.Core{Root: root, Config: cfg, Store: history.Open(root, cfg)}
		claude.Dispatch(idle.Input, os.Stdout, core.Store.Fault, core.Handle)
	}
	return nil
}

// answerPrelude takes buildtrim's folder, then what standin.Answer does. Descriptor 3 is the shell's output.
func answerPrelude(args []string) error {
	if len(args) == 0 {
		return errors.New("plan is for the prelude's use; see buildtrim explain")
	}
	return standin.Answer(os.Stdout, config.Root(args[0]), os.NewFile(3, "output"), args[1:])
}

func standIn(args []string) error {
	if len(args) == 0 {
		return errors.New("stand-in is for the prelude's use; see buildtrim run")
	}
	collectSeldom()
	status, err := standin.Run(args)
	if err != nil {
		return err
	}
	return exitStatus(status)
}
