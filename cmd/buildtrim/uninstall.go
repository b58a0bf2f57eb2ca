package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude/install"
	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

func init() { commands = append(commands, uninstallCommand) }

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take buildtrim's entries out of Claude Code's settings",
		Long: `Uninstall removes buildtrim's hooks, permission rule and status line from your settings, this project's, and
any others that you installed into. It switches off every companion. Everything else in those files stays.

Logs, settings, notes and the program stay in buildtrim's folder unless you add --purge.`,
		Args: cobra.NoArgs,
	}
	purge := cmd.Flags().Bool("purge", false, "also delete buildtrim's folder: logs, settings, notes, archives, backups and the program")
	only := scopeFlag(cmd, "", "remove from this settings file only: user, project or local")
	cmd.MarkFlagsMutuallyExclusive("purge", "scope")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		root, cfg, err := settings()
		if err != nil {
			return err
		}
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		files := install.Files(root, dir)
		if *only != "" {
			scope, err := install.ParseScope(*only)
			if err != nil {
				return err
			}
			files = []string{scope.File(root, dir)}
		}
		if files[0] == install.User.File(root, dir) {
			disableCompanions(cmd, companion.Env{Root: root, Config: cfg})
		}
		edits, err := install.Uninstall(root, files...)
		if *purge && err == nil {
			for i := range edits {
				edits[i].Backup = "" // about to be deleted
			}
		}
		if changed := printEdits(out, edits); !changed && err == nil {
			fmt.Fprintln(out, "Nothing of buildtrim's is left in the settings.")
		}
		if err != nil || *only != "" {
			return err
		}
		if plugin := install.Inspect(root, dir).Plugin; plugin != "" {
			fmt.Fprintf(out, "The plugin is still enabled. Remove it with: claude plugin uninstall %s\n", plugin)
		}
		return leaveFolder(out, root, *purge)
	}
	return cmd
}

// disableCompanions lets each companion that is on undo what it set up. Their hooks go even if that fails.
func disableCompanions(cmd *cobra.Command, env companion.Env) {
	for _, name := range companion.Names(companions) {
		if !env.On(name) {
			continue
		}
		if err := switchCompanions(cmd.OutOrStdout(), []string{name}, false); err != nil {
			cmd.PrintErrln("buildtrim:", err)
		}
	}
}

func leaveFolder(out io.Writer, root config.Root, purge bool) error {
	if _, err := os.Stat(string(root)); os.IsNotExist(err) {
		return nil
	}
	if !purge {
		fmt.Fprintf(out, "Kept logs, settings and the program in %s. To delete them: buildtrim uninstall --purge\n", root)
		return install.RemovePrelude(root)
	}
	if err := os.RemoveAll(string(root)); err != nil {
		return err
	}
	fmt.Fprintln(out, "Deleted", root)
	return nil
}
