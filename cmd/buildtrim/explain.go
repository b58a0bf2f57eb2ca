package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude/standin"
	"github.com/buildtrim/buildtrim/modules/shell"
)

func init() { commands = append(commands, explainCommand) }

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain 'COMMAND LINE'",
		Short: "Say what would be captured on a command line, and why or why not",
		Long: `Say what would be captured if the agent ran a command line, and why or why not. Nothing is run.

The agent's aliases, functions and PATH are not known here: every program is taken to be installed.`,
		Example: `  buildtrim explain 'git diff && swift test 2>&1 | tail -30'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("give a command line in quotes, as in: buildtrim explain 'swift build | tail'")
			}
			_, cfg, _ := settings() // Without a home folder, the defaults do.
			out := cmd.OutOrStdout()
			sh := standin.Shell{Zsh: filepath.Base(os.Getenv("SHELL")) == "zsh", OtherPath: true}
			plan, err := standin.Decide(strings.Join(args, " "), sh, cfg)
			if err != nil {
				fmt.Fprintf(out, "The line is left alone: it cannot be parsed (%v).\n", err)
				return nil
			}
			if len(plan.Decisions) == 0 {
				fmt.Fprintln(out, "The line runs no command.")
			}
			for _, d := range plan.Decisions {
				var words []string
				for _, wrapper := range d.Command.Wrappers {
					words = append(words, wrapper.Argv...)
				}
				verdict := "left alone"
				if d.Captured {
					verdict = "captured"
				}
				fmt.Fprintf(out, "%s\n  %s: %s\n", shell.Quote(slices.Concat(words, d.Command.Argv)...), verdict, d.Reason)
				if d.Captured && d.Diverted() {
					fmt.Fprintln(out, "  its pipe or file gets the same bytes, and the agent is told of a failure that this hides")
				}
			}
			return nil
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
