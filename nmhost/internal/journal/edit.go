package journal

import (
	"context"
	"errors"
)

// SetTags replaces a session's tags.
func (s *Store) SetTags(ctx context.Context, id string, tags []string) (Session, error) {
	return s.EditTags(ctx, id, func([]string) []string { return tags })
}

// EditTags replaces a session's tags with what change makes of them.
func (s *Store) EditTags(ctx context.Context, id string, change func([]string) []string) (Session, error) {
	return s.edit(ctx, id, func(tx *Tx, c *Cleaner, session *Session) error {
		tags := change(session.Tags)
		c.tags(&tags)
		return errors.Join(tx.exec(`DELETE FROM tags WHERE session_id = ?`, session.ID), tx.addTags(session.ID, tags))
	})
}

// SetNote replaces a session's note. Clearing it erases it as Delete would.
func (s *Store) SetNote(ctx context.Context, id, note string) (Session, error) {
	cleared := false
	session, err := s.edit(ctx, id, func(tx *Tx, c *Cleaner, session *Session) error {
		c.Text("the note", &note)
		cleared, session.Note = note == "" && session.Note != "", note
		return tx.updateSession(session)
	})
	if err == nil && cleared {
		err = s.erase(ctx)
	}
	return session, err
}

// edit changes what the user says about a session, which doesn't count as its activity.
func (s *Store) edit(ctx context.Context, id string, change func(*Tx, *Cleaner, *Session) error) (session Session, err error) {
	guard, err := s.guard(ctx)
	if err != nil {
		return session, err
	}
	err = s.Write(ctx, func(tx *Tx) (err error) {
		if id, err = tx.ResolveID(id); err != nil {
			return err
		}
		if session, err = tx.Session(id, Summary); err != nil {
			return err
		}
		cleaner := &Cleaner{masker: guard.Masker}
		err = change(tx, cleaner, &session)
		if err = errors.Join(err, cleaner.err, tx.indexFields(&session)); err != nil {
			return err
		}
		session, err = tx.Session(id, Summary)
		return err
	})
	return session, err
}
