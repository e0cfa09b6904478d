package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tabwire/install/launch"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var options launch.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Take a bug from a few clicks to a proven fix and a test, in a temporary browser",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.runDemo(cmd.Context(), options) },
	}
	browserFlags(cmd, &options)
	return cmd
}

// runDemo leaves the user's settings and browsers out of it.
func (a *app) runDemo(ctx context.Context, options launch.Options) error {
	// A reader that leaves early, as head does, must not skip the clean-up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	shop, err := demo.Serve()
	if err != nil {
		return err
	}
	defer shop.Close()
	return a.withThrowaway(ctx, options, false, func(ctx context.Context, caller api.Caller, browser *launch.Browser) error {
		if err := browser.Open(ctx, shop.URL); err != nil {
			return err
		}
		return demo.Tour{Shop: shop, Browser: caller, Click: browser.Click, Show: a.printText}.Run(ctx)
	})
}
