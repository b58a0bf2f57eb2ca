package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/present"
	"github.com/buildtrim/buildtrim/modules/trim"
)

func init() { commands = append(commands, listCommand) }

// noBuilds is what a new user sees.
const noBuilds = "No builds yet. Let Claude Code run one, or try: buildtrim run -- go test ./..."

func listCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List builds, newest first",
		Example: "  buildtrim list --project . --verdict failed --since 2h",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			page, err := flags.list("")
			if err != nil {
				return err
			}
			if len(page.Builds) == 0 && cmd.Flags().NFlag() == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), noBuilds)
				return nil
			}
			return flags.print(cmd, page)
		},
	}
	flags.register(cmd, 1000)
	return cmd
}

// listFlags are the flags of list and search.
type listFlags struct {
	filter         history.Filter
	verdict, since string
	json           bool
	// jsonLimit is the default limit with --json.
	jsonLimit int
}

func verdicts() []string {
	return []string{string(trim.Passed), string(trim.Failed), string(trim.NoTests), string(trim.Interrupted), string(trim.Running)}
}

func (l *listFlags) register(cmd *cobra.Command, jsonLimit int) {
	l.jsonLimit = jsonLimit
	flags := cmd.Flags()
	flags.StringVar(&l.filter.Project, "project", "", "only this project: a directory in it, such as ., or its name")
	flags.StringVar(&l.filter.Branch, "branch", "", "only this git branch")
	flags.StringVar(&l.filter.Tool, "tool", "", "only this tool, such as xcodebuild or go")
	flags.StringVar(&l.filter.Session, "session", "", "only this agent session")
	flags.StringVar(&l.verdict, "verdict", "", "only this verdict: "+strings.Join(verdicts(), ", "))
	flags.StringVar(&l.since, "since", "", "only since this long ago (90m, 2h, 3d) or this date (2026-03-14)")
	flags.BoolVar(&l.filter.Pinned, "pinned", false, "only pinned builds")
	flags.IntVarP(&l.filter.Limit, "limit", "n", 0, fmt.Sprintf("the most builds to list (default 20, with --json %d)", jsonLimit))
	flags.StringVar(&l.filter.Before, "before", "", "only builds older than the one with this id")
	flags.BoolVar(&l.json, "json", false, "print a JSON array")
	_ = cmd.RegisterFlagCompletionFunc("verdict", cobra.FixedCompletions(verdicts(), cobra.ShellCompDirectiveNoFileComp))
}

// list returns the builds that the flags admit and that have the given words.
func (l *listFlags) list(words string) (page history.Page, err error) {
	f := l.filter
	f.Text, f.Verdict = words, trim.Verdict(strings.ToLower(l.verdict))
	if f.Verdict != "" && !slices.Contains(verdicts(), string(f.Verdict)) {
		return page, fmt.Errorf("--verdict is %q; it can be %s", l.verdict, strings.Join(verdicts(), ", "))
	}
	switch {
	case f.Limit < 0:
		return page, errors.New("--limit cannot be negative")
	case f.Limit == 0 && l.json:
		f.Limit = l.jsonLimit
	case f.Limit == 0:
		f.Limit = 20
	}
	if f.Since, err = present.ParseSince(l.since, time.Now()); err != nil {
		return page, err
	}
	store, err := openHistory()
	if err != nil {
		return page, err
	}
	if f.Project, err = store.FindProject(f.Project); err != nil {
		return page, err
	}
	return store.List(f)
}

func (l *listFlags) print(cmd *cobra.Command, page history.Page) error {
	if !l.json {
		present.List(cmd.OutOrStdout(), page)
		return nil
	}
	if l.filter.Limit == 0 {
		present.Older(cmd.ErrOrStderr(), page)
	}
	return printJSON(cmd, page.Builds)
}

func openHistory() (*history.Store, error) {
	root, cfg, err := settings()
	return history.Open(root, cfg), err
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
