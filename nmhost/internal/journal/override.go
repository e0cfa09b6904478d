package journal

import (
	"context"
	"errors"
)

// Override binds sessions to a commit, with Manual, or parts them from it, with Unbound: all of them or none.
// It returns their whole ids. The worktree is empty for a commit whose repository is not at hand.
func (s *Store) Override(ctx context.Context, w Worktree, commit Commit, source LinkSource, ids ...string) (whole []string, err error) {
	guard, err := s.guard(ctx)
	if err != nil {
		return nil, err
	}
	cleaner := &Cleaner{masker: guard.Masker}
	if cleaner.Commit(&commit); cleaner.err != nil {
		return nil, cleaner.err
	}
	err = s.Write(ctx, func(tx *Tx) (err error) {
		var repository int64
		if w != (Worktree{}) {
			repository, err = tx.repositoryID(w)
		}
		if err = errors.Join(err, tx.putCommit(commit, repository)); err != nil {
			return err
		}
		for _, id := range ids {
			if id, err = tx.ResolveID(id); err == nil {
				err = tx.link(id, Link{CommitHash: commit.Hash, Source: source, LinkedAt: Now()})
			}
			if err != nil {
				return err
			}
			whole = append(whole, id)
		}
		if source == Manual {
			return tx.dropStandIns(commit.Hash)
		}
		return nil
	})
	return whole, err
}

// Unbind parts a session from the commit that a hash names, or without one from all its commits, and counts them.
func (s *Store) Unbind(ctx context.Context, id, hash string) (parted int64, err error) {
	err = s.Write(ctx, func(tx *Tx) (err error) {
		var commit Commit
		if id, err = tx.ResolveID(id); err == nil && hash != "" {
			commit, err = tx.Commit(hash)
		}
		if err == nil {
			parted, err = tx.execCounting(`UPDATE links SET source = ?1, linked_at = ?2
				WHERE session_id = ?3 AND source <> ?1 AND ?4 IN ('', commit_hash)`, Unbound, Now(), id, commit.Hash)
		}
		return err
	})
	return parted, err
}

// UnboundSessions lists the user's own sessions that they have unbound from a commit.
func (tx *Tx) UnboundSessions(hash string) ([]string, error) {
	return queryColumn[string](tx, `SELECT id FROM links l JOIN sessions ON id = session_id
		WHERE commit_hash = ? AND l.source = 'unbound' AND origin IN ('agent', 'import') ORDER BY id`, hash)
}
