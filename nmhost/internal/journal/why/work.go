package why

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/journal/evidence"
)

// Work is the part of a session that led to one commit.
type Work struct {
	ID     string             `json:"id"`
	Origin journal.Origin     `json:"origin"`
	Source string             `json:"source"`
	Model  string             `json:"model"`
	Link   journal.LinkSource `json:"link"`
	// Prompt began the session, and FollowUps are the user's later words that led to this commit.
	Prompt    string   `json:"prompt"`
	FollowUps []string `json:"followUps,omitempty"`
	Reasoning string   `json:"reasoning,omitempty"`
	Response  string   `json:"response,omitempty"`
	Note      string   `json:"note,omitempty"`
	Errors    []Error  `json:"errors"`
}

// Error is an error that the agent read before the commit.
type Error struct {
	Text string   `json:"text"`
	URL  string   `json:"url,omitempty"`
	Time api.Time `json:"time"`
	// Gone says that a later load was seen without it, and Verdict how. CameBack says that it occurred after that.
	Gone     bool   `json:"gone"`
	Verdict  string `json:"verdict,omitempty"`
	CameBack bool   `json:"cameBack,omitempty"`

	// outlived says that it occurred after the commit, so that a later verdict is about other work.
	outlived bool
}

func tell(ctx context.Context, store *journal.Store, commit journal.Commit) (Commit, error) {
	told := Commit{Commit: commit, Sessions: []Work{}}
	if !store.Exists() {
		return told, nil
	}
	err := store.Read(ctx, func(tx *journal.Tx) error {
		stored, err := tx.Commit(commit.Hash)
		if errors.Is(err, journal.ErrNotFound) {
			return nil
		}
		told.Recorded, told.ReplacedBy, told.Repository = true, stored.ReplacedBy, stored.Repository
		for _, id := range stored.SessionIDs {
			session, err := tx.Session(id, journal.Whole)
			if err != nil {
				return err
			}
			told.Sessions = append(told.Sessions, workOf(session, stored.Hash))
		}
		return err
	})
	return told, err
}

// never sorts after every time.
const never api.Time = "9"

// stretch is the time from a session's binding before a commit to the commit's own, and on to the next one.
type stretch struct{ after, through, next api.Time }

func (s stretch) holds(at api.Time) bool { return at > s.after && at <= s.through }

func stretchOf(s journal.Session, own journal.Link) stretch {
	span := stretch{through: own.LinkedAt, next: never}
	for i, link := range s.Links {
		switch {
		// A rewritten commit's work is its successor's. A link made by hand says nothing of when the work was done.
		case s.Commits[i].ReplacedBy != "", own.Source == journal.Manual, link.Source == journal.Manual:
		case link.LinkedAt < own.LinkedAt:
			span.after = max(span.after, link.LinkedAt)
		case link.LinkedAt > own.LinkedAt:
			span.next = min(span.next, link.LinkedAt)
		}
	}
	return span
}

func workOf(s journal.Session, hash string) Work {
	own := s.Links[slices.IndexFunc(s.Links, func(link journal.Link) bool { return link.CommitHash == hash })]
	span := stretchOf(s, own)
	work := Work{
		ID: s.ID, Origin: s.Origin, Source: s.Source, Model: s.Model, Link: own.Source, Prompt: s.Prompt,
		Reasoning: s.Reasoning, Response: s.Response, Note: s.Note, Errors: errorsOf(s.Evidence, span),
	}
	var reasoning []string
	response, respondedAt, wentOn := "", api.Time(""), false
	for _, turn := range s.Turns {
		wentOn = wentOn || turn.Role == journal.User && turn.Time > span.through
		if !span.holds(turn.Time) {
			continue
		}
		if turn.Role == journal.User && turn.Content != s.Prompt {
			work.FollowUps = append(work.FollowUps, turn.Content)
		}
		if turn.Role == journal.Assistant && turn.Content != "" {
			response, respondedAt = turn.Content, turn.Time
		}
		if turn.Reasoning != "" {
			reasoning = append(reasoning, turn.Reasoning)
		}
	}
	summedUp := false
	for _, intent := range s.Intents {
		if span.holds(intent.Time) && intent.Time >= respondedAt {
			response = intent.Task
		}
		summedUp = summedUp || span.holds(intent.Time)
		// An agent may commit first and sum up then, so a later summary is about other work only if there is any.
		wentOn = wentOn || intent.Time > span.through && (summedUp || span.next != never)
	}
	// The session's own fields hold its latest words, which may be about other work.
	if wentOn {
		work.Response = response
	}
	if wentOn || len(reasoning) > 0 {
		work.Reasoning = strings.Join(reasoning, "\n\n")
	}
	return work
}

// errorsOf takes a verdict from after the commit too, since an agent may commit first and check then.
func errorsOf(items []journal.Evidence, span stretch) []Error {
	found, places := []Error{}, map[string]int{}
	for _, item := range items {
		place, known := places[item.Fingerprint]
		switch {
		case !known && item.Kind == evidence.KindError && span.holds(item.Time):
			places[item.Fingerprint] = len(found)
			found = append(found, Error{Text: item.Text, URL: item.URL, Time: item.Time})
		case known && item.Kind == evidence.KindGone && item.Time <= span.next && (item.Time <= span.through || !found[place].outlived):
			found[place].Verdict, _, _ = strings.Cut(item.Text, "\n")
			found[place].Gone, found[place].CameBack = true, false
		case known && item.Kind == evidence.KindError:
			e := &found[place]
			e.CameBack, e.Gone, e.Verdict, e.outlived = e.CameBack || e.Gone, false, "", item.Time > span.through
		}
	}
	return found
}
