package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/present"
)

func init() { commands = append(commands, statsCommand) }

func statsCommand() *cobra.Command {
	var (
		project string
		days    int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show savings, frequent failures, and flaky and slow tests",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if days < 0 {
				return errors.New("--days cannot be negative")
			}
			store, err := openHistory()
			if err != nil {
				return err
			}
			if project, err = store.FindProject(project); err != nil {
				return err
			}
			stats, err := store.Stats(project, days)
			if err != nil {
				return err
			}
			usage, err := store.Usage()
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd, struct {
					*history.Stats
					Usage *history.Usage `json:"usage"`
				}{stats, usage})
			case usage.Builds == 0:
				fmt.Fprintln(cmd.OutOrStdout(), noBuilds)
			default:
				present.Stats(cmd.OutOrStdout(), stats, usage)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&project, "project", "", "only this project: a directory in it, such as ., or its name")
	cmd.Flags().IntVar(&days, "days", 0, "count builds and savings over this many days (default all that are kept)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
