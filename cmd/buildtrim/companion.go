package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/guard"
	"github.com/buildtrim/buildtrim/modules/hook/companion/memorywatch"
	"github.com/buildtrim/buildtrim/modules/hook/companion/notify"
	"github.com/buildtrim/buildtrim/modules/hook/companion/nudge"
	"github.com/buildtrim/buildtrim/modules/hook/companion/status"
	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// companions holds every companion, in the order that they see an event: notify must know if nudge has sent a
// turn back. One with commands of its own adds itself in their file.
var companions = []companion.Companion{
	guard.Companion{}, memorywatch.Companion{}, nudge.Companion{}, notify.Companion{}, status.Companion{},
}

func init() { commands = append(commands, companionCommand) }

func companionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:    "companion",
		Short:  "Pass the hook event on standard input to the companions that are on",
		Hidden: true,
		Args:   cobra.NoArgs,
		Run: quietly(func(cmd *cobra.Command, env companion.Env, fault func(error)) {
			claude.Dispatch(cmd.InOrStdin(), cmd.OutOrStdout(), fault, companion.Handlers(env, companions)...)
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "status",
		Short: "Print the status line for the client's input on standard input",
		Args:  cobra.NoArgs,
		Run: quietly(func(cmd *cobra.Command, env companion.Env, fault func(error)) {
			line, err := status.Line(env, cmd.InOrStdin())
			if err != nil {
				fault(err)
			}
			fmt.Fprintln(cmd.OutOrStdout(), line)
		}),
	})
	return cmd
}

// quietly runs a command that the client starts. It always succeeds, and its faults are kept for doctor.
func quietly(run func(*cobra.Command, companion.Env, func(error))) func(*cobra.Command, []string) {
	return func(cmd *cobra.Command, _ []string) {
		if env, err := companionEnv(); err == nil {
			run(cmd, env, history.Open(env.Root, env.Config).Fault)
		}
	}
}

func companionEnv() (companion.Env, error) {
	root, cfg, err := settings()
	return companion.Env{Root: root, Config: cfg}, err
}
