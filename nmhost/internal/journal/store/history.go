package store

import (
	"context"
	"errors"

	"tabwire/internal/stamp"
)

// ofRepository picks the rows of the repository whose git directory is the first argument.
const ofRepository = `repository_id = (SELECT r.id FROM repositories r WHERE git_dir = ?1)`

// asText reads a computed time as it is stored, or as "" for none. The driver would make it a time.Time.
func asText(expression string) string { return `CAST(coalesce(` + expression + `, '') AS BLOB)` }

// Beginning is when a repository was switched on or had its first session, whichever came first. It may be empty.
func (s *Store) Beginning(ctx context.Context, w Worktree) (stamp.Time, error) {
	if err := s.FollowMove(ctx, w.Root); err != nil {
		return "", err
	}
	return read(ctx, s, func(tx *Tx) (stamp.Time, error) {
		return queryOne[stamp.Time](tx, `SELECT `+asText(`min(time)`)+` FROM (
			SELECT enabled_at AS time FROM repositories WHERE git_dir = ?1 AND enabled_at <> ''
			UNION ALL SELECT min(created_at) FROM sessions WHERE `+ofRepository+` AND origin IN ('agent', 'import'))`, w.GitDir)
	})
}

// Standing is how much the journal knows of a commit.
type Standing struct {
	// Settled says that a session is bound to it, or that the user has said which is not.
	Settled bool
	// StandInAt is the time of the entry made from the commit, if it has one.
	StandInAt stamp.Time
}

// Standings describes those of the commits that are stored.
func (s *Store) Standings(ctx context.Context, hashes []string) (map[string]Standing, error) {
	type row struct {
		hash string
		Standing
	}
	rows, err := read(ctx, s, func(tx *Tx) ([]row, error) {
		return queryRows(tx, func(r *row) []any { return []any{&r.hash, &r.Settled, &r.StandInAt} },
			`SELECT hash, coalesce(max(origin <> 'commit' OR l.source <> 'automatic'), false), `+asText(`max(linked_at)`)+`
			FROM commits LEFT JOIN links l ON commit_hash = hash AND NOT `+isRepro+` LEFT JOIN sessions ON id = session_id
			WHERE hash IN (SELECT value FROM json_each(?)) AND committed_at <> '' GROUP BY hash`, jsonList(hashes))
	})
	standings := map[string]Standing{}
	for _, row := range rows {
		standings[row.hash] = row.Standing
	}
	return standings, err
}

// Twins lists the other stored commits that have this one's author and time, as its earlier forms do.
func (s *Store) Twins(ctx context.Context, w Worktree, commit Commit) ([]Commit, error) {
	return read(ctx, s, func(tx *Tx) (twins []Commit, err error) {
		hashes, err := queryColumn[string](tx, `SELECT hash FROM commits WHERE `+ofRepository+`
			AND committed_at = ?2 AND author_email = ?3 AND hash <> ?4 AND replaced_by IS NULL`,
			w.GitDir, commit.CommittedAt, commit.AuthorEmail, commit.Hash)
		for _, hash := range hashes {
			twin, failure := tx.commit(hash)
			twins, err = append(twins, twin), errors.Join(err, failure)
		}
		return twins, err
	})
}

// Sighting is an earlier session's meeting with an error.
type Sighting struct {
	SessionID string
	Time      stamp.Time
	// Commit is the session's next commit, if it made one.
	Commit string
}

// Sightings finds, for each fingerprint, where a repository's sessions met the error before: the latest meeting
// that a commit followed, or else the latest in a session other than current.
func (s *Store) Sightings(ctx context.Context, w Worktree, current string, fingerprints []string) (map[string]Sighting, error) {
	return read(ctx, s, func(tx *Tx) (map[string]Sighting, error) {
		sightings := map[string]Sighting{}
		for _, fingerprint := range fingerprints {
			found, err := queryRows(tx, func(s *Sighting) []any { return []any{&s.SessionID, &s.Time, &s.Commit} }, `SELECT * FROM (
					SELECT id, time, coalesce((
						SELECT hash FROM bindings b JOIN commits ON hash = commit_hash
						WHERE b.session_id = s.id AND linked_at >= e.time ORDER BY replaced_by IS NOT NULL, linked_at LIMIT 1), '') AS next
					FROM evidence e CROSS JOIN sessions s ON id = session_id
					WHERE fingerprint = ?2 AND kind = 'error' AND `+ofRepository+` ORDER BY time DESC LIMIT 100
				) WHERE next <> '' OR id <> ?3 ORDER BY next = '', time DESC LIMIT 1`, w.GitDir, fingerprint, current)
			if err != nil {
				return nil, err
			}
			if len(found) > 0 {
				sightings[fingerprint] = found[0]
			}
		}
		return sightings, nil
	})
}
