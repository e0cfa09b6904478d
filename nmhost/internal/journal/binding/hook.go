package binding

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/hooks"
	"tabwire/nmhost/internal/journal/store"
)

// Hook handles a call of one of git's hooks, with its first argument and its input.
func (b Binder) Hook(ctx context.Context, name, argument, input string) error {
	head, err := b.readHead(ctx)
	if err != nil {
		return err
	}
	all := &batch{Binder: b}
	switch {
	// A rebase calls these hooks for each of its steps, and may yet be aborted. It reports the outcome at its end.
	case head.rebasing && argument != "rebase" && !strings.HasPrefix(head.last().Action(), "commit"):
	case name == hooks.PostRewrite:
		err = all.rewritten(ctx, argument, input)
	case name == hooks.PostMerge && argument == "1":
		err = head.rememberSquash()
	case name == hooks.PostMerge:
		err = all.merged(ctx, head)
	case name == hooks.PostCommit && head.last().Action() != "commit (amend)": // post-rewrite follows an amend.
		err = all.committed(ctx, head)
	}
	if err != nil {
		return err
	}
	return all.flush(ctx)
}

// head is the state of a worktree.
type head struct {
	hash string
	// gitDir is the worktree's own git directory.
	gitDir   string
	rebasing bool
	// moves are the latest entries of the reflog, if it is up to date.
	moves []git.Move
}

func (b Binder) readHead(ctx context.Context) (h head, err error) {
	moves := make(chan []git.Move, 1)
	go func() { moves <- b.Repository.Moves(ctx, "-3", "HEAD") }()
	out, err := b.Repository.Run(ctx, "rev-parse", "HEAD", "--absolute-git-dir")
	h.hash, h.gitDir, _ = strings.Cut(out, "\n")
	if h.moves = <-moves; h.last().Hash != h.hash {
		h.moves = nil
	}
	h.rebasing = slices.ContainsFunc([]string{"rebase-merge", "rebase-apply"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(h.gitDir, name))
		return err == nil
	})
	return h, err
}

func (h head) last() git.Move {
	if len(h.moves) == 0 {
		return git.Move{}
	}
	return h.moves[0]
}

// merged also looks at the commits that came in, since a server may have squashed or rebased ours.
func (b *batch) merged(ctx context.Context, h head) error {
	if strings.Contains(h.last().Reason, ": Merge made by") {
		if err := b.committed(ctx, h); err != nil {
			return err
		}
	}
	return b.catchUpOn(ctx, "--ignore-missing", "^ORIG_HEAD", h.hash, "--")
}

func (b *batch) committed(ctx context.Context, h head) error {
	commit, err := b.Repository.Commit(ctx, h.hash)
	if err != nil {
		return err
	}
	record := b.record(commit)
	if strings.Contains(h.last().Action(), "cherry-pick") {
		record = b.recordLate(commit)
		err = b.findEarlierForms(ctx, record)
	} else {
		record.Sources, err = b.squashed(ctx, h, commit)
	}
	// Not knowing the sources is no reason to lose the commit.
	if err != nil {
		record.Sources = nil
	}
	return b.add(ctx, record, commit)
}

// rewritten reads lines of an old hash and a new one. Several old ones lead to the same new one in a squash.
func (b *batch) rewritten(ctx context.Context, command, input string) error {
	var news, olds []string
	sources := map[string][]string{}
	for line := range strings.Lines(input) {
		if pair := strings.Fields(line); len(pair) >= 2 && store.IsHash(pair[0]) && store.IsHash(pair[1]) {
			if sources[pair[1]] == nil {
				news = append(news, pair[1])
			}
			olds, sources[pair[1]] = append(olds, pair[0]), append(sources[pair[1]], pair[0])
		}
	}
	commits, err := b.Repository.Commits(ctx, append(olds, news...)...)
	if err != nil {
		return err
	}
	byHash := map[string]git.Commit{}
	for _, commit := range commits {
		byHash[commit.Hash] = commit
	}
	if command == "rebase" && len(news) > 0 && len(byHash[news[0]].Parents) > 0 {
		// The new base may hold a squash of our earlier commits.
		if err := b.catchUpOn(ctx, "--ignore-missing", "^"+olds[0], byHash[news[0]].Parents[0], "--"); err != nil {
			return err
		}
	}
	for _, hash := range news {
		commit, found := byHash[hash]
		record := b.record(commit)
		if record.Sources = sources[hash]; command != "amend" {
			record = b.recordLate(commit)
			record.Sources, record.Replayed = withoutSkipped(commit, sources[hash], byHash), true
		}
		if found && len(record.Sources) > 0 {
			if err := b.add(ctx, record, commit); err != nil {
				return err
			}
		}
	}
	return nil
}
