package host

import (
	"context"
	"slices"
	"unicode/utf8"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addTrails() {
	On(h, wire.Marked, func(mark wire.Mark) error {
		h.trails.Add(mark, h.Mask())
		return nil
	})
	Handle(h, api.Trail, h.trail)
}

func (h *Host) trail(ctx context.Context, target wire.Target, in *api.TrailInput) (*api.TrailResult, error) {
	if h.Settings().TrailOff {
		return nil, errs.Errorf(errs.Unsupported, "no trail is kept, since the setting trail is false").
			WithHint("Ask the user to run `nmhost config set trail true`, and to reload the page.")
	}
	synced, err := wire.SyncTrail.Call(ctx, h.Browser, target)
	if err != nil {
		return nil, err
	}
	page := synced.PageRef
	page.URL, target.ID = h.Mask().URL(page.URL), page.PageID
	reading, found := h.trails.Read(page, synced.Site, !synced.Gone, in.Latest)
	if !found {
		return nil, page.Failure(errs.Errorf(errs.PageGone, "the trail of this document is no longer kept").WithHint("Give the tabId, for the tab's latest trail."))
	}
	known, err := wire.ReadTrailContext.Call(ctx, h.Browser, wire.TrailSpan{Target: target, PageIDs: reading.PageIDs, Times: reading.Times})
	if err != nil {
		return nil, err
	}
	out := &api.TrailResult{PageRef: page, Trail: reading.Repro, Times: reading.Done}
	gaps := slices.Concat(known.Gaps, synced.Gaps)
	for i, entry := range h.mapEntries(ctx, reading.Entries) {
		if entry.Source != nil {
			out.Trail.Symptoms[i].Source = entry.Source.FileAndLine()
		}
	}
	if set := &known.Emulation; set.Device == "" && set.Viewport == nil {
		set.Device, set.Viewport = synced.Screen.Device, synced.Screen.Viewport
	}
	if known.Emulation.Shown = false; known.Emulation != (api.Emulation{}) {
		out.Trail.Emulate = &known.Emulation
	}
	anyMasked := false
	for _, rule := range known.Mocks {
		mock, masked := mockOf(rule, h.Mask())
		out.Trail.Mocks, anyMasked = append(out.Trail.Mocks, mock), anyMasked || masked
	}
	if anyMasked {
		gaps = append(gaps, "a secret in a mock is masked")
	}
	out.Gaps, out.Trail.Gaps = boundGaps(append(reading.Gaps, gaps...)), boundGaps(append(out.Trail.Gaps, gaps...))
	return out, nil
}

// mockOf gives a rule as `mock` would take it again, and reports whether any of it had to be masked.
func mockOf(rule api.MockRule, mask *redact.Masker) (mock api.MockInput, masked bool) {
	note := func(plain, hidden string) string {
		masked = masked || plain != hidden
		return hidden
	}
	mock.MockRule = rule
	mock.Match = note(rule.Match, mask.Text(rule.Match))
	for name, value := range rule.Headers {
		mock.Headers[name] = note(value, mask.Header(name, value))
	}
	if body := string(rule.Data); utf8.ValidString(body) {
		mock.Data, mock.MimeType, mock.Body = nil, "", api.Text(note(body, mask.Text(body)))
		if mock.Rule().MimeType != rule.MimeType {
			mock.MimeType = rule.MimeType
		}
	}
	return mock, masked
}
