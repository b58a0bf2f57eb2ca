package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/present"
)

func init() { commands = append(commands, showCommand) }

func showCommand() *cobra.Command {
	var request present.Request
	cmd := &cobra.Command{
		Use:   "show [ID]",
		Short: "Show a build's problems, or parts of its log",
		Long: `Show a build's problems in full and the end of its log. The default is this project's latest build.

The output is plain text with secrets masked. Past 20,000 bytes it stops, and gives the command that goes on.`,
		Example: `  buildtrim show --grep 'error|undefined' -C 2
  buildtrim show xm4qk3f9 --lines 120:180
  buildtrim show --test testTotal`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeBuild,
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := openHistory()
			if err != nil {
				return err
			}
			id, err := chooseBuild(store, args)
			if err != nil {
				return err
			}
			text, err := present.Show(store, id, request)
			if errors.Is(err, history.ErrNotFound) {
				return fmt.Errorf("%w; it may have expired, see buildtrim list", err)
			}
			if err != nil {
				return err
			}
			if !term.IsTerminal(int(os.Stdout.Fd())) { // what a person reads costs the agent nothing
				store.NoteRead(id, text)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Grep, "grep", "", "the log's lines that match a regular expression")
	flags.BoolVarP(&request.IgnoreCase, "ignore-case", "i", false, "with --grep, ignore letter case")
	flags.IntVarP(&request.Context, "context", "C", 0, "with --grep, this many lines around each match")
	flags.StringVar(&request.Lines, "lines", "", "the log's lines A:B; -50: is the last 50")
	flags.StringVar(&request.Test, "test", "", "the failures and log of the tests whose name has this")
	flags.BoolVar(&request.Warnings, "warnings", false, "the warnings")
	flags.IntVar(&request.Skip, "skip", 0, "pass over this many problems or warnings")
	cmd.MarkFlagsMutuallyExclusive("warnings", "test", "grep")
	cmd.MarkFlagsMutuallyExclusive("warnings", "test", "lines")
	return cmd
}

func chooseBuild(store *history.Store, args []string) (string, error) {
	if len(args) > 0 {
		return strings.ToLower(args[0]), nil
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return store.Latest(dir)
}

func completeBuild(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if store, err := openHistory(); err == nil && len(args) == 0 {
		page, _ := store.List(history.Filter{})
		for _, b := range page.Builds {
			ids = append(ids, cobra.CompletionWithDesc(b.ID, string(b.Verdict)+" "+b.Command))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
