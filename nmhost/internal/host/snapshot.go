package host

import (
	"context"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addSnapshot() { handle(h, api.Snapshot, h.snapshot) }

func (h *Host) snapshot(ctx context.Context, target wire.Target, in *api.SnapshotInput) (*api.SnapshotResult, error) {
	out, err := wire.Snapshot.Call(ctx, h.Browser, wire.SnapshotParams{
		Target: target, Element: api.Element{Ref: in.Ref, Selector: in.Selector},
		Viewport: in.Scope == api.ScopeViewport, Match: in.Match, Diff: in.Diff, Cursor: in.Cursor,
		Client: api.SessionOf(ctx).Client, MaxChars: api.MaxSnapshotChars,
	})
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(out.Start, "-0") {
		out.Text = maskHeading(h.mask(), out.Text)
	}
	return out, nil
}

// maskHeading masks the title and the URL that make up the first line of a snapshot.
func maskHeading(mask *redact.Masker, text string) string {
	heading, rest, _ := strings.Cut(text, "\n")
	url := strings.LastIndexByte(heading, ' ') + 1
	return mask.Text(heading[:url]) + mask.URL(heading[url:]) + "\n" + rest
}
