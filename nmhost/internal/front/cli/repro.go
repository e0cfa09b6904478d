package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tabwire/install/launch"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/files"
	"tabwire/nmhost/internal/ipc/client"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/repro"
)

// exitCode ends a command that has said all, with a status of its own.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprint("exit status ", int(code)) }

func (a *app) reproCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repro",
		Short: "Turn what was just done in a tab into a check, a bisect and a test",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.reproShowCommand(), a.reproSaveCommand(), a.reproRunCommand(), a.reproBisectCommand(), a.reproExportCommand())
	return cmd
}

func (a *app) repros(browsers client.Browsers) repro.Service {
	return repro.Service{
		Browser: browsers, Named: files.Named{}, Files: a.files(), Elsewhere: browsers != client.Browsers(a.client),
		Throwaway: func(ctx context.Context, use func(context.Context, api.Caller) error) error {
			return a.withThrowaway(ctx, launch.Options{Headless: true}, true, func(ctx context.Context, caller api.Caller, _ *launch.Browser) error {
				return use(ctx, caller)
			})
		},
	}
}

// onRepros makes cmd run with the browsers that its flags lead to.
func (a *app) onRepros(cmd *cobra.Command, run func(ctx context.Context, repros repro.Service, args []string) error) *cobra.Command {
	a.jsonFlag(cmd)
	a.routeFlags(cmd)
	a.browserChoiceFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, browsers, err := a.reach(cmd.Context())
		if err != nil {
			return err
		}
		return run(ctx, a.repros(browsers), args)
	}
	return cmd
}

func (a *app) pageFlag(cmd *cobra.Command) *api.Target {
	target := new(api.Target)
	cmd.Flags().StringVar(&target.PageID, "page", "", "the tab's `id` (default: the active tab)")
	_ = cmd.RegisterFlagCompletionFunc("page", a.completeTabs)
	return target
}

func (a *app) reproShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show", Short: "Show what was done in a tab since it was loaded, and the errors that followed", Args: cobra.NoArgs}
	target := a.pageFlag(cmd)
	return a.onRepros(cmd, func(ctx context.Context, repros repro.Service, _ []string) error {
		trail, err := repros.Show(ctx, *target)
		if err != nil {
			return err
		}
		return a.printEither(trail, trail.Render)
	})
}

func (a *app) reproSaveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "save FILE", Short: "Write a tab's trail as a repro", Args: cobra.ExactArgs(1)}
	target := a.pageFlag(cmd)
	expect := cmd.Flags().String("expect", "", "a `text` that the page shows once the bug is fixed")
	return a.onRepros(cmd, func(ctx context.Context, repros repro.Service, args []string) error {
		trail, err := repros.Save(ctx, *target, args[0], *expect)
		if err != nil {
			return err
		}
		return a.printEither(trail, trail.Render)
	})
}

func (a *app) reproRunCommand() *cobra.Command {
	var options repro.RunOptions
	cmd := &cobra.Command{
		Use:   "run FILE...",
		Short: "Replay repros: pass exits with 0, fail with 1, inconclusive with 125",
		Args:  cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringVar(&options.BaseURL, "base-url", "", "replay on the server at this `URL`")
	cmd.Flags().BoolVar(&options.Live, "live", false, "replay on a site that is not local, side effects and all")
	replayFlags(cmd, &options)
	return a.onRepros(cmd, func(ctx context.Context, repros repro.Service, args []string) error {
		if err := checkReplayFlags(options); err != nil {
			return err
		}
		repros.Journal = journal.Open(a.home, journal.AgentWait).From(".")
		defer repros.Journal.Close()
		report, err := repros.Run(ctx, args, options)
		switch { // The status 1 is kept for a bug that was seen.
		case ctx.Err() != nil:
			a.report(errors.New("the replay was interrupted"))
			return exitCode(130)
		case err != nil:
			return usageError{err}
		}
		if err := a.printEither(report, report.Render); err != nil {
			return err
		}
		return exitCode(report.Verdict.ExitCode())
	})
}

func replayFlags(cmd *cobra.Command, options *repro.RunOptions) {
	cmd.Flags().BoolVar(&options.Fresh, "fresh", false, "use a throwaway headless browser, without your logins (the default when none is connected)")
	cmd.Flags().IntVar(&options.Times, "times", 1, "how often to replay each")
	cmd.Flags().IntVar(&options.TimeoutMs, "timeout-ms", 0, "give up on a replay after this long, as inconclusive")
}

func checkReplayFlags(options repro.RunOptions) error {
	if options.Times < 1 || options.Times > repro.MaxTimes || options.TimeoutMs < 0 || options.TimeoutMs > api.MaxTimeoutMs {
		return usageError{fmt.Errorf("--times is from 1 to %d, and --timeout-ms at most %d", repro.MaxTimes, api.MaxTimeoutMs)}
	}
	return nil
}
