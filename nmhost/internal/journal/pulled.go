package journal

import (
	"errors"
)

// Shared is a Change that takes in a session that someone published for a commit. Whatever it claims, it is
// marked as pulled, is bound to that commit alone, and changes no session that was made here.
type Shared struct {
	Worktree Worktree `json:"worktree"`
	Commit   Commit   `json:"commit"`
	Copy
	// Changed is set when the change is applied, and so stays false if it is spooled.
	Changed bool `json:"-"`
}

// Prepare implements Change.
func (p *Shared) Prepare(c *Cleaner) error {
	s := &p.Session
	link := Link{CommitHash: p.Commit.Hash, Source: Pulled}
	if len(s.Links) > 0 {
		link.LinkedAt = s.Links[0].LinkedAt
	}
	s.Origin, s.Workspace, s.Repository = FromPull, p.Worktree.Root, ""
	s.Links, s.Commits, s.CommitHash, s.UnboundFrom = []Link{link}, []Commit{p.Commit}, "", nil
	return p.Copy.Prepare(c)
}

// Apply implements Change.
func (p *Shared) Apply(tx *Tx) error {
	from := p.Session
	hash := from.Links[0].CommitHash
	ours, err := queryOne[bool](tx, `SELECT true FROM sessions WHERE id = ?1 AND origin <> 'pull'
		UNION SELECT true FROM deleted_sessions WHERE id = ?1`, from.ID)
	if err != nil || ours {
		return err
	}
	linked, err := queryOne[bool](tx, `SELECT true FROM links WHERE session_id = ? AND commit_hash = ?`, from.ID, hash)
	if err != nil {
		return err
	}
	if err := p.Copy.Apply(tx); err != nil {
		return err
	}
	updated, err := p.update(tx)
	p.Changed = !linked || updated || p.Outcome.Updated
	if err != nil || linked {
		return err
	}
	return tx.dropStandIns(hash)
}

// update takes what a later publication adds to a session that was pulled before.
func (p *Shared) update(tx *Tx) (updated bool, err error) {
	from := p.Session
	s, err := tx.sessionRow(from.ID)
	if err != nil {
		return false, err
	}
	if updated = from.ActiveAt > s.ActiveAt; updated {
		s.ActiveAt, s.DurationMs, s.Usage = from.ActiveAt, from.DurationMs, from.Usage
		s.Prompt, s.Task, s.Reasoning, s.Response = from.Prompt, from.Task, from.Reasoning, from.Response
		err = errors.Join(tx.updateSession(&s), tx.addFiles(s.ID, from.Files, from.ActiveAt), tx.indexFields(&s))
	}
	latest, failure := queryOne[string](tx, `SELECT `+asText(`max(time)`)+` FROM evidence WHERE session_id = ?`, s.ID)
	var later []Evidence
	for _, item := range from.Evidence {
		if string(item.Time) > latest {
			later = append(later, item)
		}
	}
	return updated || len(later) > 0, errors.Join(err, failure, tx.addEvidence(&s, later))
}
