package host

import (
	"context"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addSnapshot() { handle(h, api.Snapshot, h.snapshot) }

func (h *Host) snapshot(ctx context.Context, target wire.Target, in *api.SnapshotInput) (*api.SnapshotResult, error) {
	return wire.Snapshot.Call(ctx, h.Browser, wire.SnapshotParams{
		Target: target, Element: api.Element{Ref: in.Ref, Selector: in.Selector},
		Viewport: in.Scope == api.ScopeViewport, Match: in.Match, Diff: in.Diff, Cursor: in.Cursor,
		Client: api.SessionOf(ctx).Client, MaxChars: api.MaxSnapshotChars,
	})
}
