package host

import (
	"context"
	"net/http"
	"slices"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) act(ctx context.Context, target wire.Target, in *api.ActInput) (*api.ActResult, error) {
	for i, step := range in.Steps {
		if refusal := refuseMaskedStep(step); refusal != nil {
			return nil, in.AtStep(i, refusal)
		}
	}
	began := time.Now()
	ran, err := wire.Act.Call(ctx, h.Browser, wire.ActParams{Target: target, Steps: in.Steps, Profile: in.Profile})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(in.Steps[:min(ran.Done, len(in.Steps))], func(step api.Step) bool { return step.Action == "upload" }) {
		h.trails.AddGap(ran.PageRef, "a file was chosen: add an upload step for it", time.Now())
	}
	out := &api.ActResult{PageRef: ran.PageRef, Done: ran.Done, Input: ran.Input}
	out.Requests = h.requestedDuring(ctx, target, ran)
	if len(out.Requests) > 0 {
		ran.Entries.To = h.awaitServer(ctx, ran.PageRef, began, failedOnServer(ran.PageRef, out.Requests), ran.Entries.To)
	}
	out.Logs, out.MoreLogs = h.loggedDuring(ctx, ran)
	out.PageEffects = h.maskEffects(ran.PageEffects, ran.Context)
	out.Messages, out.MoreMessages = h.messagesSince(ran.TabID, ran.StartedAt)
	if ran.Failure == nil {
		if out.Changes == "" && len(out.Logs) == 0 && out.Dialog == nil {
			out.Gaps = h.blindGapOf(ctx, target, ran.PageID)
		}
		out.Profile = h.profileOf(ctx, ran.PageRef, ran.Profile)
		return out, nil
	}
	failure := ran.PageRef.Failure(in.AtStep(min(ran.Done, len(in.Steps)-1), ran.Failure))
	failure.Details.Done, failure.Details.Logs, failure.Details.MoreLogs = &ran.Done, out.Logs, out.MoreLogs
	failure.Details.Caused = &out.Effects
	return nil, failure
}

// requestedDuring asks the page for the bodies of refused calls, which it would hand over only in a moment.
func (h *Host) requestedDuring(ctx context.Context, target wire.Target, ran *wire.ActResult) []api.RequestSummary {
	requests := h.requestsBetween(ran.TabID, ran.Requests.From, ran.Requests.To)
	lacksReason := func(r api.RequestSummary) bool {
		return (r.Type == "fetch" || r.Type == "xhr") && r.Status >= http.StatusBadRequest && r.Via != api.ViaMock && r.Reason == ""
	}
	// After a failure the page may be stuck, or the time up.
	if ran.Failure != nil || !slices.ContainsFunc(requests, lacksReason) {
		return requests
	}
	target.ID = ran.PageID
	if _, err := wire.SyncRequests.Call(ctx, h.Browser, wire.RequestSyncParams{Target: target}); err != nil {
		return requests
	}
	return h.requestsBetween(ran.TabID, ran.Requests.From, ran.Requests.To)
}

// loggedDuring follows the tab through the documents of a batch.
func (h *Host) loggedDuring(ctx context.Context, ran *wire.ActResult) (logs []api.Entry, more int) {
	logs, total := []api.Entry{}, 0
	for _, pageID := range ran.Documents {
		page := ran.PageRef
		page.PageID = pageID
		logs = append(logs, h.entriesBetween(ctx, page, ran.Entries.From, ran.Entries.To)...)
		total += h.countBetween(page, ran.Entries.From, ran.Entries.To)
	}
	logs = logs[:min(len(logs), api.MaxLimit)]
	return logs, max(0, total-len(logs))
}

// maskEffects masks addresses and quoted text.
func (h *Host) maskEffects(effects api.PageEffects, context string) api.PageEffects {
	mask := h.Mask()
	effects.Changes = mask.Page(context).Text(effects.Changes)
	effects.Overlay = mask.Page("").Text(effects.Overlay)
	for i := range effects.Opened {
		effects.Opened[i].URL = mask.URL(effects.Opened[i].URL)
	}
	for i, download := range effects.Downloads {
		effects.Downloads[i].Filename, effects.Downloads[i].URL = mask.Text(download.Filename), mask.URL(download.URL)
	}
	for i, note := range effects.Notes {
		effects.Notes[i] = mask.Text(note)
	}
	if effects.Dialog != nil {
		effects.Dialog.Message = mask.Text(effects.Dialog.Message)
	}
	return effects
}
