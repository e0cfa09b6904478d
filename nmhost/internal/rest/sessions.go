package rest

import (
	"cmp"
	"context"
	"time"

	"tabwire/nmhost/internal/journal"
)

const (
	defaultUnbound, maxUnbound = 50, 200
	defaultDays, maxDays       = 30, 3660
)

type sessionID struct {
	ID string `json:"id" help:"A session's id, or its first four or more characters"`
}

func (h *Handler) session(ctx context.Context, in sessionID) (journal.Session, error) {
	return h.store.Session(ctx, in.ID)
}

type sessionQuery struct {
	paging
	sessionFilter
	Whole flag `json:"includeTranscript,omitempty" help:"Also give each session's turns, browser evidence and commits"`
}

func (h *Handler) listSessions(ctx context.Context, in sessionQuery) (page journal.Page[journal.Session], err error) {
	filter, err := in.filter()
	if err != nil {
		return page, err
	}
	detail := journal.Summary
	if in.Whole {
		detail = journal.Whole
	}
	return h.store.Sessions(ctx, filter, in.paging.paging(), detail)
}

type unboundQuery struct {
	Workspace string        `json:"workspacePath,omitempty"`
	Limit     journal.Count `json:"limit,omitempty" help:"50 by default; more than 200 means 200"`
}

func (h *Handler) listUnbound(ctx context.Context, in unboundQuery) ([]journal.Session, error) {
	limit := int(min(cmp.Or(in.Limit, defaultUnbound), maxUnbound))
	filter, sessions := journal.Filter{Workspace: in.Workspace, Bound: new(false)}, []journal.Session{}
	for paging := (journal.Paging{Page: 1, Size: limit}); ; paging.Page++ {
		page, err := h.store.Sessions(ctx, filter, paging, journal.Summary)
		if sessions = append(sessions, page.Data...); err != nil || len(page.Data) < page.PageSize || len(sessions) >= limit {
			return sessions[:min(len(sessions), limit)], err
		}
	}
}

// stats has two figures under both the names that AgentLog's clients read.
type stats struct {
	journal.Stats
	TotalSessions   int `json:"totalSessions"`
	UnboundSessions int `json:"unboundSessions"`
}

func (h *Handler) stats(ctx context.Context, in sessionFilter) (stats, error) {
	filter, err := in.filter()
	if err != nil {
		return stats{}, err
	}
	counted, err := h.store.Stats(ctx, filter)
	return stats{counted, counted.Total, counted.Unbound}, err
}

type activityQuery struct {
	Days      journal.Count `json:"days,omitempty" help:"30 by default" max:"3660"`
	Workspace string        `json:"workspacePath,omitempty"`
}

func (h *Handler) activity(ctx context.Context, in activityQuery) ([]journal.Day, error) {
	if in.Days > maxDays {
		return nil, invalid("days is %d, and may be at most %d", in.Days, maxDays)
	}
	days, places := make([]journal.Day, cmp.Or(in.Days, defaultDays)), map[string]int{}
	// In UTC no day is skipped or doubled by a change of the clocks.
	today, _ := time.Parse(time.DateOnly, time.Now().Format(time.DateOnly))
	for i := range days {
		days[i].Date = today.AddDate(0, 0, i+1-len(days)).Format(time.DateOnly)
		places[days[i].Date] = i
	}
	counted, err := h.store.Stats(ctx, journal.Filter{Workspace: in.Workspace, Start: days[0].Date})
	for _, day := range counted.ByDay {
		if place, ok := places[day.Date]; ok {
			days[place] = day
		}
	}
	return days, err
}
