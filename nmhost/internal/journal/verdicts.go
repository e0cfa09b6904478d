package journal

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/store"
)

// codeTimeout bounds how long git may take to say what a worktree holds.
const codeTimeout = 10 * time.Second

// Trial is a repro's run that is under way. It is nil, and does nothing, where the journal is not switched on.
type Trial struct {
	repository Repository
	file       string
	// local says that the worktree's code is what runs.
	local  bool
	before store.Code
}

// BeginTrial notes the code that a repro is about to run on: that of its file's repository, or else of the caller's.
func (s *Service) BeginTrial(ctx context.Context, file string, local bool) *Trial {
	if s == nil {
		return nil
	}
	file, _ = filepath.Abs(file)
	repository, err := s.Repository(filepath.Dir(file))
	if err != nil {
		repository, err = s.Repository("")
	}
	if err != nil || !repository.IsOn() {
		return nil
	}
	t := &Trial{repository: repository, file: filepath.Base(file), local: local}
	if name, inside := repository.Relative(file); inside {
		t.file = name
	}
	if t.before, err = t.code(ctx); err != nil {
		slog.Warn("the verdict will not be in the journal", "error", err)
		return nil
	}
	return t
}

func (t *Trial) code(ctx context.Context) (store.Code, error) {
	if !t.local {
		return store.Code{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, codeTimeout)
	defer cancel()
	return t.repository.Code(ctx)
}

// End records the verdict, and gives it back with its code and time. A failure to record is only logged.
func (t *Trial) End(ctx context.Context, verdict store.Verdict) store.Verdict {
	if t == nil {
		return store.Verdict{}
	}
	verdict.Code, verdict.Time = t.before, stamp.Now()
	// Of an edit during the run, nobody can say which steps met it.
	if after, err := t.code(ctx); err != nil || after != t.before {
		verdict.Changes = store.UnknownChanges
	}
	if _, err := t.repository.service.db.Submit(ctx, &store.Replay{Worktree: t.repository.Worktree, File: t.file, Verdict: verdict}); err != nil {
		slog.Warn("the verdict was not recorded; `nmhost journal check` examines the journal", "error", err)
	}
	return verdict
}
