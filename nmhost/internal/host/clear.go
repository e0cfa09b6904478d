package host

import (
	"context"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) clear(ctx context.Context, target wire.Target, in *api.ClearInput) (*api.ClearResult, error) {
	page, err := h.sync(ctx, wire.SyncParams{Target: target, WholeTab: coversTab(in.PageID, api.Window{})})
	if err != nil {
		return nil, err
	}
	return &api.ClearResult{PageRef: page.PageRef, Cleared: h.entries.Clear(page.scope)}, nil
}
