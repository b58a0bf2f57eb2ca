package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/buildtrim/buildtrim/modules/shell"
	"github.com/buildtrim/buildtrim/modules/trim"
)

func init() { commands = append(commands, trimCommand) }

func trimCommand() *cobra.Command {
	var (
		status          int
		command, output string
		outputs         = []string{"text", "json", "github", "junit"}
	)
	cmd := &cobra.Command{
		Use:   "trim [FILE]",
		Short: "Print the digest of a saved log or of standard input",
		Long: `Print the digest of a saved log or of standard input. Nothing is recorded.

Without --exit the verdict rests on the text alone, and the digest says so.
trim itself exits 0 whatever the verdict.`,
		Example: `  buildtrim trim --exit 65 --command 'xcodebuild test' build.log
  gh run view --log-failed | buildtrim trim --exit 1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(outputs, output) {
				return fmt.Errorf("--format is %q; it can be %s", output, strings.Join(outputs, ", "))
			}
			if status < 0 || status > 255 {
				return fmt.Errorf("--exit is %d; an exit status is from 0 to 255", status)
			}
			options, err := trimOptions(command)
			if err != nil {
				return err
			}
			_, cfg, _ := settings() // without a home folder, the defaults do
			options.Keep, options.Drop = cfg.Patterns()
			collectSeldom()
			trimmer := trim.New(options)
			start, file, err := readLog(trimmer, args)
			if err != nil {
				return err
			}
			report := trimmer.Finish(trim.Exit{
				Code:        status,
				Unknown:     !cmd.Flags().Changed("exit"),
				Interrupted: slices.Contains([]syscall.Signal{syscall.SIGINT, syscall.SIGPIPE, syscall.SIGTERM}, syscall.Signal(status-128)),
			})

			var text string
			switch {
			case output == "json":
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetEscapeHTML(false)
				encoder.SetIndent("", "  ")
				return encoder.Encode(report)
			case output == "github":
				text = report.GitHub()
			case output == "junit":
				text = report.JUnit()
			case len(start) < trim.SmallOutput:
				text = report.Verbatim(start)
			default:
				text = report.Digest(trim.DigestOptions{Budget: cfg.DigestBudget, More: file})
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
	cmd.Flags().IntVar(&status, "exit", 0, "the build's exit status")
	cmd.Flags().StringVar(&command, "command", "", "the command line that wrote the log, as a hint")
	cmd.Flags().StringVar(&output, "format", "text", "one of "+strings.Join(outputs, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(outputs, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// trimOptions describes the first build on a command line, or else its first command.
func trimOptions(commandLine string) (trim.Options, error) {
	dir, _ := os.Getwd() // without it, paths stay as the log has them
	options := trim.Options{Dir: dir, Base: dir}
	line, err := shell.Split(commandLine)
	if err != nil {
		return options, fmt.Errorf("--command: %w", err)
	}
	if len(line.Commands) == 0 {
		return options, nil
	}
	build := line.Commands[max(0, slices.IndexFunc(line.Commands, func(c shell.Command) bool { return trim.Detect(c.Argv).Build }))]
	options.Argv = build.Argv
	if filepath.IsAbs(build.Dir) {
		options.Dir = build.Dir
	} else if !strings.HasPrefix(build.Dir, "~") {
		options.Dir = filepath.Join(dir, build.Dir)
	}
	return options, nil
}

// readLog copies the named file, or standard input, to w. It returns the first trim.SmallOutput bytes, and
// the file's name if it has one.
func readLog(w io.ReaderFrom, args []string) (start []byte, name string, err error) {
	file := os.Stdin
	if len(args) > 0 && args[0] != "-" {
		name = args[0]
		if file, err = os.Open(name); err != nil {
			return nil, "", err
		}
		defer file.Close()
	} else if len(args) == 0 && term.IsTerminal(int(file.Fd())) {
		return nil, "", errors.New("name a log file, or pipe a log in")
	}
	reader := bufio.NewReader(file)
	start, _ = reader.Peek(trim.SmallOutput) // an error comes again below
	start = bytes.Clone(start)
	_, err = w.ReadFrom(reader)
	return start, name, err
}
