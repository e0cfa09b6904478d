package store

import (
	"errors"
	"strings"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
)

// maxStandInFiles keeps the entry for a commit of a whole vendored tree short.
const maxStandInFiles = 200

// Record is a Change that stores a commit and binds its sessions. Applying it again changes nothing.
type Record struct {
	Worktree Worktree `json:"worktree"`
	Commit   Commit   `json:"commit"`
	// Summary tells the diff, for the entry that stands in when no session is bound.
	Summary string `json:"summary"`
	// At is when the work was committed. Later activity doesn't count.
	At stamp.Time `json:"at"`
	// Window is how long before At a session that names no files must have been active.
	Window time.Duration `json:"window"`
	// Sources are the commits that this one was made of, and whose links it takes over.
	Sources []string `json:"sources,omitempty"`
	// Copied says that the sources live on, as they do after a cherry-pick.
	Copied bool `json:"copied,omitempty"`
	// Replayed says that the commit holds no new work, so sessions are sought only if no source is known.
	Replayed bool `json:"replayed,omitempty"`
	// Foreign says that someone else wrote the commit, so no session is sought.
	Foreign bool `json:"foreign,omitempty"`
	// MadeAt is when git made this form of the commit. No later edit is in it.
	MadeAt stamp.Time `json:"madeAt,omitempty"`
	// Compared is the latest edit that the commit was compared with, and Credits is what that found. Without one,
	// earlier credits stay.
	Compared int64    `json:"compared,omitempty"`
	Credits  []Credit `json:"credits,omitempty"`
	// Explained are the files that credits account for entirely. Opaque ones could not be compared.
	Explained []string `json:"explained,omitempty"`
	Opaque    []string `json:"opaque,omitempty"`
	// ByContent says that no session is bound by time.
	ByContent bool `json:"byContent,omitempty"`
	// Verdicts are those that concern the commit. They come from the journal, so they are masked already.
	Verdicts []Verdict `json:"verdicts,omitempty"`
}

// Prepare implements Change.
func (r *Record) Prepare(c *Cleaner) error {
	c.Commit(&r.Commit)
	c.Text("a commit's summary", &r.Summary)
	c.Time("the time of a commit", &r.At, stamp.Now())
	return nil
}

// Apply implements Change.
func (r *Record) Apply(tx *Tx) error {
	repository, err := tx.repositoryID(r.Worktree)
	if err != nil {
		return err
	}
	if err := tx.putCommit(r.Commit, repository); err != nil {
		return err
	}
	known, err := r.takeOverLinks(tx)
	if err == nil {
		err = r.bindCredited(tx)
	}
	if err == nil && !r.Foreign && !r.ByContent && (!r.Replayed || !known) {
		err = r.bindActive(tx, repository)
	}
	if err != nil {
		return err
	}
	return errors.Join(r.standIn(tx, repository), r.bindVerdicts(tx, repository))
}

// takeOverLinks copies those links of the sources that no lines account for, and reports whether the journal knows
// any source. A session that was parted from one source and bound to another is bound.
func (r *Record) takeOverLinks(tx *Tx) (known bool, err error) {
	if len(r.Sources) == 0 {
		return false, nil
	}
	hash := r.Commit.Hash
	sources, err := queryColumn[string](tx, `SELECT hash FROM commits WHERE hash IN (SELECT value FROM json_each(?)) AND hash <> ?`,
		jsonList(r.Sources), hash)
	if err != nil || len(sources) == 0 {
		return false, err
	}
	if !r.Copied {
		for _, source := range sources {
			err = errors.Join(err, tx.dropStandIns(source), tx.exec(`UPDATE commits SET replaced_by = ? WHERE hash = ?`, hash, source))
		}
		// A rewrite can arrive back at a commit that an earlier one replaced.
		err = errors.Join(err, tx.exec(`UPDATE commits SET replaced_by = NULL WHERE hash = ?`, hash))
	}
	return true, errors.Join(err, tx.exec(`INSERT INTO links
		SELECT session_id, ?1, CASE WHEN max(l.source = 'manual') THEN 'manual' ELSE min(l.source) END, max(linked_at)
		FROM links l JOIN sessions ON id = session_id
		WHERE commit_hash IN (SELECT value FROM json_each(?2)) AND NOT (`+isBareStandIn+` AND l.source <> 'unbound')
			AND (l.source IN ('manual', 'unbound') OR NOT `+isCredited+`)
		GROUP BY session_id
		ON CONFLICT DO UPDATE SET source = excluded.source WHERE links.source = 'automatic'`, hash, jsonList(sources)))
}

// bindActive binds by time the sessions whose changes the journal cannot tell. The time of a link is where the
// session's next stretch of work begins; for a manual link, which may be made much later, the commit's time is.
// One that names no files has no part in a commit whose every line is accounted for, unless it used the browser.
func (r *Record) bindActive(tx *Tx, repository int64) error {
	at, _ := ParseTime(string(r.At))
	return tx.exec(`WITH active (id, since) AS (
			SELECT id, '' FROM sessions
			WHERE id IN (SELECT session_id FROM commit_files CROSS JOIN session_files USING (path) WHERE commit_hash = ?1
					AND (blind OR path IN (SELECT value FROM json_each(?6))) AND path NOT IN (SELECT value FROM json_each(?5)))
				AND +repository_id = ?2
			UNION ALL
			SELECT id, ?4 FROM sessions s
			WHERE repository_id = ?2 AND active_at > ?4 AND NOT EXISTS (SELECT 1 FROM session_files WHERE session_id = s.id)
				AND (?7 OR EXISTS (SELECT 1 FROM evidence WHERE session_id = s.id))
		), candidates (id, created_at, active_at, after) AS (
			SELECT id, created_at, active_at, max(since, coalesce((
				SELECT max(time) FROM (
					SELECT iif(b.source = 'manual' AND committed_at <> '', min(linked_at, substr(committed_at, 1, 20) || '999Z'), linked_at) AS time
					FROM bindings b JOIN commits ON hash = commit_hash WHERE session_id = s.id
				) WHERE time <= ?3), ''))
			FROM active CROSS JOIN sessions s USING (id) WHERE origin IN ('agent', 'import')
		)
		INSERT INTO links SELECT id, ?1, 'automatic', ?3 FROM candidates c
		WHERE active_at > after AND created_at <= ?3 AND (active_at <= ?3 OR created_at > after
			OR EXISTS (SELECT 1 FROM turns WHERE session_id = c.id AND time > after AND time <= ?3)
			OR EXISTS (SELECT 1 FROM evidence WHERE session_id = c.id AND time > after AND time <= ?3)
			OR EXISTS (SELECT 1 FROM session_files WHERE session_id = c.id AND touched_at > after AND touched_at <= ?3))
		ON CONFLICT DO UPDATE SET linked_at = max(linked_at, excluded.linked_at) WHERE source = 'automatic'`,
		r.Commit.Hash, repository, r.At, stamp.Of(at.Add(-r.Window)), jsonList(r.Explained), jsonList(r.Opaque),
		len(r.Explained) < max(1, len(r.Commit.Files)))
}

// standIn gives a commit that has no session an entry of its own, and takes that away from one that has.
func (r *Record) standIn(tx *Tx, repository int64) error {
	hash := r.Commit.Hash
	explained, err := queryOne[bool](tx, `SELECT true FROM links l JOIN sessions ON id = session_id
		WHERE commit_hash = ? AND (l.source <> 'unbound') = (origin <> 'commit') AND NOT `+isRepro, hash)
	if err != nil || explained {
		return errors.Join(err, tx.dropStandIns(hash))
	}
	id := "commit-" + hash[:min(len(hash), 12)]
	made, err := queryOne[bool](tx, `SELECT true FROM sessions WHERE id = ?1 UNION SELECT true FROM deleted_sessions WHERE id = ?1
		UNION SELECT true FROM bindings WHERE commit_hash = ?2 AND NOT `+isRepro, id, hash)
	if err != nil || made {
		return err
	}
	subject, body, _ := strings.Cut(r.Commit.Message, "\n")
	s := Session{
		ID: id, Origin: FromCommit, CreatedAt: r.At, ActiveAt: r.At, Provider: Unknown, Model: Unknown, Source: "git",
		Workspace: r.Worktree.Root, Prompt: subject, Reasoning: plaintext.Cut(strings.TrimSpace(body), runningTextBytes),
		Response: r.Summary, repositoryID: repository,
	}
	if err := tx.insertSession(&s); err != nil {
		return err
	}
	return errors.Join(tx.addFiles(id, r.Commit.Files[:min(len(r.Commit.Files), maxStandInFiles)], r.At), tx.indexFields(&s),
		tx.link(id, Link{CommitHash: hash, Source: Automatic, LinkedAt: r.At}))
}

// isBareStandIn holds for a row of sessions that was made from a commit, and to which nobody has added since.
const isBareStandIn = `(origin = 'commit' AND note = '' AND turn_count = 0 AND task = ''
	AND NOT EXISTS (SELECT 1 FROM tags WHERE tags.session_id = sessions.id))`

func (tx *Tx) dropStandIns(hash string) error {
	ids, err := queryColumn[string](tx, `SELECT id FROM bindings b JOIN sessions ON id = session_id
		WHERE commit_hash = ? AND b.source = 'automatic' AND `+isBareStandIn, hash)
	for i := 0; err == nil && i < len(ids); i++ {
		err = tx.deleteSession(ids[i], false)
	}
	return err
}
