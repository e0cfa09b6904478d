package host

import (
	"cmp"
	"context"
	"slices"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) logs(ctx context.Context, target wire.Target, in *api.LogsInput) (*api.LogsResult, error) {
	levels, matches := in.Levels(), matcher(in.Match)
	params := wire.SyncParams{Target: target, WholeTab: coversTab(in.PageID, in.Window), History: in.History}
	page, entries, progress, err := read(ctx, h, h.entries, params, in.Window, func(entry *api.Entry) bool {
		return (len(levels) == 0 || slices.Contains(levels, entry.Level)) && matches(entry.Text)
	})
	if in.History {
		// History is numbered when it is fetched, after entries that were logged later.
		slices.SortStableFunc(entries, func(a, b api.Entry) int { return cmp.Compare(a.Time, b.Time) })
	}
	return &api.LogsResult{PageRef: page, Entries: h.mapEntries(ctx, entries), Progress: progress}, err
}
