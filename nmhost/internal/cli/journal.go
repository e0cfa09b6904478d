package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal"
)

// journalWait is how long a person's command waits for another writer.
const journalWait = 10 * time.Second

// moreJournalCommands lets a file add subcommands of `nmhost journal`, from its init.
var moreJournalCommands []func(*app) []*cobra.Command

func (a *app) journalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "journal",
		Short: "Read and keep the record of what agents were asked, saw and did",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.journalListCommand(), a.journalSearchCommand(), a.journalShowCommand(), a.journalStatsCommand(),
		a.journalTagCommand(), a.journalNoteCommand(), a.journalDeleteCommand(), a.journalPruneCommand(),
		a.journalBackupCommand(), a.journalRestoreCommand(), a.journalCheckCommand(),
		a.journalContextCommand(), a.journalExportCommand(), a.journalImportCommand())
	for _, more := range moreJournalCommands {
		cmd.AddCommand(more(a)...)
	}
	return cmd
}

// onJournal makes cmd run with the journal, and gives it --json.
func (a *app) onJournal(cmd *cobra.Command, run func(ctx context.Context, store *journal.Store, args []string) error) *cobra.Command {
	a.jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store := journal.InHome(a.home, journalWait)
		defer store.Close()
		err := run(cmd.Context(), store, args)
		if err != nil && a.json && !errors.Is(err, errReported) && !errors.As(err, new(*api.Error)) && !errors.As(err, new(usageError)) {
			return api.Errorf(api.OutcomeUnknown, "%v", err).WithHint("`nmhost journal check` examines the journal.")
		}
		return err
	}
	return cmd
}

// printEither prints a result as JSON or as text, as --json says.
func (a *app) printEither(value any, render func(*api.Text)) error {
	if a.json {
		return a.printJSON(value)
	}
	return a.printText(render)
}

// sessionFlags are the flags that pick sessions.
type sessionFlags struct {
	journal.Filter
	revisions      string
	bound, unbound bool
}

func addSessionFlags(cmd *cobra.Command) *sessionFlags {
	f, flags := &sessionFlags{}, cmd.Flags()
	flags.StringVar(&f.Workspace, "workspace", "", "only this folder's sessions, or its repository's; . is this one")
	flags.StringVar(&f.Start, "since", "", "from this day (2026-01-31), time, or age (7d)")
	flags.StringVar(&f.End, "until", "", "through this day, time, or age")
	flags.StringVar(&f.Provider, "provider", "", "only this maker's models")
	flags.StringVar(&f.Source, "source", "", "only this agent")
	flags.StringVar(&f.File, "file", "", "only sessions with a file whose path holds this")
	flags.StringSliceVar(&f.Tags, "tag", nil, "only sessions with all these tags")
	flags.StringSliceVar(&f.Commits, "commit", nil, "only the sessions of these commits")
	flags.StringVar(&f.revisions, "range", "", "only the sessions of these git revisions, such as main..HEAD")
	flags.BoolVar(&f.bound, "bound", false, "only sessions with a commit")
	flags.BoolVar(&f.unbound, "unbound", false, "only sessions without one")
	cmd.MarkFlagsMutuallyExclusive("bound", "unbound")
	cmd.MarkFlagsMutuallyExclusive("commit", "range")
	return f
}

func (f *sessionFlags) filter(ctx context.Context) (filter journal.Filter, err error) {
	filter = f.Filter
	if f.bound || f.unbound {
		filter.Bound = &f.bound
	}
	for _, bound := range []*string{&filter.Start, &filter.End} {
		if days, err := parseDays(*bound); err == nil && strings.HasSuffix(*bound, "d") {
			*bound = string(journal.TimeOf(time.Now().AddDate(0, 0, -days)))
		}
	}
	if f.Workspace != "" {
		if filter.Workspace, err = filepath.Abs(f.Workspace); err != nil {
			return filter, err
		}
	}
	if f.revisions != "" {
		if filter.Commits, err = listRevisions(ctx, filter.Workspace, f.revisions); err != nil {
			return filter, err
		}
	}
	if err := filter.Check(); err != nil {
		return filter, usageError{err}
	}
	return filter, nil
}

// parseDays reads 90d, or 90.
func parseDays(text string) (int, error) {
	const century = 36525
	days, err := strconv.Atoi(strings.TrimSuffix(text, "d"))
	if err != nil || days < 0 || days > century {
		return 0, fmt.Errorf("%q is not a number of days up to %d, such as 90d", api.Cut(text, 60), century)
	}
	return days, nil
}

// listRevisions gives the hashes that git lists for the arguments, in dir or else here.
func listRevisions(ctx context.Context, dir, revisions string, options ...string) ([]string, error) {
	git := exec.CommandContext(ctx, "git", append(append([]string{"rev-list"}, options...), "--end-of-options", revisions, "--")...)
	var complaint strings.Builder
	git.Dir, git.Stderr = dir, &complaint
	out, err := git.Output()
	if err != nil {
		return nil, api.Errorf(api.InvalidInput, "git cannot list %q: %v: %s", revisions, err, api.OneLine(complaint.String(), 300)).
			WithHint("Run this in the repository, with revisions such as main..HEAD.")
	}
	return append([]string{}, strings.Fields(string(out))...), nil
}
