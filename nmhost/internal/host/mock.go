package host

import (
	"context"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) mock(ctx context.Context, target wire.Target, in *api.MockInput) (*api.MockResult, error) {
	params := wire.MockParams{AlterParams: alterParams(ctx, target, in.Reset), Remove: in.Remove}
	if in.Match != "" {
		params.Add = new(in.Rule())
	}
	out, err := wire.Mock.Call(ctx, h.Browser, params)
	for i := range out.Mocks {
		out.Mocks[i].Match = h.Mask().Text(out.Mocks[i].Match)
	}
	return out, err
}
