package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
)

// The kinds of evidence that a repro's run leaves. An inconclusive one proves nothing, and leaves none.
const (
	KindPass = "pass"
	KindFail = "fail"
)

const (
	// reproPrefix starts the id of a session that holds one repro's verdicts, and the fingerprint of each.
	reproPrefix = "repro-"
	// isRepro and isVerdict hold for the rows of such a session, and for its evidence.
	isRepro   = `session_id GLOB '` + reproPrefix + `*'`
	isVerdict = `fingerprint >= '` + reproPrefix + `' AND fingerprint < 'repro.'`
	// reproTitle comes before the file's name in that session's prompt.
	reproTitle = "Repro "
	// maxRecentVerdicts bounds those that a new commit is compared with.
	maxRecentVerdicts = 500
)

// IsRepro reports whether the session is no conversation, and only holds the verdicts of a repro.
func (s Session) IsRepro() bool { return strings.HasPrefix(s.ID, reproPrefix) }

// Code is what a repro ran on. It is empty for a server that no worktree of the repository is known to run.
type Code struct {
	Commit string `json:"commit,omitempty"`
	// Changes is a digest of the uncommitted changes, if there were any.
	Changes string `json:"changes,omitempty"`
}

// UnknownChanges are the Changes that no commit can be shown to hold.
const UnknownChanges = "unknown"

// Verdict is a repro's run on some code. A commit that turns out to hold that code gets a Verdict of the same time.
type Verdict struct {
	// Repro is a digest of the repro's steps and checks.
	Repro string     `json:"repro"`
	Kind  string     `json:"kind"`
	Time  stamp.Time `json:"time"`
	Code
	URL string `json:"url,omitempty"`
	// Detail says what failed. It quotes the page.
	Detail string `json:"detail,omitempty"`
}

// Evidence is the form in which a verdict is stored, exported and shared: a first line for people, the detail
// below it, and the fingerprint "repro-REPRO:COMMIT:CHANGES".
func (v Verdict) Evidence() Evidence {
	return Evidence{
		Kind: v.Kind, Time: v.Time, URL: v.URL, Fingerprint: reproPrefix + v.Repro + ":" + v.Commit + ":" + v.Changes,
		Text: strings.TrimSpace(v.run().tell(English, false) + "\n" + v.Detail),
	}
}

// Verdict reads back what Verdict.Evidence wrote.
func (e Evidence) Verdict() (v Verdict, ok bool) {
	rest, ok := strings.CutPrefix(e.Fingerprint, reproPrefix)
	parts := strings.Split(rest, ":")
	if !ok || len(parts) != 3 || e.Kind != KindPass && e.Kind != KindFail || parts[1] != "" && !IsHash(parts[1]) {
		return v, false
	}
	_, detail, _ := strings.Cut(e.Text, "\n")
	return Verdict{Repro: parts[0], Kind: e.Kind, Time: e.Time, Code: Code{parts[1], parts[2]}, URL: e.URL, Detail: detail}, true
}

// verdicts reads, oldest first, the latest ones that meet a condition on evidence and sessions.
func (tx *Tx) verdicts(where string, args ...any) (found []Verdict, err error) {
	items, err := queryRows(tx, func(e *Evidence) []any { return []any{&e.Time, &e.Kind, &e.Fingerprint, &e.URL, &e.Text} },
		`SELECT time, kind, fingerprint, url, text FROM evidence CROSS JOIN sessions ON id = session_id
		WHERE `+where+` ORDER BY time DESC, seq DESC LIMIT `+jsonOf(maxRecentVerdicts), args...)
	for _, item := range slices.Backward(items) {
		if verdict, ok := item.Verdict(); ok {
			found = append(found, verdict)
		}
	}
	return found, err
}

// RecentVerdicts lists the user's own latest verdicts in a repository, oldest first.
func (s *Store) RecentVerdicts(ctx context.Context, w Worktree) ([]Verdict, error) {
	return read(ctx, s, func(tx *Tx) ([]Verdict, error) {
		return tx.verdicts(isVerdict+` AND +`+ofRepository+` AND origin = 'repro'`, w.GitDir)
	})
}

// Replay is a Change that adds a verdict to its repro's session, whoever ran it.
type Replay struct {
	Worktree Worktree `json:"worktree"`
	// File is the repro's name.
	File    string  `json:"file"`
	Verdict Verdict `json:"verdict"`
}

// Prepare implements Change.
func (r *Replay) Prepare(c *Cleaner) error {
	c.Text("a repro's name", &r.File)
	c.Text("a verdict", &r.Verdict.Detail)
	c.URL("a URL", &r.Verdict.URL)
	c.Time("the time of a verdict", &r.Verdict.Time, stamp.Now())
	r.Verdict.Detail, r.Verdict.URL = plaintext.Cut(r.Verdict.Detail, maxEvidenceChars), plaintext.Cut(r.Verdict.URL, maxEvidenceChars)
	return nil
}

// Apply implements Change.
func (r *Replay) Apply(tx *Tx) error {
	repository, err := tx.repositoryID(r.Worktree)
	if err != nil {
		return err
	}
	v := r.Verdict
	s, err := tx.reproSession(repository, v.Repro)
	if errors.Is(err, ErrNotFound) {
		s = Session{
			ID: reproPrefix + randomName(), Origin: FromRepro, CreatedAt: v.Time, ActiveAt: v.Time, Provider: Unknown, Model: Unknown,
			Source: string(FromRepro), Workspace: r.Worktree.Root, repositoryID: repository,
		}
		err = tx.insertSession(&s)
	}
	if err != nil {
		return err
	}
	s.Prompt = reproTitle + r.File
	// Running it again and again must not push an old failure out.
	latest, err := queryOne[string](tx, `SELECT kind || fingerprint FROM evidence WHERE session_id = ? ORDER BY time DESC, seq DESC LIMIT 1`, s.ID)
	if item := v.Evidence(); err == nil && latest != item.Kind+item.Fingerprint {
		err = tx.addEvidence(&s, []Evidence{item})
	}
	return errors.Join(err, tx.retell(&s, v.Commit, v.Time))
}

func (tx *Tx) reproSession(repository int64, repro string) (Session, error) {
	id, err := queryOne[string](tx, `SELECT id FROM evidence CROSS JOIN sessions ON id = session_id
		WHERE `+ofRepro+` AND +repository_id = ?2 AND origin = 'repro' LIMIT 1`, repro, repository)
	if err != nil {
		return Session{}, err
	}
	return tx.sessionRow(id)
}

// ofRepro picks the evidence of the repro whose digest is the first argument.
const ofRepro = `fingerprint >= '` + reproPrefix + `' || ?1 || ':' AND fingerprint < '` + reproPrefix + `' || ?1 || ';'`

// retell binds a repro's session to a commit, if the journal has that, and sums up its verdicts anew.
func (tx *Tx) retell(s *Session, hash string, at stamp.Time) error {
	linkErr := tx.exec(`INSERT OR IGNORE INTO links SELECT ?, hash, 'automatic', ? FROM commits WHERE hash = ?`, s.ID, at, hash)
	proof, err := tx.Proof(s.ID, []string{hash})
	s.Response, s.ActiveAt = proof.Story, max(s.ActiveAt, at)
	return errors.Join(linkErr, err, tx.updateSession(s), tx.indexFields(s))
}

// bindVerdicts binds the repros that ran on the commit or just before it, and credits it with the runs on its own code.
func (r *Record) bindVerdicts(tx *Tx, repository int64) error {
	for _, v := range r.Verdicts {
		s, err := tx.reproSession(repository, v.Repro)
		if errors.Is(err, ErrNotFound) {
			continue // It was deleted while the record waited.
		}
		item := v.Evidence()
		known, knownErr := queryOne[bool](tx, `SELECT true FROM evidence WHERE fingerprint = ? AND time = ? AND session_id = ?`, item.Fingerprint, item.Time, s.ID)
		if err = errors.Join(err, knownErr); err == nil && !known {
			err = tx.addEvidence(&s, []Evidence{item})
		}
		if err = cmp.Or(err, tx.retell(&s, r.Commit.Hash, r.At)); err != nil {
			return err
		}
	}
	return nil
}
