package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
)

// Bind binds sessions to a commit, all of them or none, and returns their whole ids. The worktree is empty for a
// commit whose repository is not at hand.
func (s *Store) Bind(ctx context.Context, w Worktree, commit Commit, ids ...string) (whole []string, err error) {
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
				err = tx.link(id, Link{CommitHash: commit.Hash, Source: Manual, LinkedAt: stamp.Now()})
			}
			if err != nil {
				return err
			}
			whole = append(whole, id)
		}
		return tx.dropStandIns(commit.Hash)
	})
	return whole, err
}

// Unbind parts a session from the commit that a hash names, or without one from all its commits, and returns its
// whole id. It fails if there is nothing to part.
func (s *Store) Unbind(ctx context.Context, id, hash string) (whole string, err error) {
	err = s.Write(ctx, func(tx *Tx) (err error) {
		if whole, err = tx.ResolveID(id); err != nil {
			return err
		}
		var commit Commit
		if hash != "" {
			if commit, err = tx.Commit(hash); errors.Is(err, ErrNotFound) {
				return failure{ErrNotFound, errs.From(tx.notBound(whole, hash))}
			} else if err != nil {
				return err
			}
		}
		parted, err := tx.execCounting(`UPDATE links SET source = ?1, linked_at = ?2
			WHERE session_id = ?3 AND source <> ?1 AND (?4 = '' OR commit_hash IN (SELECT value FROM json_each(?5)))`,
			Unbound, stamp.Now(), whole, commit.Hash, jsonList(append(abbreviations(commit.Hash), commit.Hash)))
		if err == nil && parted == 0 {
			err = tx.notBound(whole, commit.Hash)
		}
		return err
	})
	return whole, err
}

func (tx *Tx) notBound(id, hash string) error {
	others, err := queryColumn[string](tx, `SELECT substr(commit_hash, 1, 12) FROM bindings WHERE session_id = ? ORDER BY linked_at DESC LIMIT 10`, id)
	switch id = plaintext.Cut(id, 100); {
	case err != nil:
		return err
	case len(others) == 0:
		return invalid("%s is not bound to any commit", id).WithHint("Nothing was changed. Check the session's id.")
	}
	return invalid("%s is not bound to %.12s", id, hash).WithHint(fmt.Sprintf("Nothing was changed. It is bound to %s.", strings.Join(others, ", ")))
}

// UnboundSessions lists the user's own sessions that they have unbound from a commit.
func (tx *Tx) UnboundSessions(hash string) ([]string, error) {
	return queryColumn[string](tx, `SELECT id FROM links l JOIN sessions ON id = session_id
		WHERE commit_hash = ? AND l.source = 'unbound' AND origin IN ('agent', 'import', 'repro') ORDER BY id`, hash)
}
