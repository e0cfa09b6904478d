// Package trail remembers, in bounded memory, what was done in each tab since a load and which errors followed.
package trail

import (
	"maps"
	"slices"
	"sync"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

const (
	maxTabs = 50
	// maxPages bounds the documents that a tab, or a trail, remembers.
	maxPages = 100
)

// Store holds the trails of a browser's tabs. Its zero value is ready, and it is safe for concurrent use.
type Store struct {
	mu   sync.Mutex
	tabs map[string]*tab
	uses int64
	off  bool
}

type tab struct {
	// earlier is the last trail before current that had a step.
	current, earlier *trail
	// seen tells a late word of a document that is over from the first word of a new one.
	seen      []string
	clearedAt float64
	usedAt    int64
}

func now() float64 { return float64(time.Now().UnixMilli()) }

// change runs edit on a tab, unless trails are switched off.
func (s *Store) change(tabID string, edit func(*tab)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.off {
		return
	}
	if s.tabs == nil {
		s.tabs = map[string]*tab{}
	}
	if s.tabs[tabID] == nil {
		if len(s.tabs) == maxTabs {
			delete(s.tabs, slices.MinFunc(slices.Collect(maps.Keys(s.tabs)), func(a, b string) int { return int(s.tabs[a].usedAt - s.tabs[b].usedAt) }))
		}
		s.tabs[tabID] = &tab{}
	}
	s.uses++
	s.tabs[tabID].usedAt = s.uses
	edit(s.tabs[tabID])
}

// Add takes what the browser tells, and masks it.
func (s *Store) Add(mark wire.Mark, mask *redact.Masker) {
	mark.URL = mask.URL(mark.URL)
	s.change(mark.TabID, func(t *tab) {
		if mark.Deed.Time < t.clearedAt {
			return
		}
		var to *trail
		switch mark.Deed.Kind {
		case wire.MarkLoad:
			to = t.load(mark)
		case wire.MarkJump:
			to = t.begin(mark.PageID, mark.Deed.Time, "it begins at an address that the tab went to without a load, so the page had a state already")
		case wire.MarkArrival:
			to = t.arrive(mark)
		default:
			t.noteShown(mark.PageID, mark.Deed.Time)
			if to = t.trailOf(mark.PageID, mark.Deed.Time); to != nil {
				to.do(mark.Deed, mask)
			}
		}
		if to != nil {
			to.place(mark.URL, mark.Sites...)
		}
	})
}

// AddSymptom takes a masked entry of the given site.
func (s *Store) AddSymptom(tabID, site string, entry api.Entry, at float64) {
	s.change(tabID, func(t *tab) {
		if at < t.clearedAt {
			return
		}
		if to := t.trailOf(entry.PageID, at); to != nil {
			to.suffer(entry, at)
			to.place("", site)
		}
	})
}

// AddGap notes something that an agent has just done to a page, and when it began.
func (s *Store) AddGap(page api.PageRef, text string, began time.Time) {
	s.change(page.TabID, func(t *tab) {
		if to := t.trailOf(page.PageID, now()); to != nil {
			to.lack(text, float64(began.UnixMilli()))
		}
	})
}

// Clear erases a tab's trails. Unless the page is gone, a new one begins at its masked address.
func (s *Store) Clear(page api.PageRef, gone bool) {
	s.change(page.TabID, func(t *tab) {
		late := "it was cleared, so it lacks what was done before that"
		if t.current != nil && t.current.late == "" && len(t.current.steps) == 0 {
			late = ""
		}
		*t = tab{clearedAt: now(), usedAt: t.usedAt}
		if !gone {
			t.begin(page.PageID, t.clearedAt, late).place(page.URL, page.URL)
		}
	})
}

// Close erases the trails of a tab that has gone.
func (s *Store) Close(tabID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tabs, tabID)
}

// Enforce erases what the settings no longer let it keep.
func (s *Store) Enforce(on bool, allows func(site string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.off = !on; s.off {
		s.tabs = nil
	}
	isBarred := func(t *trail) bool {
		return t != nil && slices.ContainsFunc(t.sites, func(site string) bool { return !allows(site) })
	}
	for tabID, t := range s.tabs {
		if isBarred(t.current) {
			delete(s.tabs, tabID)
		} else if isBarred(t.earlier) {
			t.earlier = nil
		}
	}
}

const lateStart = "it began after the page had loaded (the host or the extension restarted, or capture was off), so earlier steps may be missing"

func (t *tab) begin(pageID string, at float64, late string) *trail {
	if t.current != nil && len(t.current.steps) > 0 {
		t.earlier, t.current.ended = t.current, at
	}
	t.current = &trail{started: at, late: late}
	t.enter(pageID)
	return t.current
}

func (t *tab) enter(pageID string) {
	t.seen, t.current.pages = remember(t.seen, pageID, maxPages), remember(t.current.pages, pageID, maxPages)
}

// remember makes an item the last of a list of the latest few.
func remember(list []string, item string, limit int) []string {
	list = append(slices.DeleteFunc(list, func(each string) bool { return each == item }), item)
	return slices.Delete(list, 0, max(0, len(list)-limit))
}

// overtook reports whether the current trail began only because a document spoke before its load was told.
func (t *tab) overtook(pageID string) bool {
	return t.current != nil && t.current.late == lateStart && slices.Equal(t.current.pages, []string{pageID})
}

func (t *tab) load(mark wire.Mark) *trail {
	if !t.overtook(mark.PageID) {
		return t.begin(mark.PageID, mark.Deed.Time, "")
	}
	t.current.late, t.current.url = "", mark.URL
	return t.current
}

func (t *tab) arrive(mark wire.Mark) *trail {
	if early := t.current; t.overtook(mark.PageID) && t.earlier != nil && t.earlier.ended == early.started {
		t.current, t.earlier = t.earlier, nil
		t.current.absorb(early)
	} else if t.current == nil {
		return t.begin(mark.PageID, mark.Deed.Time, lateStart)
	}
	t.enter(mark.PageID)
	t.current.arrive(mark.URL, mark.Deed.Time)
	return t.current
}

// noteShown says that the tab showed a document at a time. It may have come back while capture was off.
func (t *tab) noteShown(pageID string, at float64) {
	if t.current != nil && at > t.current.started && !t.current.holds(pageID) {
		t.begin(pageID, at, lateStart)
	}
}

// trailOf finds the trail for what a document tells, if that is still kept.
func (t *tab) trailOf(pageID string, at float64) *trail {
	inEarlier := t.earlier != nil && t.earlier.holds(pageID)
	switch {
	case !slices.Contains(t.seen, pageID):
		return t.begin(pageID, at, lateStart)
	case t.current.holds(pageID) && (!inEarlier || at >= t.earlier.ended):
		return t.current
	case inEarlier:
		return t.earlier
	}
	return nil
}
