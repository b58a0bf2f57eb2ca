package main

import (
	"strings"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, searchCommand) }

func searchCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find builds by the words of their commands and problems",
		Long: `Find the builds whose command and problems have all of the words, newest first.

Words are plain text, with no operators. Letter case and word endings do not matter, and the last word may be
just the start of one. To search one build's whole log, use show --grep.`,
		Example: "  buildtrim search undefined symbols\n  buildtrim search --project . CartTests",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			page, err := flags.list(strings.Join(args, " "))
			if err != nil {
				return err
			}
			return flags.print(cmd, page)
		},
	}
	flags.register(cmd, 100)
	return cmd
}
