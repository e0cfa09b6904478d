// Package why tells what led to a line, a file or a commit.
package why

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/journal/binding"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/hooks"
	"tabwire/nmhost/internal/journal/store"
)

// Answer is the story of a target.
type Answer struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Code is the text of the line.
	Code string `json:"code,omitempty"`
	// Uncommitted says that no commit has the line or the file yet.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Commits are newest first.
	Commits []Commit `json:"commits"`
	// More says that a file has commits past the limit.
	More bool `json:"more,omitempty"`
	// Warning says why the answer may be incomplete, as when the repository's commits go unrecorded.
	Warning string `json:"warning,omitempty"`

	// repository is where git found the commits.
	repository git.Repository
	// origin is where the line stands in the commit that wrote it.
	origin place
}

// Commit is a commit with its sessions.
type Commit struct {
	store.Commit
	// Recorded says that the journal knows the commit.
	Recorded bool   `json:"recorded"`
	Sessions []Work `json:"sessions"`
	// Proofs tell of the repros that ran on the commit, or just before it.
	Proofs []store.Proof `json:"proofs,omitempty"`
	// OtherRequests counts those that led to the commit, but not to the line that was asked about.
	OtherRequests int `json:"otherRequests,omitempty"`

	// Of a commit that is not recorded: its repository is switched off; someone else made it.
	off, foreign bool
}

// Ask explains FILE, FILE:LINE or a commit. A file's name wins over a commit's, and has at most limit commits.
func Ask(ctx context.Context, db *store.Store, target string, limit int) (answer Answer, err error) {
	path, line, err := splitLine(target)
	if err != nil {
		return answer, err
	}
	var commits []git.Commit
	if _, missing := os.Lstat(path); missing != nil && line == 0 {
		if commits, err = answer.findCommit(ctx, db, target); err != nil {
			return answer, err
		}
	}
	if commits == nil {
		if commits, err = answer.findInFile(ctx, path, line, limit); err != nil {
			return answer, err
		}
	}
	answer.Commits = []Commit{}
	for _, commit := range commits {
		if answer.repository.Root != "" {
			// An agent's sandbox may let the journal be read, but not written.
			if err := (binding.Binder{Store: db, Repository: answer.repository}).Refresh(ctx, commit); err != nil {
				answer.Warning = "Edits that were logged or imported later may be missing here: " + plaintext.OneLine(err.Error(), 300)
			}
		}
		told, err := tell(ctx, db, commit.Commit, answer.origin)
		if err != nil {
			return answer, err
		}
		answer.Commits = append(answer.Commits, told)
	}
	answer.explainMissing(ctx)
	return answer, nil
}

// explainMissing finds out what would bring in the commits that the journal lacks.
func (a *Answer) explainMissing(ctx context.Context) {
	if a.repository.Root != "" {
		if replaced := hooks.Replaced(ctx, a.repository); replaced != "" {
			a.Warning = replaced + " " + hooks.Remedy
		}
	}
	var isOwn func(git.Commit) bool
	for i := range a.Commits {
		if commit := &a.Commits[i]; !commit.Recorded {
			if isOwn == nil {
				isOwn = binding.Ownership(ctx, a.repository)
			}
			commit.off, commit.foreign = !hooks.IsOn(a.repository.Worktree), !isOwn(git.Commit{Commit: commit.Commit})
		}
	}
}

// splitLine also takes a column, as stacks have one.
func splitLine(target string) (path string, line int, err error) {
	parts := regexp.MustCompile(`^(.+?):(-?\d+)(:\d+)?$`).FindStringSubmatch(target)
	if _, missing := os.Lstat(target); missing == nil || parts == nil {
		return target, 0, nil
	}
	if line, err = strconv.Atoi(parts[2]); err != nil || line < 1 {
		return "", 0, errs.Errorf(errs.InvalidInput, "%s is not the number of a line", plaintext.Cut(parts[2], 40)).WithHint("Lines count from 1.")
	}
	return parts[1], line, nil
}

// findCommit asks git, then the journal, which also has the commits of other repositories and rewritten ones.
func (a *Answer) findCommit(ctx context.Context, db *store.Store, name string) ([]git.Commit, error) {
	if repository, err := git.Open("."); err == nil {
		if hash, err := repository.Resolve(ctx, name); err == nil {
			a.repository = repository
			commit, err := repository.Commit(ctx, hash)
			return []git.Commit{commit}, err
		}
	}
	if !store.IsHash(name) || !db.Exists() {
		return nil, nil
	}
	commit, err := db.Commit(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return []git.Commit{{Commit: commit}}, err
}

func (a *Answer) findInFile(ctx context.Context, path string, line, limit int) ([]git.Commit, error) {
	whole, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	repository, err := git.Open(filepath.Dir(whole))
	if info, _ := os.Lstat(whole); info != nil && info.IsDir() {
		repository, err = git.Open(whole)
	}
	if err != nil {
		return nil, err
	}
	a.File, _ = repository.Relative(whole)
	a.Line, a.repository = line, repository
	var hashes []string
	if _, unborn := repository.Resolve(ctx, "HEAD"); unborn == nil {
		hashes, err = a.trace(ctx, repository, limit)
	} else if errs.From(unborn).Code == errs.Unsupported {
		err = unborn
	}
	if _, missing := os.Lstat(whole); missing != nil && len(hashes) == 0 {
		return nil, errs.Errorf(errs.InvalidInput, "%q is neither a file nor a commit", plaintext.Cut(path, 200)).
			WithHint("Give FILE, FILE:LINE, a hash or a name such as HEAD.")
	}
	if err != nil {
		return nil, err
	}
	a.Uncommitted, a.More = len(hashes) == 0, len(hashes) > limit
	return repository.Commits(ctx, hashes[:min(len(hashes), limit)]...)
}

// trace gives the latest commits of a file, past renames, or the one that wrote a line.
func (a *Answer) trace(ctx context.Context, repository git.Repository, limit int) ([]string, error) {
	literal := ":(literal)" + a.File
	if a.Line == 0 {
		out, err := repository.Run(ctx, "log", "--follow", "--format=%H", "--max-count="+strconv.Itoa(limit+1), "--", literal)
		return strings.Fields(out), err
	}
	if tracked, err := repository.Run(ctx, "ls-files", "--", literal); err != nil || tracked == "" {
		return nil, err
	}
	found, err := findOrigin(ctx, repository, place{path: a.File, number: a.Line})
	if a.Code, a.origin = found.code, found.place; found.hash == "" {
		return nil, err
	}
	return []string{found.hash}, err
}
