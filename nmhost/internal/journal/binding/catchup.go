package binding

import (
	"context"
	"strconv"
	"strings"
	"sync"

	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/hooks"
	"tabwire/nmhost/internal/journal/store"
)

// maxCaughtUp bounds the commits that a pull or a question has compared on the side. Sync has no bound.
const maxCaughtUp = 50

// catchUp binds by content alone the commits, parents first, that the journal has gained edits for. It records one
// that it doesn't know only if that has any of their lines.
func (b *batch) catchUp(ctx context.Context, commits []git.Commit, isOwn func(git.Commit) bool) error {
	for _, commit := range commits {
		record := b.recordLate(commit)
		record.ByContent = true
		c, err := b.newComparison(ctx, record, commit)
		if err == nil && !c.Recorded && c.isDue() {
			if err = b.findEarlierForms(ctx, record); len(record.Sources) > 0 && err == nil {
				c, err = b.newComparison(ctx, record, commit)
			}
		}
		if err != nil {
			return err
		}
		if !c.isDue() && (!b.credited || len(c.Edits) == 0) {
			continue
		}
		record.Foreign = !isOwn(commit)
		if err = c.run(ctx); err == nil && (c.Recorded || len(record.Credits) > 0) {
			err = b.put(ctx, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// catchUpOn takes the latest commits that rev-list gives for some arguments.
func (b *batch) catchUpOn(ctx context.Context, args ...string) error {
	out, err := b.Repository.Run(ctx, append([]string{"rev-list", "--reverse", "--topo-order", "--max-count=" + strconv.Itoa(maxCaughtUp)}, args...)...)
	if err != nil {
		return err
	}
	commits, err := b.Repository.Commits(ctx, strings.Fields(out)...)
	if err != nil {
		return err
	}
	ownership := sync.OnceValue(func() func(git.Commit) bool { return Ownership(ctx, b.Repository) })
	return b.catchUp(ctx, commits, func(commit git.Commit) bool { return ownership()(commit) })
}

// Refresh compares a commit with the edits that the journal has gained since it was made, or that no hook was there
// to compare it with. Earlier commits of its files go first, since they may have the better claim.
func (b Binder) Refresh(ctx context.Context, commit git.Commit) error {
	if !b.Store.Exists() {
		return nil
	}
	c, err := b.newComparison(ctx, b.recordLate(commit), commit)
	if err != nil || !c.isDue() || !c.Recorded && !hooks.IsOn(b.Repository.Worktree) {
		return err
	}
	oldest, _ := store.ParseTime(string(c.Edits[len(c.Edits)-1].Time))
	args := []string{"--max-age=" + strconv.FormatInt(max(0, oldest.Unix()-1), 10), commit.Hash + "^@", "--"}
	for _, path := range commit.Files[:min(len(commit.Files), maxCaughtUp)] {
		args = append(args, ":(literal)"+path)
	}
	all := &batch{Binder: b}
	if len(commit.Parents) > 0 {
		if err := all.catchUpOn(ctx, args...); err != nil {
			return err
		}
	}
	if err := all.catchUp(ctx, []git.Commit{commit}, Ownership(ctx, b.Repository)); err != nil {
		return err
	}
	return all.flush(ctx)
}
