package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/buffer"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) logs(ctx context.Context, target wire.Target, in *api.LogsInput) (*api.LogsResult, error) {
	page, found, err := h.awaitEntries(ctx, target, in)
	if err != nil {
		return nil, err
	}
	if in.History {
		// History is numbered when it is fetched, after entries that were logged later.
		slices.SortStableFunc(found.Values, func(a, b api.Entry) int { return cmp.Compare(a.Time, b.Time) })
	}
	out := &api.LogsResult{PageRef: page.PageRef, Entries: h.mapEntries(ctx, found.Values), HasHistory: page.HasHistory, Progress: api.Progress{
		Next: found.Next, More: found.More, Earlier: found.Earlier, Dropped: found.Dropped, Gone: page.Gone,
		Capture: api.Capture{Since: stamp.At(page.Since), Gaps: boundGaps(append(page.Gaps, blindGap(page.SyncResult)...))},
	}}
	if !found.More {
		out.Next = max(found.Next, page.Seq)
	}
	if in.Since != nil && *in.Since > out.Next {
		out.Capture.Gaps = append(out.Capture.Gaps,
			fmt.Sprintf("since is %d, but this tab has only reached %d: it may be another tab's", *in.Since, out.Next))
	}
	return out, nil
}

// awaitEntries selects a window of the entries, after waiting for a first match if asked to.
func (h *Host) awaitEntries(ctx context.Context, target wire.Target, in *api.LogsInput) (view, buffer.Selection[api.Entry], error) {
	reach, levels, matches := reachOf(in.PageID, in.Window), in.Levels(), matcher(in.Match)
	params := wire.SyncParams{Target: target, WholeTab: reach != oneDocument, History: in.History}
	page, err := h.sync(ctx, params)
	if err != nil {
		return page, buffer.Selection[api.Entry]{}, err
	}
	start := page.SyncResult
	query := buffer.Query[api.Entry]{Scope: page.scope, After: in.Since, Limit: in.Size(), Match: func(entry *api.Entry) bool {
		return reach.covers(start, entry.PageID, entry.Seq) && (len(levels) == 0 || slices.Contains(levels, entry.Level)) && matches(entry.Text)
	}}
	query.ReadsText = in.Match != ""
	found := h.entries.Select(query)
	if len(found.Values) > 0 || page.Gone || in.WaitMs == 0 {
		return page, found, nil
	}
	err = awaitOnPage(ctx, h.pool, h.entries, query, in.Wait(), func(id string) (gone bool, err error) {
		params.ID, params.History = id, false
		page, err = h.sync(ctx, params)
		return page.Gone, err
	})
	return page, h.entries.Select(query), err
}
