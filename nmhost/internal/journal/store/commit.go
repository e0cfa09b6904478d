package store

import (
	"context"
	"errors"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
)

// Commit is a git commit. Its JSON is a superset of AgentLog's.
type Commit struct {
	Hash    string `json:"commitHash"`
	Message string `json:"message"`
	// CommittedAt is empty while only the hash is known.
	CommittedAt stamp.Time `json:"committedAt"`
	AuthorName  string     `json:"authorName"`
	AuthorEmail string     `json:"authorEmail"`
	Files       []string   `json:"changedFiles"`
	// Repository is the root of the main worktree.
	Repository string `json:"workspacePath"`
	// ReplacedBy is the commit that an amend, a rebase or a squash made of this one.
	ReplacedBy string   `json:"replacedBy,omitempty"`
	SessionIDs []string `json:"sessionIds,omitzero"`
}

// LinkSource says why a session and a commit are linked.
type LinkSource string

// The sources of links.
const (
	Automatic LinkSource = "automatic"
	Manual    LinkSource = "manual"
	Pulled    LinkSource = "pulled"
	Imported  LinkSource = "imported"
	// Unbound records that the user parted the two. The view "bindings" leaves such rows out.
	Unbound LinkSource = "unbound"
)

// Link ties a session to a commit.
type Link struct {
	CommitHash string     `json:"commitHash"`
	Source     LinkSource `json:"source"`
	LinkedAt   stamp.Time `json:"createdAt"`
	// ReplacedBy is the commit that an amend, a rebase or a squash made of this one.
	ReplacedBy string `json:"replacedBy,omitempty"`
}

// Commit checks and masks a commit.
func (c *Cleaner) Commit(commit *Commit) {
	c.hash(&commit.Hash)
	c.Text("a commit's message", &commit.Message)
	c.Time("a commit's time", &commit.CommittedAt, "")
	c.Name("an author's name", &commit.AuthorName)
	c.Name("an author's address", &commit.AuthorEmail)
	c.files(commit.Files)
}

func (c *Cleaner) hash(hash *string) {
	var err error
	if *hash, err = checkHash(*hash); err != nil {
		c.fail(err)
	}
}

// The lengths of a hash: git's shortest abbreviation, and SHA-256.
const (
	minHashLength = 4
	maxHashLength = 64
)

// IsHash reports whether text could be a commit's hash, or the start of one.
func IsHash(text string) bool {
	_, err := checkHash(text)
	return err == nil
}

func checkHash(hash string) (string, error) {
	hash = strings.ToLower(strings.TrimSpace(hash))
	if len(hash) < minHashLength || len(hash) > maxHashLength || strings.Trim(hash, "0123456789abcdef") != "" {
		return "", invalid("%q is not a commit's hash", plaintext.Cut(hash, 80)).WithHint("Give at least its first four hex digits.")
	}
	return hash, nil
}

// abbreviations lists the shorter forms under which a commit may be stored: AgentLog's exports hold such.
func abbreviations(hash string) (shorter []string) {
	for length := minHashLength; length < len(hash); length++ {
		shorter = append(shorter, hash[:length])
	}
	return shorter
}

// putCommit stores a commit, or completes one of which only the hash was known. A repositoryID of 0 means none.
func (tx *Tx) putCommit(c Commit, repositoryID int64) error {
	if err := tx.indexCommit(c); err != nil {
		return err
	}
	err := tx.exec(`INSERT INTO commits (hash, repository_id, committed_at, author_name, author_email, replaced_by, message)
		VALUES (?, nullif(?, 0), ?, ?, ?, nullif(?, ''), ?)
		ON CONFLICT DO UPDATE SET
			repository_id = coalesce(excluded.repository_id, repository_id), committed_at = excluded.committed_at,
			author_name = iif(?4 = '', author_name, ?4), author_email = iif(?5 = '', author_email, ?5), message = iif(?7 = '', message, ?7)
		WHERE committed_at = ''`,
		c.Hash, repositoryID, c.CommittedAt, c.AuthorName, c.AuthorEmail, c.ReplacedBy, c.Message)
	if err != nil || len(c.Files) == 0 {
		return err
	}
	return tx.exec(`INSERT OR IGNORE INTO commit_files SELECT ?, value FROM json_each(?)`, c.Hash, jsonList(c.Files))
}

// link ties a session to a stored commit. Only the user's own word, Manual or Unbound, replaces an earlier link.
func (tx *Tx) link(sessionID string, link Link) error {
	return tx.exec(`INSERT INTO links VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET source = excluded.source, linked_at = excluded.linked_at WHERE excluded.source IN (?, ?)`,
		sessionID, link.CommitHash, link.Source, link.LinkedAt, Manual, Unbound)
}

// Commit reads the commit that a hash, or the start of one, names.
func (tx *Tx) Commit(hash string) (Commit, error) {
	hash, err := checkHash(hash)
	if err != nil {
		return Commit{}, err
	}
	found, err := queryColumn[string](tx, `SELECT hash FROM commits
		WHERE hash BETWEEN ?1 AND ?1 || 'g' OR hash IN (SELECT value FROM json_each(?2))
		ORDER BY length(hash) DESC LIMIT 2`, hash, jsonList(abbreviations(hash)))
	switch {
	case err != nil:
		return Commit{}, err
	case len(found) == 0:
		return Commit{}, failure{ErrNotFound, invalid("the journal has no commit %s", hash).
			WithHint("`nmhost journal sync` in its repository catches up on commits.")}
	case len(found) > 1 && !strings.HasPrefix(found[0], found[1]):
		return Commit{}, invalid("%s is the start of both %s and %s", hash, found[0], found[1]).WithHint("Give more of the hash.")
	}
	return tx.commit(found[0])
}

func (tx *Tx) commit(hash string) (Commit, error) {
	rows, err := queryRows(tx, func(c *Commit) []any {
		return []any{&c.Hash, &c.CommittedAt, &c.AuthorName, &c.AuthorEmail, &c.Message, &c.ReplacedBy, &c.Repository}
	}, `SELECT hash, committed_at, author_name, author_email, message, coalesce(replaced_by, ''), coalesce(root, '')
		FROM commits LEFT JOIN repositories ON id = repository_id WHERE hash = ?`, hash)
	if len(rows) == 0 {
		return Commit{}, errors.Join(err, ErrNotFound)
	}
	c := rows[0]
	var errs [2]error
	c.Files, errs[0] = queryColumn[string](tx, `SELECT path FROM commit_files WHERE commit_hash = ? ORDER BY path`, hash)
	c.SessionIDs, errs[1] = queryColumn[string](tx,
		`SELECT id FROM bindings JOIN sessions ON id = session_id WHERE commit_hash = ? ORDER BY created_at, number`, hash)
	return c, errors.Join(err, errs[0], errs[1])
}

// Commit reads the commit that a hash, or the start of one, names.
func (s *Store) Commit(ctx context.Context, hash string) (Commit, error) {
	return read(ctx, s, func(tx *Tx) (Commit, error) { return tx.Commit(hash) })
}

// CommitFilter picks the commits that meet all of its fields.
type CommitFilter struct {
	// Workspace is an absolute path in the commit's repository.
	Workspace string
	// Keyword holds terms that must each start the hash, or occur in the message, the author or a file's path.
	Keyword string
}

// Commits lists the commits that a filter picks and no rewrite has replaced, newest first.
func (s *Store) Commits(ctx context.Context, filter CommitFilter, paging Paging) (Page[Commit], error) {
	from, args := `FROM commits WHERE replaced_by IS NULL`, []any{}
	if filter.Workspace != "" {
		worktree, _ := Locate(filter.Workspace)
		from += ` AND repository_id IN (SELECT id FROM repositories WHERE git_dir = ? OR root = ?)`
		args = append(args, worktree.GitDir, filter.Workspace)
	}
	terms, err := termsOf(filter.Keyword)
	if err != nil {
		return Page[Commit]{}, err
	}
	for _, term := range terms {
		from += ` AND (instr(hash, lower(?)) = 1 OR instr(lower(message || ' ' || author_name || ' ' || author_email), lower(?))
			OR EXISTS (SELECT 1 FROM commit_files WHERE commit_hash = hash AND instr(lower(path), lower(?))))`
		args = append(args, term, term, term)
	}
	return read(ctx, s, func(tx *Tx) (Page[Commit], error) {
		if err := tx.checkWorkspace(filter.Workspace); err != nil {
			return Page[Commit]{}, err
		}
		return readPage(paging, tx.listing("hash", from, ` ORDER BY committed_at DESC, rowid DESC`, args), tx.commit)
	})
}
