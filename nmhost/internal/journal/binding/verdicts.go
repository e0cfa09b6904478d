package binding

import (
	"context"
	"slices"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/store"
)

// Changes that were tried in one piece may be committed in several, so a commit is also compared with a few recent
// runs that were not on its parent.
const (
	maxOtherBases = 3
	recentRun     = 7 * 24 * time.Hour
)

// verdictsFor lists the verdicts that concern a commit. Those that were given on its very code come under its hash.
func (b Binder) verdictsFor(ctx context.Context, record *store.Record, commit git.Commit) (concerning []store.Verdict) {
	// Without them the commit is recorded all the same, and its runs stay "with uncommitted changes".
	all, _ := b.Store.RecentVerdicts(ctx, b.Repository.Worktree)
	type run struct {
		repro string
		time  stamp.Time
	}
	settled := map[run]bool{}
	for _, v := range all {
		settled[run{v.Repro, v.Time}] = settled[run{v.Repro, v.Time}] || v.Changes == ""
	}
	changesSince, otherBases := map[string]string{}, 0
	for _, v := range slices.Backward(all) {
		open := !settled[run{v.Repro, v.Time}]
		rewritten := slices.Contains(record.Sources, v.Commit)
		follows := open && v.Time <= record.MadeAt && (rewritten || slices.Contains(commit.Parents, v.Commit))
		recent := open && v.Commit != "" && v.Time <= record.MadeAt && v.Time > stamp.Of(commit.MadeAt.Add(-recentRun))
		if _, compared := changesSince[v.Commit]; !compared && v.Commit != commit.Hash && (follows || rewritten || recent && otherBases < maxOtherBases) {
			if !follows && !rewritten {
				otherBases++
			}
			if changes, err := b.Repository.Changes(ctx, v.Commit, commit.Hash); err == nil {
				changesSince[v.Commit] = changes
			}
		}
		switch changes, compared := changesSince[v.Commit]; {
		case compared && changes == v.Changes && (open || rewritten):
			v.Code = store.Code{Commit: commit.Hash}
		case !follows && v.Commit != commit.Hash:
			continue
		}
		concerning = append(concerning, v)
	}
	slices.Reverse(concerning)
	return concerning
}
