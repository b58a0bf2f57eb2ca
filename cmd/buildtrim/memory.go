package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/companion/memory"
)

func init() {
	commands = append(commands, memoryCommand)
	companions = append(companions, memory.Companion{})
}

func memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Keep notes, and choose what search covers besides builds",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "add [TEXT...]",
		Short: "Keep a note, from the arguments or standard input, and print its id",
		RunE:  inLibrary(addNote),
	}, &cobra.Command{
		Use:   "get [ID]",
		Short: "Print a note or another search result in full; with no id, list the notes",
		Args:  cobra.MaximumNArgs(1),
		RunE:  inLibrary(getPassage),
	}, &cobra.Command{
		Use:   "index [PATH...]",
		Short: "Add Markdown files or folders to what search covers, and count what is indexed",
		RunE:  inLibrary(indexPaths),
	}, &cobra.Command{
		Use:   "forget ID|PATH...",
		Short: "Delete a note, or take a file or folder out of search without deleting it",
		Args:  cobra.MinimumNArgs(1),
		RunE:  inLibrary(forget),
	})
	return cmd
}

// inLibrary makes a RunE of a function that works on the current project's library.
func inLibrary(run func(*cobra.Command, *memory.Library, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		env, project, err := projectEnv()
		if err != nil {
			return err
		}
		if !env.On(memory.Name) {
			fmt.Fprintln(cmd.ErrOrStderr(), "buildtrim: search covers only builds until you run: buildtrim enable memory")
		}
		return run(cmd, &memory.Library{Env: env, Project: project}, args)
	}
}

func addNote(cmd *cobra.Command, library *memory.Library, args []string) error {
	var text io.Reader = strings.NewReader(strings.Join(args, " "))
	if len(args) == 0 || len(args) == 1 && args[0] == "-" {
		text = cmd.InOrStdin()
	}
	id, err := library.Add(text)
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), id)
	}
	return err
}

func getPassage(cmd *cobra.Command, library *memory.Library, args []string) error {
	if len(args) == 1 {
		return library.Get(cmd.OutOrStdout(), args[0])
	}
	for _, note := range library.Notes() {
		fmt.Fprintf(cmd.OutOrStdout(), "%s  %s\n", note.ID, note.Snippet)
	}
	return nil
}

func indexPaths(cmd *cobra.Command, library *memory.Library, paths []string) error {
	for _, path := range paths {
		if err := library.Cover(path); err != nil {
			return err
		}
	}
	coverage, err := library.Update()
	if err != nil {
		return err
	}
	for _, reason := range coverage.Skipped {
		fmt.Fprintln(cmd.ErrOrStderr(), "buildtrim: not indexed:", reason)
	}
	fmt.Fprintln(cmd.OutOrStdout(), coverage)
	return nil
}

func forget(cmd *cobra.Command, library *memory.Library, ids []string) error {
	for _, id := range ids {
		if err := library.Forget(id); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Forgot", id)
	}
	_, err := library.Update() // so that the index keeps no copy
	return err
}
