package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/companion/memory"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/present"
)

func init() { commands = append(commands, searchCommand) }

func searchCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find builds by the words of their commands and problems",
		Long: `Find the builds whose command and problems have all of the words, newest first.

Words are plain text, with no operators. Letter case and word endings do not matter, and the last word may be
just the start of one. To search one build's whole log, use show --grep.

With the memory companion on and no filter given, search also covers notes and Claude's memory files, which
come before the builds, and Markdown documents and archives, which come after. These match whole words and
are ranked. The limit counts them apart from the builds, and is 10 by default.`,
		Example: "  buildtrim search undefined symbols\n  buildtrim search --project . CartTests",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			words := strings.Join(args, " ")
			page, err := flags.list(words)
			if err != nil {
				return err
			}
			found, more, err := searchMemory(&flags, words)
			if err != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "buildtrim: only builds were searched:", err)
			}
			if len(found) == 0 {
				return flags.print(cmd, page)
			}
			if more {
				defer fmt.Fprintln(cmd.ErrOrStderr(), "More passages match; raise --limit or add a word.")
			}
			return printAround(cmd, &flags, page, found)
		},
	}
	flags.register(cmd, 100)
	return cmd
}

// searchMemory returns the passages that have the words, and whether the limit left some out. A filter asks
// for builds, so with one there are none.
func searchMemory(flags *listFlags, words string) (found []memory.Result, more bool, err error) {
	if flags.filter != (history.Filter{Limit: flags.filter.Limit}) || flags.verdict != "" || flags.since != "" {
		return nil, false, nil
	}
	env, project, err := projectEnv()
	if !env.On(memory.Name) {
		return nil, false, nil
	}
	limit := cmp.Or(flags.filter.Limit, 10)
	if err == nil {
		found, err = memory.Library{Env: env, Project: project}.Search(words, limit+1)
	}
	return found[:min(len(found), limit)], len(found) > limit, err
}

// printAround prints notes and memories, then the builds, then the other passages.
func printAround(cmd *cobra.Command, flags *listFlags, page history.Page, found []memory.Result) error {
	first := 0
	for first < len(found) && found[first].Kind.Curated() {
		first++
	}
	if flags.json {
		type build struct {
			Kind string `json:"kind"`
			history.Summary
		}
		var all []any
		for _, result := range found {
			all = append(all, result)
		}
		for i, b := range page.Builds {
			all = slices.Insert(all, first+i, any(build{"build", b}))
		}
		return printJSON(cmd, all)
	}
	for _, result := range found[:first] {
		fmt.Fprintln(cmd.OutOrStdout(), result)
	}
	if len(page.Builds) > 0 {
		present.List(cmd.OutOrStdout(), page)
	}
	for _, result := range found[first:] {
		fmt.Fprintln(cmd.OutOrStdout(), result)
	}
	return nil
}
