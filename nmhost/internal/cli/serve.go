package cli

import (
	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var options serve.Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the browser, MCP, the journal and the dashboard over HTTP, behind a token",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serve.Run(cmd.Context(), a.home, options, a.printAddresses)
		},
	}
	cmd.Flags().IntVar(&options.Port, "port", serve.DefaultPort, "the port; 0 picks a free one")
	a.jsonFlag(cmd)
	return cmd
}

func (a *app) printAddresses(addresses serve.Addresses) error {
	if a.json {
		return a.printJSON(addresses)
	}
	return a.printText(func(text *api.Text) { text.Line("Serving on %s", addresses.URL) })
}

func (a *app) tokenCommand() *cobra.Command {
	rotate := false
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Print the token that `nmhost serve` asks for",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			get := serve.Token
			if rotate {
				get = serve.RotateToken
			}
			token, err := get(a.home)
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(map[string]string{"token": token})
			}
			return a.printText(func(text *api.Text) { text.Line("%s", token) })
		},
	}
	cmd.Flags().BoolVar(&rotate, "rotate", false, "replace it, which disconnects whoever has the old one")
	a.jsonFlag(cmd)
	return cmd
}
