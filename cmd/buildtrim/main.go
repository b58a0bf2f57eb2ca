// Command buildtrim stands between a coding agent and its builds: the full output goes to a log, and the
// agent reads a short digest.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/config"
)

// commands holds a constructor for each subcommand. Each command's file adds its own.
var commands []func() *cobra.Command

// exitStatus is an error that sets the exit status and prints nothing.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	err := execute(os.Args[1:])
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "buildtrim:", err)
		os.Exit(1)
	}
}

func execute(args []string) error {
	if len(args) > 0 {
		if command := plumbing(args[0]); command != nil {
			return command(args[1:])
		}
	}
	return rootCommand().Execute()
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "buildtrim",
		Short:         "Gives coding agents a short digest of each build and keeps the whole log",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	root.SetFlagErrorFunc(withUsage)
	explainArgs(root)
	return root
}

// explainArgs makes cmd and its subcommands give their usage when the arguments do not fit.
func explainArgs(cmd *cobra.Command) {
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return withUsage(cmd, check(cmd, args)) }
	}
	for _, sub := range cmd.Commands() {
		explainArgs(sub)
	}
}

func withUsage(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nUsage: %s", err, cmd.UseLine())
}

// settings finds buildtrim's folder and reads its settings. Faults in the file are left to config and doctor.
func settings() (config.Root, config.Config, error) {
	root, err := config.FindRoot()
	if err != nil {
		return "", config.Default(), err
	}
	cfg, _ := config.Load(root)
	return root, cfg, nil
}

// collectSeldom is for the commands that trim. Nearly all that the trimmer allocates is garbage at once, so
// collecting less often costs little memory.
func collectSeldom() {
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(30 << 20)
}
