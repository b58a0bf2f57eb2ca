package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/capture"
	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history"
)

func init() { commands = append(commands, runCommand) }

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -- COMMAND [ARG...]",
		Short: "Run a command, print its digest and record it",
		Long: `Run any command, print its digest, record it, and exit as it did.

Output under 1,000 bytes is printed as it is. On a terminal, one line shows the progress.`,
		Example: `  buildtrim run -- xcodebuild test -scheme Shop
  buildtrim run -- sh -c 'cmake -B build && cmake --build build'`,
		RunE: func(_ *cobra.Command, argv []string) error {
			if len(argv) == 0 {
				return errors.New("name a command, as in: buildtrim run -- make test")
			}
			root, cfg, err := settings()
			if err != nil {
				root = os.DevNull // With no home folder the command still runs; only the log is lost.
			}
			collectSeldom()
			job := capture.Job{Argv: argv, Config: cfg, Store: history.Open(root, cfg), Session: os.Getenv(config.SessionVariable)}
			return exitStatus(job.Run())
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
