// Package bisect finds the first commit at which a repro fails. It works in a worktree of its own, and leaves the
// user's checkout alone.
package bisect

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/repro"
)

// Search is a bisect of the repository that holds the working directory.
type Search struct {
	File      *repro.File
	Good, Bad string
	// Setup and Serve are for the shell.
	Setup, Serve string
	// Patience is how long a server may take to listen.
	Patience time.Duration
	Replay   func(ctx context.Context, baseURL string) (*repro.Outcome, error)
	Progress func(line string)
}

// search is a Search under way.
type search struct {
	Search
	tree *worktree
	// bug is how the bad commit failed.
	bug   *repro.Outcome
	tried []Attempt
}

// Run removes its worktree and ends its processes, however it ends.
func (s Search) Run(ctx context.Context) (*Result, error) {
	if err := checkFile(s.File); err != nil {
		return nil, err
	}
	checkout, err := git.Open(".")
	if err != nil {
		return nil, err
	}
	bad, goods, err := s.ends(ctx, checkout)
	if err != nil {
		return nil, err
	}
	tree, err := addWorktree(ctx, checkout.Root, bad)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err := tree.remove(ctx); err != nil {
			s.Progress(fmt.Sprintf("Warning: %s could not be removed: %v", tree.root, err))
		}
	}()
	under := &search{Search: s, tree: tree}
	if err := under.confirm(ctx, bad, goods); err != nil {
		return nil, err
	}
	return under.narrow(ctx, bad, goods)
}

// checkFile refuses at once what no commit could pass.
func checkFile(file *repro.File) error {
	unset := slices.DeleteFunc(repro.Secrets(file.Repro), func(name string) bool { return os.Getenv(name) != "" })
	switch {
	case !repro.CanPass(file.Repro):
		return errs.Errorf(errs.InvalidInput, "%s has no symptom and no expect, so no commit can pass it", file.Path).
			WithHint(`Add "expect": [{"action": "wait", "text": "what the good page shows"}].`)
	case strings.HasPrefix(strings.ToLower(file.URL), "file:"):
		return errs.Errorf(errs.InvalidInput, "%s starts at a file, which is the same at every commit", file.Path).
			WithHint("Change its url to the page's address on the server that --serve starts.")
	case len(unset) > 0:
		return errs.Errorf(errs.InvalidInput, "a secret's variable is unset: %s", strings.Join(unset, ", ")).WithHint("Set it to what was typed.")
	}
	return nil
}

// ends resolves the two ends. A good commit on another branch is replaced by those where the branches part.
func (s Search) ends(ctx context.Context, checkout git.Repository) (bad string, goods []string, err error) {
	if bad, err = checkout.Resolve(ctx, s.Bad); err != nil {
		return "", nil, err
	}
	good, err := checkout.Resolve(ctx, s.Good)
	if err != nil {
		return "", nil, err
	}
	bases, _ := checkout.Run(ctx, "merge-base", "--all", good, bad) // It fails if there is none.
	switch goods = strings.Fields(bases); {
	case len(goods) == 0:
		return "", nil, errs.Errorf(errs.InvalidInput, "--good %.12s and --bad %.12s share no history", good, bad).
			WithHint("Give an ancestor of --bad. A shallow clone needs `git fetch --unshallow`.")
	case goods[0] == bad:
		return "", nil, errs.Errorf(errs.InvalidInput, "--good %.12s is not older than --bad %.12s", good, bad).
			WithHint("--good is a commit from before the bug.")
	case goods[0] != good:
		s.Progress(fmt.Sprintf("--good is on another branch, so the search starts where they part, at %.12s.", goods[0]))
	}
	return bad, goods, nil
}

// confirm makes sure of both ends, since the search would name a commit all the same.
func (s *search) confirm(ctx context.Context, bad string, goods []string) error {
	const setupHint = `A worktree has only what is committed: no node_modules and no .env. Add them with --setup, as in 'npm ci && cp "$TABWIRE_CHECKOUT/.env" .'.`
	for _, commit := range append([]string{bad}, goods...) {
		flag, want, wrong, hint := "--good", Good, "fails too", "Give an older --good. If that error is not the bug's, put it in the file's ignore."
		if commit == bad {
			flag, want, wrong, hint = "--bad", Bad, "passes", "Uncommitted changes are not tested, and a flaky bug needs --times."
		}
		attempt, err := s.try(ctx, commit, "Checking "+flag)
		switch {
		case err != nil:
			return err
		case attempt.Mark == want:
			continue
		case attempt.Mark == Skip && attempt.Verdict == repro.Fail:
			wrong = "does not pass"
		case attempt.Mark == Skip:
			wrong, hint = "cannot be tested", setupHint
		}
		message := strings.TrimSuffix(fmt.Sprintf("%s %.12s %s: %s", flag, commit, wrong, attempt.Reason), ": ")
		return errs.Errorf(errs.InvalidInput, "%s", message).WithHint(hint)
	}
	return nil
}

// narrow lets the plumbing of `git bisect` choose each commit. That command itself writes refs, and in git 2.39 runs
// the user's reference-transaction hook whatever core.hooksPath says.
func (s *search) narrow(ctx context.Context, bad string, goods []string) (*Result, error) {
	list := func(options ...string) ([]string, error) {
		out, err := s.tree.git(ctx, slices.Concat([]string{"rev-list"}, options, []string{bad, "--not"}, goods, []string{"--"})...)
		return strings.Fields(out), err
	}
	for {
		suspects, err := list("--reverse", "--topo-order")
		if err != nil {
			return nil, err
		}
		untried := s.longestUntried(suspects)
		if len(untried) == 0 {
			return s.conclude(suspects), nil
		}
		// The neighbours of a commit that was skipped tend to be broken too.
		commit := untried[len(untried)/2]
		if len(untried) == len(suspects)-1 {
			halfway, err := list("--bisect")
			if err != nil {
				return nil, err
			}
			commit = halfway[0]
		}
		attempt, err := s.try(ctx, commit, fmt.Sprintf("%d commits left", len(suspects)))
		if err != nil {
			return nil, err
		}
		switch attempt.Mark {
		case Good:
			goods = append(goods, commit)
		case Bad:
			bad = commit
		}
	}
}

// longestUntried gives the longest stretch of commits of which none has been tried.
func (s *search) longestUntried(commits []string) (longest []string) {
	start := 0
	for i, commit := range commits {
		if slices.ContainsFunc(s.tried, func(attempt Attempt) bool { return attempt.Commit == commit }) {
			start = i + 1
		} else if i+1-start > len(longest) {
			longest = commits[start : i+1]
		}
	}
	return longest
}

func (s *search) conclude(suspects []string) *Result {
	if len(suspects) > 1 {
		return &Result{Candidates: suspects, Tried: s.tried}
	}
	return &Result{Commit: suspects[0], Tried: s.tried}
}
