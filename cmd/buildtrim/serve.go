package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/web"
)

func init() { commands = append(commands, serveCommand) }

func serveCommand() *cobra.Command {
	var addr string
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Open the dashboard of builds, logs and trends",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			root, err := config.FindRoot()
			if err != nil {
				return err
			}
			server, err := web.Listen(root, addr)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), server.URL())
			fmt.Fprintln(cmd.ErrOrStderr(), "The dashboard is at this address. Ctrl-C stops it.")
			if !noOpen {
				go func() {
					if err := server.OpenBrowser(); err != nil {
						fmt.Fprintf(cmd.ErrOrStderr(), "Could not open a browser (%v): open the address yourself.\n", err)
					}
				}()
			}
			return server.Serve(ctx)
		},
	}
	cmd.Flags().StringVar(&addr, "addr", web.DefaultAddr, "loopback `HOST:PORT` to listen on; port 0 picks a free one")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "print the address without opening a browser")
	return cmd
}
