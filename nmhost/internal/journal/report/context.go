package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/journal/store"
)

// DefaultBudget is the size of a context, in characters.
const DefaultBudget = 16_000

// ContextFormats lists the formats of Context.
func ContextFormats() []string { return []string{"markdown", "json", "xml"} }

// ContextOptions say how to write a context. An empty format or language is the first of its list.
type ContextOptions struct {
	Format, Language string
	// Budget bounds the characters of the whole text. Zero means DefaultBudget.
	Budget int
	// MaxField bounds the characters of each recorded text. Zero means no bound.
	MaxField int
}

// Check reports an option that cannot be used.
func (o ContextOptions) Check() error {
	if _, err := choose("format", o.Format, ContextFormats()); err != nil {
		return err
	}
	if o.Budget < 0 || o.MaxField < 0 {
		return errs.Errorf(errs.InvalidInput, "a size must not be negative")
	}
	_, err := wordsFor(o.Language)
	return err
}

// Subject is what a context is about: sessions, oldest first, and their commits.
type Subject struct {
	Commits  []store.Commit
	Sessions []store.Session
}

// Find reads a commit with the requests that led to it, or a session with its commits. A name that could be the
// start of either is a commit's, unless it is a session's whole id.
func Find(ctx context.Context, db *store.Store, name string) (subject Subject, err error) {
	err = db.Read(ctx, func(tx *store.Tx) error {
		id, err := tx.ResolveID(name)
		if id != name && store.IsHash(name) {
			commit, commitErr := tx.Commit(name)
			if commitErr == nil {
				subject.Commits = []store.Commit{commit}
				err := subject.read(tx, commit.SessionIDs...)
				for i, session := range subject.Sessions {
					if !session.IsRepro() {
						subject.Sessions[i] = session.Narrowed(session.RequestsOf(commit.Hash))
					}
				}
				return err
			}
			if !errors.Is(commitErr, store.ErrNotFound) || errors.Is(err, store.ErrNotFound) {
				return commitErr
			}
		}
		if err == nil {
			err = subject.read(tx, id)
		}
		if err == nil {
			subject.Sessions[0].Requests = nil
			subject.Commits = slices.DeleteFunc(subject.Sessions[0].Commits, func(c store.Commit) bool { return c.ReplacedBy != "" })
		}
		return err
	})
	return subject, err
}

func (s *Subject) read(tx *store.Tx, ids ...string) error {
	for _, id := range ids {
		session, err := tx.Session(id, store.Whole)
		if err != nil {
			return err
		}
		s.Sessions = append(s.Sessions, session)
	}
	return nil
}

// Context writes a prompt for a new conversation. To fit the budget it gives up the conversation first, then
// the other details, and only then shortens the request and the outcome, or leaves out the oldest sessions.
func Context(subject Subject, options ContextOptions) (string, error) {
	if err := options.Check(); err != nil {
		return "", err
	}
	w, _ := wordsFor(options.Language)
	format, _ := choose("format", options.Format, ContextFormats())
	budget, field := cmp.Or(options.Budget, DefaultBudget), cmp.Or(options.MaxField, math.MaxInt)
	needed := 0
	for _, allowed := range allowances(budget, len(subject.Sessions)) {
		allowed.core, allowed.detail = min(allowed.core, field), min(allowed.detail, field)
		text, err := allowed.document(subject, w).render(format, w)
		if needed = plaintext.Length(text); err != nil || needed <= budget {
			return text, err
		}
	}
	return "", errs.Errorf(errs.InvalidInput, "a budget of %d characters cannot hold the request and the outcome", budget).
		WithHint(fmt.Sprintf("Allow at least %d.", needed))
}

// allowance bounds the parts of a context.
type allowance struct {
	// core is the length of a request or an outcome, and detail that of any other text.
	core, detail int
	// turns and items are the lengths of the conversation and of the other lists.
	turns, items int
	sessions     int
	// cut is set once anything was shortened.
	cut bool
}

// allowances lists ever smaller ones.
func allowances(budget, sessions int) []allowance {
	const (
		all          = math.MaxInt
		shortestCore = 60
	)
	core := max(budget/3/max(sessions, 1), shortestCore)
	list := []allowance{{core: all, detail: all, turns: all, items: all, sessions: sessions}}
	for _, step := range [][3]int{
		{2000, all, all}, {600, all, 100}, {600, 80, 40}, {600, 40, 40}, {600, 20, 20}, {600, 8, 20}, {600, 3, 10}, {600, 0, 10}, {200, 0, 5}, {80, 0, 2}, {0, 0, 0},
	} {
		list = append(list, allowance{core: core, detail: step[0], turns: step[1], items: step[2], sessions: sessions})
	}
	for core > shortestCore || sessions > 1 {
		if core > shortestCore {
			core = max(core*3/4, shortestCore)
		} else {
			sessions = sessions * 3 / 4
		}
		list = append(list, allowance{core: core, sessions: sessions})
	}
	return list
}
