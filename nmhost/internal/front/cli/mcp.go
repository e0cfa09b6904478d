package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config"
	"tabwire/nmhost/internal/front/files"
	"tabwire/nmhost/internal/front/mcp"
	"tabwire/nmhost/internal/ipc/client"
	"tabwire/nmhost/internal/journal"
)

func (a *app) mcpCommand() *cobra.Command {
	options := mcp.Options{Journal: journal.Open(a.home, journal.AgentWait).From(".")}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Run the MCP server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, browsers, err := a.reach(cmd.Context())
			if err != nil {
				return err
			}
			options.HasModel, options.Repros = a.hasModel(), a.repros(browsers)
			if browsers != client.Browsers(a.client) {
				options.HasModel = hasModelElsewhere(ctx, browsers)
			}
			server, err := mcp.New(withModel{browsers}, files.NewConnection(a.files()), options)
			if err != nil {
				return usageError{err}
			}
			defer options.Journal.Close()
			return server.ServeStdio(ctx)
		},
	}
	cmd.Flags().StringSliceVar(&options.Sets, "tools", nil, "offer these sets of tools, by default all but handoff: "+strings.Join(mcp.Sets(), ", "))
	cmd.Flags().BoolVar(&options.ReadOnly, "read-only", false, "offer nothing that changes a page, a buffer or the journal")
	cmd.Flags().BoolVar(&options.Structured, "structured", false, "add structuredContent to replies, for programs")
	_ = cmd.RegisterFlagCompletionFunc("tools", cobra.FixedCompletions(mcp.Sets(), cobra.ShellCompDirectiveNoFileComp))
	a.routeFlags(cmd)
	a.browserChoiceFlag(cmd)
	return cmd
}

// hasModel follows the settings file.
func (a *app) hasModel() func() bool {
	settings := config.NewFollower(a.home.Config())
	return func() bool {
		current, _, _ := settings.Current()
		return current.Model.Name != ""
	}
}

// hasModelElsewhere asks the browsers' machine, where tasks run. The first answer holds up the server's start,
// so it does not wait long.
func hasModelElsewhere(ctx context.Context, browsers client.Browsers) func() bool {
	const patience, askEvery = time.Second, 10 * time.Second
	variables, _ := config.ModelFromVariables() // A task reports what is wrong with them.
	has, asked := variables.Name != "", time.Time{}
	return func() bool {
		if !has && time.Since(asked) > askEvery {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			live, _ := browsers.Hosts(ctx)
			has, asked = slices.ContainsFunc(live, func(host api.HostStatus) bool { return host.HasModel }), time.Now()
		}
		return has
	}
}
