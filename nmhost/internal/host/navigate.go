package host

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/buffer"
	"tabwire/nmhost/internal/wire"
)

// maxBootEntries keeps a page's start-up chatter out of the reply.
const maxBootEntries = 30

func (h *Host) navigate(ctx context.Context, target wire.Target, in *api.NavigateInput) (*api.NavigateResult, error) {
	if refusal := refuseMaskedURL(in.URL); refusal != nil {
		return nil, refusal
	}
	began := time.Now()
	arrived, err := wire.Navigate.Call(ctx, h.Browser, wire.NavigateParams{Target: target, Action: in.Action, URL: in.URL, Profile: in.Profile})
	if err != nil {
		return nil, err
	}
	if arrived.Status != 0 {
		arrived.To = h.awaitServer(ctx, arrived.PageRef, began, arrived.Status >= http.StatusInternalServerError, arrived.To)
	}
	logs, note := h.bootEntries(ctx, arrived)
	if arrived.Loading {
		failure := arrived.Failure(errs.Errorf(errs.Timeout, "the page arrived, and was still loading after %v", api.Navigate.TimeLimit(in)).
			WithHint("It can be used as it is. network shows the requests that are still open."))
		failure.Details.Logs = logs
		return nil, failure
	}
	return &api.NavigateResult{
		PageRef: arrived.PageRef, Title: plaintext.Cut(h.Mask().Text(arrived.Title), api.MaxEntryChars), Status: arrived.Status,
		Overlay: h.Mask().Page("").Text(arrived.Overlay), Logs: logs, Note: strings.TrimSpace(arrived.Note + " " + note),
		Profile: h.profileOf(ctx, arrived.PageRef, arrived.Profile),
	}, nil
}

// bootEntries returns what the page logged while it loaded, and a note on what that leaves out.
func (h *Host) bootEntries(ctx context.Context, arrived *wire.NavigateResult) (entries []api.Entry, note string) {
	first := func(limit int, level api.Level) []api.Entry {
		return h.entries.Select(buffer.Query[api.Entry]{
			Scope: buffer.Scope{TabID: arrived.TabID, PageID: arrived.PageID}, After: &arrived.From, Limit: limit,
			Match: func(entry *api.Entry) bool {
				return entry.Seq <= arrived.To && (level == "" || gravityOf(entry) == level) && !isRoutine(entry)
			},
		}).Values
	}
	if entries = first(maxBootEntries+1, ""); len(entries) <= maxBootEntries {
		return h.mapEntries(ctx, entries), ""
	}
	entries = append(first(maxBootEntries, api.LevelError), first(maxBootEntries, api.LevelWarn)...)
	entries = entries[:min(len(entries), maxBootEntries)]
	slices.SortFunc(entries, func(a, b api.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	entries = h.mapEntries(ctx, entries)
	return entries, fmt.Sprintf("Only the first errors and warnings are shown: logs since %d has everything.", arrived.From)
}

// gravityOf keeps what a probe logs, which the caller asked for, from passing for chatter.
func gravityOf(entry *api.Entry) api.Level {
	if entry.Kind == api.KindProbe {
		return api.LevelWarn
	}
	return entry.Level
}
