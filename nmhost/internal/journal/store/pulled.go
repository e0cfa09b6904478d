package store

import (
	"cmp"
	"errors"
	"slices"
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
	s.Progress = nil // Whoever can push notes must not be able to hand the user's agent a task.
	s.Requests = slices.DeleteFunc(s.Requests, func(r Request) bool { return r.CommitHash != p.Commit.Hash })
	return p.Copy.Prepare(c)
}

// Apply implements Change.
func (p *Shared) Apply(tx *Tx) error {
	from := p.Session
	hash := from.Links[0].CommitHash
	ours, err := queryOne[bool](tx, `SELECT true FROM sessions WHERE id = ?1 AND origin <> 'pull'
		UNION SELECT true FROM former_ids WHERE id = ?1 UNION SELECT true FROM deleted_sessions WHERE id = ?1`, from.ID)
	if err != nil || ours {
		return err
	}
	linked, err := queryOne[bool](tx, `SELECT true FROM links WHERE session_id = ? AND commit_hash = ?`, from.ID, hash)
	if err != nil {
		return err
	}
	if err := p.follow(tx); err != nil {
		return err
	}
	if err := p.Copy.Apply(tx); err != nil {
		return err
	}
	p.Changed = p.Outcome.Added || len(p.Outcome.Gained) > 0
	if linked || from.IsRepro() {
		return nil
	}
	return tx.dropStandIns(hash)
}

// follow lets a later publication's texts replace an earlier one's. Its turns are seldom published, so a merge could
// not tell which text is the later, and its author's journal has them all.
func (p *Shared) follow(tx *Tx) error {
	from := &p.Session
	s, err := tx.sessionRow(from.ID)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil
	case err != nil:
		return err
	case from.ActiveAt <= s.ActiveAt:
		from.Tags = nil // Every pull reads this line again, and would bring back a tag that the user has removed.
		return nil
	}
	s.Prompt, s.Task = cmp.Or(from.Prompt, s.Prompt), cmp.Or(from.Task, s.Task)
	s.Reasoning, s.Response = cmp.Or(from.Reasoning, s.Reasoning), cmp.Or(from.Response, s.Response)
	return tx.updateSession(&s) // The merge sees the later time as a gain, and so indexes these.
}
