package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
)

// companions holds every companion. One with commands of its own adds itself in their file.
var companions []companion.Companion

func init() { commands = append(commands, companionCommand) }

func companionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "companion",
		Short:  "Pass the hook event on standard input to the companions that are on",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			env, err := companionEnv()
			if err != nil {
				return err
			}
			fault := func(err error) { fmt.Fprintln(cmd.ErrOrStderr(), "buildtrim:", err) }
			claude.Dispatch(cmd.InOrStdin(), cmd.OutOrStdout(), fault, companion.Handlers(env, companions)...)
			return nil
		},
	}
}

func companionEnv() (companion.Env, error) {
	root, cfg, err := settings()
	return companion.Env{Root: root, Config: cfg}, err
}
