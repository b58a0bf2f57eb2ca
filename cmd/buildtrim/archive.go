package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/companion/activity"
	"github.com/buildtrim/buildtrim/modules/hook/companion/archive"
	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/hook/history/present"
	"github.com/buildtrim/buildtrim/modules/web"
)

func init() {
	commands = append(commands, archiveCommand)
	companions = append(companions, archive.Companion{}, activity.Companion{})
}

func archiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "archive",
		Short: "List, open, save and clean archives of conversations",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(archiveListCommand(), archiveOpenCommand(), archiveSaveCommand(), archiveCleanCommand())
	return cmd
}

// projectEnv returns the companions' Env and the project of the working directory.
func projectEnv() (companion.Env, string, error) {
	env, err := companionEnv()
	dir, dirErr := os.Getwd()
	return env, history.Project(dir), errors.Join(err, dirErr)
}

// inArchives makes a RunE of a function that works on the folder of archives.
func inArchives(run func(*cobra.Command, companion.Env, archive.Folder, string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		env, project, err := projectEnv()
		if err != nil {
			return err
		}
		folder, err := archive.FolderOf(env, project)
		if err != nil {
			return err
		}
		return run(cmd, env, folder, append(args, "")[0])
	}
}

func archiveListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the archives, newest first",
		Args:  cobra.NoArgs,
		RunE: inArchives(func(cmd *cobra.Command, _ companion.Env, folder archive.Folder, _ string) error {
			files, err := folder.List()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, files)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, file := range files {
				fmt.Fprintf(table, "%s\t%s\t%s\t%.60s\n", file.Name, present.Size(file.Size), file.Trigger, file.Title)
			}
			fmt.Fprintf(table, "Archives in %s: %d\n", folder, len(files))
			return table.Flush()
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func archiveOpenCommand() *cobra.Command {
	var toStdout bool
	cmd := &cobra.Command{
		Use:   "open [NAME | SESSION]",
		Short: "Print the path of an archive, by default the newest, and open it in the desktop's viewer",
		Args:  cobra.MaximumNArgs(1),
		RunE: inArchives(func(cmd *cobra.Command, _ companion.Env, folder archive.Folder, name string) error {
			file, err := folder.Find(name)
			if err != nil {
				return err
			}
			if toStdout {
				in, err := os.Open(file.Path)
				if err != nil {
					return err
				}
				defer in.Close()
				_, err = io.Copy(cmd.OutOrStdout(), in)
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), file.Path)
			// A viewer may last as long as its window, so it is not waited for.
			if err := web.Opener(file.Path).Start(); err != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "buildtrim: %v; --print shows the archive here\n", err)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&toStdout, "print", false, "print the archive instead")
	return cmd
}

func archiveSaveCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "save [SESSION | TRANSCRIPT]",
		Short: "Save a conversation now: by default the agent's own, or else this project's latest",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			env, project, err := projectEnv()
			if err != nil {
				return err
			}
			env.Config.Archive.Format = cmp.Or(format, env.Config.Archive.Format)
			file, err := archive.SaveNow(env, project, append(args, os.Getenv("CLAUDE_CODE_SESSION_ID"))[0])
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), file.Path)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "markdown, json or html (default archive.format)")
	return cmd
}

func archiveCleanCommand() *cobra.Command {
	var days, keep uint16
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Delete old or surplus archives, and no other file",
		Long: "Delete old or surplus archives, and no other file.\n\n" +
			"With neither --days nor --keep, archive.retention_days and archive.max_count apply.",
		Args: cobra.NoArgs,
		RunE: inArchives(func(cmd *cobra.Command, env companion.Env, folder archive.Folder, _ string) error {
			limits, err := archive.LimitsOf(env)
			if byDays, byCount := cmd.Flags().Changed("days"), cmd.Flags().Changed("keep"); byDays || byCount {
				if byDays && days == 0 || byCount && keep == 0 {
					return errors.New("--days and --keep take 1 or more")
				}
				limits, err = archive.Limits{Days: int(days), Count: int(keep)}, nil
			}
			if err != nil {
				return err
			}
			deleted, err := folder.Clean(limits, dryRun)
			for _, file := range deleted {
				fmt.Fprintln(cmd.OutOrStdout(), file.Name)
			}
			outcome := "deleted"
			if dryRun {
				outcome = "that would be deleted"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Archives %s: %d\n", outcome, len(deleted))
			return err
		}),
	}
	cmd.Flags().Uint16Var(&days, "days", 0, "delete archives older than `N` days")
	cmd.Flags().Uint16Var(&keep, "keep", 0, "delete all but the newest `N`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only name them")
	return cmd
}
