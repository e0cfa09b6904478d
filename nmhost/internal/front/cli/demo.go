package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tabwire/install/launch"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var options launch.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Debug a faulty page in a temporary browser, to show what an agent can do",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.runDemo(cmd.Context(), options) },
	}
	browserFlags(cmd, &options)
	return cmd
}

// runDemo leaves the user's settings and browsers out of it.
func (a *app) runDemo(ctx context.Context, options launch.Options) error {
	url, stop, err := demo.Serve()
	if err != nil {
		return err
	}
	defer stop()
	return a.withThrowaway(ctx, options, false, func(ctx context.Context, caller api.Caller, browser *launch.Browser) error {
		if err := browser.Open(ctx, url); err != nil {
			return err
		}
		return demo.Tour(ctx, caller, url, a.printText)
	})
}
