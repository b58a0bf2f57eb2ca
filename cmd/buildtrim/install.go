package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude/install"
)

func init() { commands = append(commands, installCommand) }

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add buildtrim's hooks to Claude Code",
		Long: `Install puts this program at a stable path in Claude Code's config folder, and adds its hooks and one
permission rule, for "buildtrim show", to a settings file. The rest of the file stays as it is.

  user      ~/.claude/settings.json, or the one in $CLAUDE_CONFIG_DIR: all your projects
  project   .claude/settings.json: this project; does nothing for teammates without buildtrim
  local     .claude/settings.local.json: this project, for you alone

Run it again after an upgrade.`,
		Args: cobra.NoArgs,
	}
	name := scopeFlag(cmd, string(install.User), "the settings file to add to: user, project or local")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		scope, err := install.ParseScope(*name)
		if err != nil {
			return err
		}
		root, cfg, err := settings()
		if err != nil {
			return err
		}
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		edits, err := install.Install(root, cfg, scope.File(root, dir))
		changed := printEdits(out, edits)
		if err != nil {
			return err
		}
		if changed {
			fmt.Fprintln(out, "Installed. Builds are trimmed from your next Claude Code conversation on.")
		} else {
			fmt.Fprintf(out, "Already installed in %s. Nothing changed.\n", scope.File(root, dir))
		}
		if file := install.Inspect(root, dir).DisabledBy; file != "" {
			fmt.Fprintf(out, "But no hook runs until you remove disableAllHooks from %s.\n", file)
		}
		if advice := install.PathAdvice(root); advice != "" {
			fmt.Fprintf(out, "\nThe agent can call buildtrim already. For your own terminal, add this to your shell's profile:\n  %s\n", advice)
		}
		return nil
	}
	return cmd
}

func scopeFlag(cmd *cobra.Command, value, usage string) *string {
	name := cmd.Flags().String("scope", value, usage)
	var names []string
	for _, scope := range install.Scopes() {
		names = append(names, string(scope))
	}
	_ = cmd.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return name
}

// printEdits says what was changed, and reports whether anything was.
func printEdits(out io.Writer, edits []install.Edit) (changed bool) {
	for _, edit := range edits {
		if len(edit.Changes) == 0 {
			continue
		}
		changed = true
		fmt.Fprintln(out, edit.Path)
		for _, change := range edit.Changes {
			fmt.Fprintln(out, " ", change)
		}
		if edit.Backup != "" {
			fmt.Fprintln(out, "  backup:", edit.Backup)
		}
	}
	return changed
}
