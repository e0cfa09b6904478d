package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal"
)

func init() {
	moreJournalCommands = append(moreJournalCommands, func(a *app) []*cobra.Command {
		return []*cobra.Command{a.journalCommitsCommand()}
	})
}

func (a *app) journalCommitsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "commits", Short: "List the recorded commits, newest first", Args: cobra.NoArgs}
	var paging journal.Paging
	var workspace string
	cmd.Flags().StringVar(&workspace, "workspace", "", "only the commits of this folder's repository; . is this one")
	cmd.Flags().IntVar(&paging.Page, "page", 1, "which page")
	cmd.Flags().IntVar(&paging.Size, "page-size", journal.DefaultPageSize, fmt.Sprint("commits on a page, at most ", journal.MaxPageSize))
	return a.onJournal(cmd, func(ctx context.Context, store *journal.Store, _ []string) (err error) {
		if paging.Page < 1 || paging.Size < 1 {
			return usageError{errors.New("--page and --page-size count from 1")}
		}
		if workspace != "" {
			if workspace, err = filepath.Abs(workspace); err != nil {
				return err
			}
		}
		page, err := store.Commits(ctx, journal.CommitFilter{Workspace: workspace}, paging)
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
	switch shown := (page.Page-1)*page.PageSize + len(page.Data); {
	case page.Total == 0:
		text.Note("No commit is recorded. `nmhost journal init` switches a repository on.")
	case len(page.Data) == 0:
		text.Note("This page is past the last of %s.", api.Count(page.Total, "commit", "commits"))
	case shown < page.Total:
		text.Note("%d more: --page %d", page.Total-shown, page.Page+1)
	}
}
