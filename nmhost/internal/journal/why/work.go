package why

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/evidence"
	"tabwire/nmhost/internal/journal/store"
)

// Work is a request that led to a commit, and its session.
type Work struct {
	ID     string           `json:"id"`
	Origin store.Origin     `json:"origin"`
	Source string           `json:"source"`
	Model  string           `json:"model"`
	Link   store.LinkSource `json:"link"`
	Basis  store.Basis      `json:"basis"`
	// WroteLine says that this request wrote the very line that was asked about.
	WroteLine bool            `json:"wroteLine,omitempty"`
	Files     []store.Written `json:"files,omitempty"`
	// Earlier are the user's words before the request that led to no edit. FollowUps are later ones that time cannot part from it.
	Earlier   []string `json:"earlier,omitempty"`
	Prompt    string   `json:"prompt"`
	FollowUps []string `json:"followUps,omitempty"`
	Reasoning string   `json:"reasoning,omitempty"`
	Response  string   `json:"response,omitempty"`
	Note      string   `json:"note,omitempty"`
	Errors    []Error  `json:"errors"`
}

// Error is an error that the agent read before the commit.
type Error struct {
	Text string     `json:"text"`
	URL  string     `json:"url,omitempty"`
	Time stamp.Time `json:"time"`
	// Gone says that a later load was seen without it, and Verdict how. CameBack says that it occurred after that.
	Gone     bool   `json:"gone"`
	Verdict  string `json:"verdict,omitempty"`
	CameBack bool   `json:"cameBack,omitempty"`

	// outlived says that it occurred after the commit, so that a later verdict is about other work.
	outlived bool
}

// tell gives a commit its requests. For a line, these are the one that wrote it, or else those that may have.
func tell(ctx context.Context, db *store.Store, commit store.Commit, line place) (Commit, error) {
	told := Commit{Commit: commit, Sessions: []Work{}}
	if !db.Exists() {
		return told, nil
	}
	err := db.Read(ctx, func(tx *store.Tx) (err error) {
		if told.Proofs, err = tx.Proofs(commit.Hash); err != nil {
			return err
		}
		stored, err := tx.Commit(commit.Hash)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		told.Recorded, told.ReplacedBy, told.Repository = true, stored.ReplacedBy, stored.Repository
		var all, writers, possible []Work
		for _, id := range stored.SessionIDs {
			session, err := tx.Session(id, store.Whole)
			if err != nil {
				return err
			}
			if session.IsRepro() {
				continue
			}
			for _, request := range session.RequestsOf(stored.Hash) {
				work := workOf(session, request)
				if work.WroteLine = request.Wrote(line.path, line.number); work.WroteLine {
					writers = append(writers, work)
				}
				all = append(all, work)
			}
			if request, may := session.MayHaveWritten(stored.Hash, line.path); may {
				possible = append(possible, workOf(session, request))
			}
		}
		switch {
		case line.number == 0:
			told.Sessions = append(told.Sessions, all...)
		case len(writers) > 0:
			// What an agent saw in the browser may be in a session that has no request of its own.
			told.Sessions = append(writers, slices.DeleteFunc(possible, func(w Work) bool { return w.Prompt != "" || len(w.Errors) == 0 })...)
		default:
			told.Sessions = append(told.Sessions, possible...)
		}
		told.OtherRequests = max(0, len(all)-len(told.Sessions))
		return nil
	})
	return told, err
}

func workOf(s store.Session, r store.Request) Work {
	return Work{
		ID: s.ID, Origin: s.Origin, Source: s.Source, Model: s.Model, Link: r.Span.Link.Source, Basis: r.Basis, Files: r.Files,
		Earlier: r.Earlier, Prompt: r.Prompt, FollowUps: r.FollowUps, Reasoning: r.Reasoning, Response: r.Response, Note: s.Note,
		Errors: errorsOf(s.Evidence, r.Span),
	}
}

// errorsOf takes a verdict from after the commit too, since an agent may commit first and check then.
func errorsOf(items []store.Evidence, span store.Stretch) []Error {
	found, places := []Error{}, map[string]int{}
	for _, item := range items {
		place, known := places[item.Fingerprint]
		switch {
		case !known && item.Kind == evidence.KindError && span.Holds(item.Time):
			places[item.Fingerprint] = len(found)
			found = append(found, Error{Text: item.Text, URL: item.URL, Time: item.Time})
		case known && item.Kind == evidence.KindGone && item.Time <= span.Next && (item.Time <= span.Through || !found[place].outlived):
			found[place].Verdict, _, _ = strings.Cut(item.Text, "\n")
			found[place].Gone, found[place].CameBack = true, false
		case known && item.Kind == evidence.KindError:
			e := &found[place]
			e.CameBack, e.Gone, e.Verdict, e.outlived = e.CameBack || e.Gone, false, "", item.Time > span.Through
		}
	}
	return found
}
