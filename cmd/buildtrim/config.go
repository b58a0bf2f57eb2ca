package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

func init() { commands = append(commands, configCommand) }

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show and change the settings",
		Args:  cobra.NoArgs,
		RunE:  showConfig,
	}
	set := &cobra.Command{
		Use:   "set KEY VALUE...",
		Short: "Change a setting; a list takes several values and is replaced whole",
		Example: `  buildtrim config set retention_days 14
  buildtrim config set extra_build_scripts test.sh ci.sh`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeKey,
		RunE: func(cmd *cobra.Command, args []string) error {
			return editConfig(cmd, args[:1], func(root config.Root) error { return config.Set(root, args[0], args[1:]...) })
		},
	}
	set.Flags().SetInterspersed(false) // A value may start with a dash.
	cmd.AddCommand(set, &cobra.Command{
		Use:               "show [KEY]",
		Short:             "Print every setting, or one, and name the faults in the file",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeKey,
		RunE:              showConfig,
	}, &cobra.Command{
		Use:               "reset [KEY]",
		Short:             "Return one setting, or all, to the default",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeKey,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return editConfig(cmd, nil, config.ResetAll)
			}
			return editConfig(cmd, args, func(root config.Root) error { return config.Reset(root, args[0]) })
		},
	})
	return cmd
}

func showConfig(cmd *cobra.Command, keys []string) error {
	root, err := config.FindRoot()
	if err != nil {
		return err
	}
	cfg, faults := config.Load(root)
	out := cmd.OutOrStdout()
	if len(keys) > 0 {
		return errors.Join(printSetting(out, &cfg, keys[0]), faults)
	}
	fmt.Fprintln(out, "#", root.ConfigFile())
	for _, s := range cfg.Settings() {
		fmt.Fprintf(out, "%-36s # %s\n", s.Key+" = "+s.String(), s.Help())
	}
	return faults
}

func printSetting(out io.Writer, cfg *config.Config, key string) error {
	s, err := cfg.Lookup(key)
	if err == nil {
		fmt.Fprintln(out, s.Key, "=", s)
	}
	return err
}

// editConfig makes a change and prints its result. keys holds the key that changes, or none if all do.
func editConfig(cmd *cobra.Command, keys []string, edit func(config.Root) error) error {
	if len(keys) > 0 && strings.EqualFold(keys[0], "companions") {
		return errors.New("switch a companion with buildtrim enable NAME or buildtrim disable NAME")
	}
	root, err := config.FindRoot()
	if err != nil {
		return err
	}
	if err := edit(root); err != nil {
		return err
	}
	cfg, faults := config.Load(root)
	if len(keys) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "Every setting is back at its default.")
	} else if printSetting(cmd.OutOrStdout(), &cfg, keys[0]) != nil {
		fmt.Fprintln(cmd.OutOrStdout(), "Removed", keys[0])
	}
	if faults != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "buildtrim: still ignored:", faults)
	}
	return claude.WritePrelude(root, cfg) // Open conversations then know a new script at once.
}

func completeKey(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var keys []cobra.Completion
	for _, s := range new(config.Config).Settings() {
		keys = append(keys, cobra.CompletionWithDesc(s.Key, s.Help()))
	}
	return keys, cobra.ShellCompDirectiveNoFileComp
}
