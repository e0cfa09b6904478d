package binding

import (
	"context"

	"tabwire/nmhost/internal/config"
	"tabwire/nmhost/internal/home"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/journal/git"
)

// New returns the Binder of a repository, as the settings of a home have it.
func New(dir home.Dir, store *journal.Store, repository git.Repository) (Binder, error) {
	settings, err := config.Load(dir.Config())
	return Binder{Store: store, Repository: repository, Window: settings.Journal.BindWindow}, err
}

// FindCommit reads the commit that a revision names, also one that only the journal still has.
func FindCommit(ctx context.Context, store *journal.Store, repository git.Repository, revision string) (journal.Commit, error) {
	hash, err := repository.Resolve(ctx, revision)
	if err == nil {
		commit, err := repository.Commit(ctx, hash)
		return commit.Commit, err
	}
	if commit, failure := store.Commit(ctx, revision); failure == nil {
		return commit, nil
	}
	return journal.Commit{}, err
}

// Reported records a commit that another program tells of. A new HEAD counts as made just now, and any other
// commit as made at its own time. Telling of one again changes nothing.
func (b Binder) Reported(ctx context.Context, hash string) error {
	standings, err := b.Store.Standings(ctx, []string{hash})
	if _, known := standings[hash]; known || err != nil {
		return err
	}
	h, err := b.readHead(ctx)
	var changes []journal.Change
	switch {
	case err != nil:
	case h.hash != hash || h.rebasing:
		changes, err = b.committedEarlier(ctx, hash)
	case h.last().Action() == "commit (amend)" && len(h.moves) > 1:
		changes, err = b.rewritten(ctx, "amend", h.moves[1].Hash+" "+hash)
	default:
		changes, err = b.committed(ctx, h)
	}
	if err != nil {
		return err
	}
	return b.Store.Apply(ctx, changes...)
}

func (b Binder) committedEarlier(ctx context.Context, hash string) ([]journal.Change, error) {
	commit, err := b.Repository.Commit(ctx, hash)
	if err != nil {
		return nil, err
	}
	record := b.recordLate(commit)
	return []journal.Change{record}, b.findEarlierForms(ctx, record)
}
