package host

import (
	"context"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) clear(ctx context.Context, target wire.Target, in *api.ClearInput) (*api.ClearResult, error) {
	whole := api.IsTabID(in.PageID)
	page, err := h.sync(ctx, wire.SyncParams{Target: target, WholeTab: whole, Clear: true})
	if err != nil {
		return nil, err
	}
	target.ID = page.PageID
	if _, err := wire.SyncRequests.Call(ctx, h.Browser, wire.RequestSyncParams{Target: target, WholeTab: whole}); err != nil {
		return nil, err
	}
	cleared := page.PageRef
	cleared.URL = h.Mask().URL(cleared.URL)
	h.trails.Clear(cleared, page.Gone)
	h.connections.Clear(page.scope)
	return &api.ClearResult{
		PageRef: page.PageRef, Cleared: h.entries.Clear(page.scope), ClearedRequests: h.requests.Clear(page.scope),
	}, nil
}
