package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/companion"
	"github.com/buildtrim/buildtrim/modules/hook/config"
)

func init() { commands = append(commands, enableCommand, disableCommand) }

func enableCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "enable [NAME...]",
		Short:             "Switch companions on, or list them",
		Long:              "Switches on companions: extras for long, unattended runs. With no name, lists them with their state.",
		Example:           "  buildtrim enable\n  buildtrim enable guard notify",
		ValidArgsFunction: completeCompanion,
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				return listCompanions(cmd.OutOrStdout())
			}
			return switchCompanions(cmd.OutOrStdout(), names, true)
		},
	}
}

func disableCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "disable NAME...",
		Short:             "Switch companions off",
		ValidArgsFunction: completeCompanion,
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				return errors.New("name the companions to switch off; `buildtrim enable` lists them")
			}
			return switchCompanions(cmd.OutOrStdout(), names, false)
		},
	}
}

func completeCompanion(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return companion.Names(companions), cobra.ShellCompDirectiveNoFileComp
}

func listCompanions(out io.Writer) error {
	env, err := companionEnv()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, c := range companion.Sorted(companions) {
		about := c.About()
		fmt.Fprintf(table, "%s\t%s\t%s\n", about.Name, onOff(env.On(about.Name)), about.Summary)
	}
	if err := table.Flush(); err != nil || !env.Config.Damaged {
		return err
	}
	_, err = config.Load(env.Root)
	return err
}

// switchCompanions changes nothing if a name is unknown.
func switchCompanions(out io.Writer, names []string, on bool) error {
	env, err := companionEnv()
	if err != nil {
		return err
	}
	chosen := make([]companion.Companion, len(names))
	for i, name := range names {
		if chosen[i], err = companion.Find(companions, name); err != nil {
			return err
		}
	}
	for _, c := range chosen {
		name := c.About().Name
		note, err := companion.Switch(&env, companions, c, on)
		if err != nil {
			return fmt.Errorf("cannot switch %s %s: %w", name, onOff(on), err)
		}
		fmt.Fprintln(out, strings.TrimSpace(name+" is "+onOff(on)+". "+note))
	}
	return nil
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
