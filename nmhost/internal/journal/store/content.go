package store

import (
	"errors"
	"slices"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/lines"
)

// storeContent stores an entry's files and fingerprints. seqs has each of its turns' seq, or 0 for one that was here already.
func (e *Entry) storeContent(tx *Tx, s *Session, workspace string, files []string, seqs []int) error {
	known, err := tx.placeFiles(s, workspace, e.Content.Known)
	for _, file := range e.Content.Unchanged {
		path, bound, failure := tx.bindCommitted(s, workspace, file)
		if err = errors.Join(err, failure); bound {
			known = append(known, path)
		}
	}
	err = errors.Join(err, tx.addFiles(s.ID, files, e.Time))
	if len(files) > 0 {
		err = errors.Join(err, tx.exec(`UPDATE session_files SET blind = path NOT IN (SELECT value FROM json_each(?))
			WHERE session_id = ? AND path IN (SELECT value FROM json_each(?))`, jsonList(known), s.ID, jsonList(files)))
	}
	for _, p := range e.Content.Prints {
		turn := s.TurnCount
		if p.Turn != noTurn {
			turn = seqs[p.Turn]
		}
		if p.Turn == noTurn || turn > 0 {
			err = errors.Join(err, tx.addEdit(s, p, turn, e.reporterOf(p)))
		}
	}
	for _, id := range e.Content.Contested {
		err = errors.Join(err, tx.exec(`UPDATE session_files SET blind = 1 WHERE (session_id, path) = (SELECT session_id, path FROM edits WHERE id = ?)`, id),
			tx.exec(`DELETE FROM edits WHERE id = ?`, id))
	}
	if e.Content.Baseline != nil {
		err = errors.Join(err, tx.exec(`DELETE FROM baselines WHERE session_id = ?`, s.ID))
	}
	for file, patch := range e.Content.Baseline {
		err = errors.Join(err, tx.exec(`INSERT INTO baselines VALUES (?, ?, ?, ?)`, s.ID, file, e.Time, patch.Bytes()))
	}
	return err
}

// bindCommitted serves an agent that first names a file when it has committed it. The work is then in a commit that
// was made during the request, and not in the next one.
func (tx *Tx) bindCommitted(s *Session, workspace, file string) (path string, bound bool, err error) {
	placed, err := tx.placeFiles(s, workspace, []string{file})
	if err != nil {
		return "", false, err
	}
	links, err := queryRows(tx, func(l *Link) []any { return []any{&l.CommitHash, &l.LinkedAt} }, `
		WITH asked (time) AS (SELECT time FROM turns WHERE session_id = ?1 AND role = 'user' ORDER BY seq DESC LIMIT 1)
		SELECT hash, made_at FROM asked CROSS JOIN commits CROSS JOIN commit_files ON commit_hash = hash AND path = ?3
		WHERE repository_id = ?2 AND committed_at >= substr(time, 1, 19) AND made_at > time AND replaced_by IS NULL
			AND NOT EXISTS (SELECT 1 FROM session_files WHERE session_id = ?1 AND path = ?3)
		ORDER BY made_at DESC LIMIT 1`, s.ID, s.repositoryID, placed[0])
	if len(links) == 0 {
		return "", false, err
	}
	links[0].Source = Automatic
	return placed[0], true, errors.Join(tx.link(s.ID, links[0]), tx.dropStandIns(links[0].CommitHash))
}

func (e *Entry) reporterOf(p Print) string {
	switch {
	case e.Origin != FromImport:
		return "agent"
	case p.Turn == noTurn:
		return "hook"
	}
	return "transcript"
}

// addEdit stores an edit once, though the agent, its hook and its transcript may each report it. A second copy would
// still be unclaimed when the user types the same line.
func (tx *Tx) addEdit(s *Session, p Print, turn int, reporter string) error {
	repository, err := tx.repositoryID(p.Worktree)
	if err != nil {
		return err
	}
	at, _ := ParseTime(string(p.Time))
	others, err := queryColumn[[]byte](tx, `SELECT patch FROM edits WHERE session_id = ? AND path = ? AND time >= ? AND reporter <> ?
		ORDER BY time LIMIT ?`, s.ID, p.Path, min(p.Since, stamp.Of(at.Add(-freshness))), reporter, recentEdits)
	if err != nil || slices.ContainsFunc(others, func(other []byte) bool { return slices.Equal(lines.PatchOf(other).Changes(), p.Patch.Changes()) }) {
		return err
	}
	return tx.exec(`INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')`,
		s.ID, repository, p.Worktree.Root, p.Path, p.Time, turn, p.Since, p.Basis, reporter, p.Patch.Bytes())
}
