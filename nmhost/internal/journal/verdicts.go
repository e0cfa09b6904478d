package journal

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/store"
)

// codeTimeout bounds how long it may take to learn which code a server runs.
const codeTimeout = 10 * time.Second

// Trial is a repro's run that is under way. It is nil, and does nothing, where the journal is not switched on.
type Trial struct {
	repository Repository
	file, url  string
	metThere   bool
	// server is the checkout that serves the url, if one is known to, and before is its code.
	server store.Worktree
	before store.Code
}

// BeginTrial notes the code that a repro is about to run on. The verdict goes to its file's repository, or else to the caller's.
// metThere says that the url is on the origin that the file names.
func (s *Service) BeginTrial(ctx context.Context, file, url string, metThere bool) *Trial {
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
	t := &Trial{repository: repository, file: filepath.Base(file), url: url, metThere: metThere}
	if name, inside := repository.Relative(file); inside {
		t.file = name
	}
	if t.server, t.before, err = t.code(ctx); err != nil {
		slog.Warn("the verdict will not be in the journal", "error", err)
		return nil
	}
	return t
}

// code is empty unless a worktree of the repository serves the url.
func (t *Trial) code(ctx context.Context) (server store.Worktree, code store.Code, err error) {
	ctx, cancel := context.WithTimeout(ctx, codeTimeout)
	defer cancel()
	if server = t.repository.serving(ctx, t.url, t.metThere); server.GitDir == t.repository.GitDir {
		code, err = git.Repository{Worktree: server}.Code(ctx)
	}
	return server, code, err
}

// Remark says why a verdict on a local server is not about the caller's code, if it is not.
func (t *Trial) Remark() string {
	switch {
	case t == nil || t.server == t.repository.Worktree:
		return ""
	case t.server == store.Worktree{}:
		return "The journal names no commit, since nothing shows which checkout this server runs. Start it in yours, through `nmhost dev`."
	}
	return "The server runs " + t.server.Root + ", so this says nothing of the code in " + t.repository.Root + "."
}

// End records the verdict, and gives it back with its code and time, unless it is about another checkout. A failure to
// record is only logged.
func (t *Trial) End(ctx context.Context, verdict store.Verdict) store.Verdict {
	if t == nil {
		return store.Verdict{}
	}
	verdict.Code, verdict.Time, verdict.URL = t.before, stamp.Now(), t.url
	// Of an edit or another server during the run, nobody can say which steps met it.
	if server, after, err := t.code(ctx); server != t.server {
		verdict.Code, t.server = store.Code{}, store.Worktree{}
	} else if err != nil || after != t.before {
		verdict.Changes = store.UnknownChanges
	}
	if _, err := t.repository.service.db.Submit(ctx, &store.Replay{Worktree: t.repository.Worktree, File: t.file, Verdict: verdict}); err != nil {
		slog.Warn("the verdict was not recorded; `nmhost journal check` examines the journal", "error", err)
	}
	if t.server != (store.Worktree{}) && t.server != t.repository.Worktree {
		return store.Verdict{}
	}
	return verdict
}
