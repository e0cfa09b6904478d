package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal"
)

func (a *app) journalCommitsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "commits", Short: "List the recorded commits, newest first", Args: cobra.NoArgs}
	var workspace string
	cmd.Flags().StringVar(&workspace, "workspace", "", "only the commits of this folder's repository; . is this one")
	paging := addPagingFlags(cmd, "commits")
	return a.onJournal(cmd, func(ctx context.Context, store *journal.Store, _ []string) error {
		if err := paging.check(); err != nil {
			return err
		}
		page, err := store.Commits(ctx, journal.CommitFilter{Workspace: fromHere(workspace)}, paging.Paging)
		if err != nil {
			return err
		}
		return a.printEither(page, func(text *api.Text) { renderCommitList(text, page) })
	})
}

func renderCommitList(text *api.Text, page journal.Page[journal.Commit]) {
	for _, c := range page.Data {
		subject, _, _ := strings.Cut(c.Message, "\n")
		text.Line("%s  %-16s  %s  %s", text.Paint(api.Yellow, fmt.Sprintf("%-12.12s", c.Hash)), journal.Local(c.CommittedAt, minuteLayout),
			text.Paint(api.Dim, api.Count(len(c.SessionIDs), "session", "sessions")), api.OneLine(subject, 80))
	}
	notePaging(text, page, "commit", "commits", "No commit is recorded. `nmhost journal init` switches a repository on.")
}
