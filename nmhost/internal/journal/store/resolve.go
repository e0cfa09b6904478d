package store

import (
	"context"
	"errors"
	"strings"

	"tabwire/internal/plaintext"
)

const (
	// minIDPrefix keeps a slip of the hand from naming a session.
	minIDPrefix = 4
	// wholeHashLength is that of SHA-1. No two commits share a start so long.
	wholeHashLength = 40
)

// ResolveID gives the whole id of the session that an id, or the start of one, names.
func (tx *Tx) ResolveID(id string) (string, error) {
	found, err := queryColumn[string](tx, `SELECT id FROM sessions WHERE id BETWEEN ?1 AND ?1 || char(0x10ffff)
		UNION ALL SELECT id FROM former_ids WHERE id BETWEEN ?1 AND ?1 || char(0x10ffff) ORDER BY id LIMIT 2`, id)
	switch {
	case err != nil:
		return "", err
	case len(found) > 0 && found[0] == id:
		return tx.currentID(id)
	case len(found) == 0 || len(id) < minIDPrefix:
		return "", noSession(id)
	case len(found) > 1:
		return "", invalid("%q is the start of both %s and %s", id, plaintext.Cut(found[0], 80), plaintext.Cut(found[1], 80)).WithHint("Give more of the id.")
	}
	return tx.currentID(found[0])
}

// ResolveID gives the whole id of the session that an id, or the start of one, names.
func (s *Store) ResolveID(ctx context.Context, id string) (string, error) {
	return read(ctx, s, func(tx *Tx) (string, error) { return tx.ResolveID(id) })
}

// resolve reads the names in a filter. It refuses those that would pick nothing, or too much, only because they
// were not understood.
func (tx *Tx) resolve(f Filter) (*conditions, error) {
	if f.Session != "" {
		id, err := tx.ResolveID(f.Session)
		if err != nil {
			return nil, err
		}
		f.Session = id
	}
	for _, hash := range f.Commits {
		if len(hash) >= wholeHashLength {
			continue
		}
		if _, err := tx.Commit(hash); err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	if err := tx.checkWorkspace(f.Workspace); err != nil {
		return nil, err
	}
	return f.parts()
}

// absoluteAnywhere allows for a client on another system than the journal's.
var absoluteAnywhere = plaintext.Pattern(`^([A-Za-z]:)?[/\\]|^[a-z][a-z0-9+.-]+://`)

// checkWorkspace refuses a relative path, unless a session was recorded under just that.
func (tx *Tx) checkWorkspace(path string) error {
	if path == "" || absoluteAnywhere().MatchString(path) {
		return nil
	}
	if known, err := queryOne[bool](tx, `SELECT true FROM sessions WHERE workspace = ? LIMIT 1`, path); known || err != nil {
		return err
	}
	return invalid("there is no workspace %q", plaintext.Cut(strings.TrimSpace(path), 300)).WithHint("Give the folder's absolute path.")
}
