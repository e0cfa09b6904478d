package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/front/dev"
	"tabwire/nmhost/internal/ipc/client"
	"tabwire/nmhost/internal/journal"
)

const maxPort = 65535

func (a *app) devCommand() *cobra.Command {
	var port int
	cmd := &cobra.Command{
		Use:   "dev [--port N] -- COMMAND…",
		Short: "Run a dev server, and add its output to the logs of the tabs on its port",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the server's command, as in: nmhost dev -- npm run dev")
			}
			if cmd.Flags().Changed("port") && (port < 1 || port > maxPort) {
				return fmt.Errorf("--port is %d, and must be from 1 to %d", port, maxPort)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			browsers := a.client
			if socket := os.Getenv(socketVariable); socket != "" {
				browsers = client.Forwarded(socket)
			} else if os.Getenv(remoteVariable) != "" {
				_, _ = fmt.Fprintf(a.stderr, "nmhost: the server's output goes to this machine's browsers, or to %s, and not to %s.\n", socketVariable, remoteVariable)
			}
			return dev.Run(cmd.Context(), browsers, journal.Open(a.home, journal.AgentWait).From(".").Serving(), port, args)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().IntVar(&port, "port", 0, "the tabs' port `N`; otherwise PORT, or that of the URL which the server prints")
	return cmd
}
