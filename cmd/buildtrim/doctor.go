package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/claude/doctor"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation and say how to fix it",
		Long: `Doctor checks the program, the hooks that apply in this directory, the settings and the store, and runs a small
build the way the agent would. It exits with 1 if any of them is wrong.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, _, err := settings()
			if err != nil {
				return err
			}
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			var status error
			for _, f := range doctor.Check(cmd.Context(), root, dir, version()) {
				text := f.Text
				if f.Fix != "" {
					text += "\nFix: " + f.Fix
				}
				label := fmt.Sprintf("%-5s  %-10s  ", f.Level, f.Subject)
				fmt.Fprintln(cmd.OutOrStdout(), label+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(label))))
				if f.Level == doctor.Wrong {
					status = exitStatus(1)
				}
			}
			return status
		},
	}
}
