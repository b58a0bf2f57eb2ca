package main

import (
	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/history/present"
)

func init() { commands = append(commands, pruneCommand) }

func pruneCommand() *cobra.Command {
	var dryRun, asJSON bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Delete expired builds now",
		Long: `Delete the builds that are older than retention_days, then the oldest until the store is within max_store_mb.
Running and pinned builds stay. This also happens by itself as builds are recorded.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := openHistory()
			if err != nil {
				return err
			}
			pruned, err := store.Prune(dryRun)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, pruned)
			}
			present.Pruned(cmd.OutOrStdout(), pruned)
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be deleted, and delete nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
