package host

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/altered"
	"tabwire/nmhost/internal/wire"
)

// ownerGrace is how long an owner has to begin its Hold, or to repeat it, also to a new host.
const ownerGrace = 5 * time.Second

func (h *Host) addAlterations() {
	h.altered = altered.New(ownerGrace, func(gone wire.Ownership) { notify(h, wire.Release, gone) })
	On(h, wire.Altered, func(tab wire.AlteredTab) error {
		h.altered.Update(tab)
		return nil
	})
	Handle(h, api.Emulate, h.emulate)
	Handle(h, api.Mock, h.mock)
	Handle(h, api.Restore, func(ctx context.Context, target wire.Target, _ *api.RestoreInput) (*api.RestoreResult, error) {
		return wire.Restore.Call(ctx, h.Browser, target)
	})
	Handle(h, api.Hold, func(ctx context.Context, target wire.Target, _ *api.HoldInput) (*api.HoldResult, error) {
		who := wire.Ownership{TabID: target.ID, Owner: api.SessionOf(ctx).Owner}
		return &api.HoldResult{Held: h.altered.Hold(ctx, who, time.UnixMilli(target.Deadline))}, nil
	})
}

func alterParams(ctx context.Context, target wire.Target, reset bool) wire.AlterParams {
	if owner, isTrial := ctx.Value(trialKey{}).(string); isTrial {
		return wire.AlterParams{Target: target, Owner: owner, Trial: true}
	}
	return wire.AlterParams{Target: target, Owner: api.SessionOf(ctx).Owner, Reset: reset}
}

// notify tells the browser something that no caller waits for. If the link is lost, the next host begins anew.
func notify[Params any](h *Host, method wire.Method[Params, wire.Nothing], params Params) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, _ = method.Call(ctx, h.Browser, params)
}

func (h *Host) tellAlterations(ctx context.Context, tabID string, reply *api.Alterations) {
	told := h.alterationsFor(ctx, tabID)
	reply.Altered, reply.Ended = told.Altered, told.Ended
}

// alterationsFor says what the reply to a call about a tab has to tell, and counts the call as a use of the tab.
func (h *Host) alterationsFor(ctx context.Context, tabID string) api.Alterations {
	session := api.SessionOf(ctx)
	if session.Watching || ctx.Err() == context.Canceled {
		return h.maskAlterations(h.altered.Peek(tabID))
	}
	told := h.altered.Tell(tabID, session.Client)
	if len(told.Altered)+len(told.Ended) > 0 {
		go notify(h, wire.Used, wire.Tab{TabID: tabID})
	}
	return h.maskAlterations(told)
}

// tabOfFailure falls back on the tab that the call named, since not every error names its page.
func tabOfFailure(ctx context.Context, failure *api.Error, input json.RawMessage) string {
	if failure.Details.TabID != "" {
		return failure.Details.TabID
	}
	var target api.Target
	_ = json.Unmarshal(input, &target) // Then the failure is about the input.
	return api.TabOf(cmp.Or(target.PageID, api.SessionOf(ctx).Tab))
}

func (h *Host) maskAlterations(alterations api.Alterations) api.Alterations {
	for i, text := range alterations.Altered {
		alterations.Altered[i] = h.Mask().Text(text)
	}
	return alterations
}
