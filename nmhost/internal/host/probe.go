package host

import (
	"context"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/probe"
	"tabwire/nmhost/internal/wire"
)

const maxProbeCodeChars = 200

func (h *Host) addProbes() {
	Handle(h, api.Probe, h.probe)
	Answer(h, wire.FindLine, probe.FindLine)
	Answer(h, wire.ReadPlaces, probe.ReadPlaces)
}

func (h *Host) probe(ctx context.Context, target wire.Target, in *api.ProbeInput) (*api.ProbeResult, error) {
	rule, err := probe.RuleOf(in)
	if err != nil {
		return nil, err
	}
	params := wire.ProbeParams{AlterParams: alterParams(ctx, target, in.Reset), Add: rule, Errors: in.Errors, Remove: in.Remove}
	out, err := wire.Probe.Call(ctx, h.Browser, params)
	mask := h.Mask()
	for i := range out.Probes {
		state := &out.Probes[i]
		state.At, state.Note = mask.Text(state.At), mask.Text(state.Note)
		state.Code = plaintext.Cut(mask.Text(state.Code), maxProbeCodeChars)
		if state.Source != nil {
			state.Source.URL = mask.URL(state.Source.URL)
		}
	}
	return out, err
}
