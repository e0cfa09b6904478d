package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/lines"
)

// maxCandidates is how many of a file's edits a commit is compared with, so that the hook's time has a bound.
const maxCandidates = 200

// Credit is the part of an edit that a commit carries in one file.
type Credit struct {
	Edit  int64         `json:"edit"`
	Path  string        `json:"path"`
	Lines []lines.Range `json:"lines"`
	// Marks are places in the edit's patch. They are nil where another journal gave the credit.
	Marks []int `json:"marks"`
}

// Carrier is a commit that has a part of an edit.
type Carrier struct {
	Hash string
	Credit
}

// Candidate is an edit that a commit may carry.
type Candidate struct {
	ID             int64
	Worktree, Path string
	Time           stamp.Time
	// Patch is empty for an edit that another journal told of.
	Patch    lines.Patch
	Carriers []Carrier
}

// Candidates is what the journal has to compare a commit with.
type Candidates struct {
	// Edits are newest first.
	Edits []Candidate
	// Sources are the commits that it was made of, and Previous is the time of the repository's commit before it.
	Sources  []string
	Previous stamp.Time
	// Recorded says that the journal has the commit. Latest is the greatest of the edits' ids, and Compared what that was last time.
	Recorded         bool
	Latest, Compared int64
}

// Candidates lists the earlier edits of a record's files, and those that its sources carry. With anyFile, it adds the
// repository's latest, since a new file may have had another name.
func (s *Store) Candidates(ctx context.Context, r *Record, anyFile bool) (Candidates, error) {
	if err := s.FollowMove(ctx, r.Worktree.Root); err != nil {
		return Candidates{}, err
	}
	return read(ctx, s, func(tx *Tx) (c Candidates, err error) {
		hash, madeAt, gitDir := r.Commit.Hash, r.MadeAt, r.Worktree.GitDir
		stored, err := queryRows(tx, func(at *stamp.Time) []any { return []any{at, &c.Compared} },
			`SELECT made_at, last_edit FROM commits WHERE hash = ?`, hash)
		if err != nil {
			return c, err
		}
		c.Recorded, madeAt = len(stored) > 0, cmp.Or(append(stored, madeAt)...)
		if c.Sources, err = queryColumn[string](tx, `SELECT hash FROM commits WHERE replaced_by = ?`, hash); err != nil {
			return c, err
		}
		c.Sources = append(c.Sources, r.Sources...)
		ids, err := queryColumn[int64](tx, `
			SELECT e.id FROM json_each(?2) f CROSS JOIN edits e ON e.id IN (
				SELECT id FROM edits WHERE `+ofRepository+` AND path = f.value AND since <= ?3 ORDER BY id DESC LIMIT ?4)
			UNION SELECT edit_id FROM credits WHERE commit_hash IN (SELECT value FROM json_each(?5))
			UNION SELECT id FROM (SELECT id, since FROM edits WHERE `+ofRepository+` AND ?6 ORDER BY id DESC LIMIT ?7) WHERE since <= ?3`,
			gitDir, jsonList(r.Commit.Files), madeAt, maxCandidates, jsonList(append([]string{hash}, c.Sources...)), anyFile, recentEdits)
		if len(ids) == 0 {
			return c, err
		}
		c.Latest = slices.Max(ids)
		if c.Edits, err = tx.candidates(ids); err != nil {
			return c, err
		}
		c.Previous, err = queryOne[stamp.Time](tx, `SELECT committed_at FROM commits WHERE `+ofRepository+` AND committed_at < ?2
			ORDER BY committed_at DESC LIMIT 1`, gitDir, r.Commit.CommittedAt)
		return c, err
	})
}

func (tx *Tx) candidates(ids []int64) (edits []Candidate, err error) {
	type row struct {
		Candidate
		carrier Carrier
		patch   []byte
	}
	// A commit that the user has parted from a session has none of its lines.
	rows, err := queryRows(tx, func(r *row) []any {
		c := &r.carrier
		return []any{&r.ID, &r.Worktree, &r.Path, &r.Time, &r.patch, &c.Hash, &c.Path, jsonColumn{&c.Lines}, jsonColumn{&c.Marks}}
	}, `SELECT id, worktree, e.path, time, patch, coalesce(commit_hash, ''), coalesce(c.path, ''), coalesce(lines, 'null'), coalesce(marks, 'null')
		FROM edits e LEFT JOIN credits c ON edit_id = id
			AND EXISTS (SELECT 1 FROM bindings b WHERE b.session_id = e.session_id AND b.commit_hash = c.commit_hash)
		WHERE id IN (SELECT value FROM json_each(?)) ORDER BY time DESC, id DESC`, jsonList(ids))
	for _, r := range rows {
		if len(edits) == 0 || edits[len(edits)-1].ID != r.ID {
			r.Patch = lines.PatchOf(r.patch)
			edits = append(edits, r.Candidate)
		}
		if last := &edits[len(edits)-1]; r.carrier.Hash != "" {
			last.Carriers = append(last.Carriers, r.carrier)
		}
	}
	return edits, err
}

// isCredited holds for a row of links, named l, whose commit carries lines of its session.
const isCredited = `EXISTS (SELECT 1 FROM credits c CROSS JOIN edits e ON e.id = edit_id
	WHERE c.commit_hash = l.commit_hash AND e.session_id = l.session_id AND basis IN ('patch', 'worktree'))`

// bindCredited replaces what an earlier comparison found, and binds the sessions whose lines the commit carries.
func (r *Record) bindCredited(tx *Tx) error {
	hash := r.Commit.Hash
	err := tx.exec(`UPDATE commits SET made_at = iif(made_at = '', ?, made_at), last_edit = max(last_edit, ?) WHERE hash = ?`,
		cmp.Or(r.MadeAt, r.At), r.Compared, hash)
	if err != nil || r.Compared == 0 {
		return err
	}
	var ids []int64
	for _, credit := range r.Credits {
		ids = append(ids, credit.Edit)
	}
	err = errors.Join(
		tx.exec(`DELETE FROM links AS l WHERE commit_hash = ? AND source = 'automatic' AND `+isCredited+`
			AND session_id NOT IN (SELECT session_id FROM edits WHERE id IN (SELECT value FROM json_each(?)))
			AND session_id NOT IN (SELECT session_id FROM credits JOIN edits ON id = edit_id WHERE commit_hash = l.commit_hash AND marks = 'null')`,
			hash, jsonList(ids)),
		tx.exec(`DELETE FROM credits WHERE commit_hash = ? AND marks <> 'null'`, hash))
	for _, credit := range r.Credits {
		err = errors.Join(err, tx.addCredit(hash, credit))
	}
	return errors.Join(err, tx.exec(`INSERT OR IGNORE INTO links SELECT id, ?, iif(origin = 'pull', 'pulled', 'automatic'), ? FROM sessions
		WHERE id IN (SELECT session_id FROM edits WHERE id IN (SELECT value FROM json_each(?)))`, hash, r.At, jsonList(ids)))
}

// addCredit passes over an edit whose session was deleted while the record waited.
func (tx *Tx) addCredit(hash string, c Credit) error {
	return tx.exec(`INSERT OR IGNORE INTO credits SELECT ?, id, ?, ?, ? FROM edits WHERE id = ?`, hash, c.Path, jsonOf(c.Lines), jsonOf(c.Marks), c.Edit)
}
