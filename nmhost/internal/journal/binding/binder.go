// Package binding works out how git made a commit, and has the journal record it.
package binding

import (
	"context"
	"errors"
	"strings"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/store"
)

// Binder records the commits of one repository.
type Binder struct {
	Store      *store.Store
	Repository git.Repository
	// Window is how lately a session that names no files must have been active.
	Window time.Duration
}

func (b Binder) record(commit git.Commit) *store.Record {
	now := stamp.Now()
	return &store.Record{Worktree: b.Repository.Worktree, Commit: commit.Commit, Summary: commit.Summary(), Window: b.Window, At: now, MadeAt: now}
}

// recordLate is record for work that was committed earlier. Git's times are whole seconds.
func (b Binder) recordLate(commit git.Commit) *store.Record {
	record := b.record(commit)
	endOf := func(second time.Time) stamp.Time {
		return min(stamp.Of(second.Add(time.Second-time.Millisecond)), record.MadeAt)
	}
	record.At, record.MadeAt = endOf(commit.AuthoredAt), max(endOf(commit.AuthoredAt), endOf(commit.MadeAt))
	record.Foreign = !strings.EqualFold(commit.AuthorEmail, commit.CommitterEmail)
	return record
}

// comparisonTimeout leaves a hook the time to record a commit of many large files.
const comparisonTimeout = 2 * time.Second

// batch writes records. One that has credits or verdicts goes at once, since the next commit's depend on them.
type batch struct {
	Binder
	waiting []store.Change
	spooled bool
	// credited says that a commit has gained credits, which a later one may have had.
	credited bool
}

func (b *batch) add(ctx context.Context, record *store.Record, commit git.Commit) error {
	c, err := b.newComparison(ctx, record, commit)
	if err != nil && !errors.Is(err, store.ErrBusy) {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, comparisonTimeout)
	defer cancel()
	// A commit that can't be compared now is recorded all the same, and compared when it is next asked about.
	if len(c.Edits) > 0 && c.run(limited) != nil {
		record.Credits, record.Explained = nil, nil
	}
	record.Verdicts = b.verdictsFor(ctx, record, commit)
	return b.put(ctx, record)
}

func (b *batch) put(ctx context.Context, record *store.Record) error {
	if b.waiting = append(b.waiting, record); len(record.Credits)+len(record.Verdicts) == 0 {
		return nil
	}
	b.credited = b.credited || len(record.Credits) > 0
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	if len(b.waiting) == 0 {
		return nil
	}
	spooled, err := b.Store.Submit(ctx, b.waiting...)
	b.waiting, b.spooled = nil, b.spooled || spooled
	return err
}
