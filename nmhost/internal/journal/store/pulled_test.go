package store

import (
	"slices"
	"testing"
)

func TestAPublicationAddsAndBlanksNothing(t *testing.T) {
	s := newStore(t)
	pull := func(published Session) bool {
		published.ID, published.CreatedAt = "theirs", "2026-03-01T10:00:00Z"
		change := &Shared{Commit: Commit{Hash: "abc1234"}, Copy: Copy{Session: published}}
		ok(t, s.Apply(t.Context(), change))
		return change.Changed
	}
	one, two, three := Intent{"one", "2026-03-01T10:01:00.000Z"}, Intent{"two", "2026-03-01T10:02:00.000Z"}, Intent{"three", "2026-03-01T10:03:00.000Z"}
	first := Session{ActiveAt: two.Time, Prompt: "Fix it", Reasoning: "A null", Response: "two", Tags: []string{"bug"}, Intents: []Intent{one, two}}
	// A publication has only the latest summaries.
	second := Session{ActiveAt: three.Time, Response: "wombat", Intents: []Intent{two, three}}
	pull(first)
	_, err := s.SetTags(t.Context(), "theirs", []string{"mine"})
	ok(t, err)
	if !pull(second) || pull(first) || pull(second) {
		t.Error("only the later publication is news, and only once")
	}
	got := whole(t, s, "theirs")
	if !slices.Equal(got.Intents, []Intent{one, two, three}) || got.Prompt != "Fix it" || got.Reasoning != "A null" || got.Response != "wombat" ||
		!slices.Equal(got.Tags, []string{"mine"}) || found(t, s, Filter{Keyword: "wombat"}) != "theirs" {
		t.Errorf("%+v", got)
	}
}

func TestACopiedCommitWithoutATimeKeepsItsWords(t *testing.T) {
	s := newStore(t)
	commits := []Commit{{Hash: "abc1234", Message: "Fix the cart", AuthorName: "Dev"}}
	ok(t, s.Apply(t.Context(), &Copy{Session: Session{ID: "theirs", CreatedAt: "2026-03-01T10:00:00Z", CommitHash: "abc1234", Commits: commits}}))
	if got := whole(t, s, "theirs").Commits[0]; got.Message != "Fix the cart" || got.AuthorName != "Dev" {
		t.Errorf("%+v", got)
	}
}
