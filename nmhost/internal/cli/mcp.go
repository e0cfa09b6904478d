package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/config"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	options := mcpserver.Options{Journal: journal.InHome(a.home, 0)}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Run the MCP server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings := config.NewFollower(a.home.Config())
			options.HasModel = func() bool {
				current, _, _ := settings.Current()
				return current.Model.Name != ""
			}
			server, err := mcpserver.New(withModel{a.client}, a.files(), options)
			if err != nil {
				return usageError{err}
			}
			defer options.Journal.Close()
			return server.ServeStdio(cmd.Context())
		},
	}
	cmd.Flags().StringSliceVar(&options.Sets, "tools", nil, "offer only these sets of tools: "+strings.Join(mcpserver.Sets(), ", "))
	cmd.Flags().BoolVar(&options.ReadOnly, "read-only", false, "offer nothing that changes a page")
	cmd.Flags().BoolVar(&options.Structured, "structured", false, "add structuredContent to replies, for programs")
	_ = cmd.RegisterFlagCompletionFunc("tools", cobra.FixedCompletions(mcpserver.Sets(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
