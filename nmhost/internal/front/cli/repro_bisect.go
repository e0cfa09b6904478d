package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/repro"
	"tabwire/nmhost/internal/repro/bisect"
)

func (a *app) reproBisectCommand() *cobra.Command {
	search := bisect.Search{Progress: func(line string) { _, _ = fmt.Fprintln(a.stderr, plaintext.Printable(line)) }}
	var options repro.RunOptions
	cmd := &cobra.Command{
		Use:   "bisect FILE --good REV --serve COMMAND",
		Short: "Find the first commit at which a repro fails, in a temporary worktree",
		Example: `  nmhost repro bisect repros/cart.json --good v1.4 --setup 'npm ci' --serve 'npx vite --port $PORT'
  nmhost repro bisect repros/cart.json --good HEAD~20 --setup 'npm ci && cp "$TABWIRE_CHECKOUT/.env" .' --serve 'npx next dev'`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&search.Good, "good", "", "a `commit` at which the repro passes")
	flags.StringVar(&search.Bad, "bad", "HEAD", "a `commit` at which it fails")
	flags.StringVar(&search.Serve, "serve", "", "the shell `command` that serves the app on the port in PORT")
	flags.StringVar(&search.Setup, "setup", "", "a shell `command` to run at each commit first; TABWIRE_CHECKOUT names your checkout")
	flags.DurationVar(&search.Patience, "serve-timeout", 2*time.Minute, "how long the server may take to listen")
	replayFlags(cmd, &options)
	_ = errors.Join(cmd.MarkFlagRequired("good"), cmd.MarkFlagRequired("serve"))
	return a.onRepros(cmd, func(ctx context.Context, repros repro.Service, args []string) (err error) {
		if err := checkReplayFlags(options); err != nil {
			return err
		}
		if search.Serve == "" || search.Patience <= 0 {
			return usageError{errors.New("--serve needs a command, and --serve-timeout a time such as 30s")}
		}
		if search.File, err = repro.Load(repros.Named, args[0]); err != nil {
			return usageError{err}
		}
		search.File.Gaps = nil // The search begins by seeing it fail.
		search.Replay = func(ctx context.Context, baseURL string) (*repro.Outcome, error) {
			options.BaseURL = baseURL
			return repros.RunFile(ctx, search.File, options)
		}
		return a.bisect(ctx, search)
	})
}

func (a *app) bisect(ctx context.Context, search bisect.Search) error {
	// Neither a closed terminal nor a reader that has left may skip the clean-up.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	result, err := search.Run(ctx)
	if ctx.Err() != nil {
		a.report(errors.New("the bisect was interrupted"))
		return exitCode(130)
	} else if err != nil {
		return err
	}
	if result.Commit != "" {
		j := journal.Open(a.home, journal.PersonWait).From(".")
		defer j.Close()
		if answer, err := j.Why(ctx, result.Commit, 1); err == nil {
			result.Why = &answer
		} else {
			a.warn("the journal could not be read: " + err.Error())
		}
	}
	if err := a.printEither(result, result.Render); err != nil || result.Commit != "" {
		return err
	}
	return exitCode(repro.Inconclusive.ExitCode())
}
