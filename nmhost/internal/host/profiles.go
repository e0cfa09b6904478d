package host

import (
	"cmp"
	"context"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/profile"
	"tabwire/nmhost/internal/host/source"
	"tabwire/nmhost/internal/host/source/sourcemap"
	"tabwire/nmhost/internal/host/source/stack"
	"tabwire/nmhost/internal/wire"
)

// profileMapWait is longer than other replies wait, since a profile cannot be asked for again.
const profileMapWait = 5 * time.Second

// profileOf maps, folds and masks a recording.
func (h *Host) profileOf(ctx context.Context, page api.PageRef, raw *wire.RawProfile) *api.Profile {
	if raw == nil {
		return nil
	}
	mask, out := h.Mask(), &api.Profile{Renders: []api.Render{}, Missing: []string{}}
	times := cmp.Or(raw.Times, &wire.ProfileTimes{})
	var places []api.Position
	for _, call := range times.Calls {
		places = append(places, call.Position)
	}
	for i := range raw.Components {
		component := &raw.Components[i]
		component.Source = cmp.Or(component.Source, placeIn(component.Inside))
		if place := cmp.Or(component.Source, placeIn(component.UsedAt)); place != nil {
			places = append(places, *place)
		}
	}
	locate, final := h.locateAll(ctx, page, places)
	costs := profile.Fold(times.Calls, locate)
	functions, running := costs.Costliest()
	for i, function := range functions {
		functions[i].Function = mask.Text(h.originalName(ctx, page, function.Function, running[i]))
	}
	if out.Functions = functions; raw.Times != nil {
		script, layout, style := profile.Round(costs.ScriptMs), profile.Round(times.LayoutMs), profile.Round(times.StyleMs)
		out.ScriptMs, out.LayoutMs, out.StyleMs = &script, &layout, &style
	}

	var own []wire.ProfileComponent
	for _, component := range raw.Components {
		// One whose own place is unknown is taken for a library's if a library uses it.
		if place := cmp.Or(component.Source, placeIn(component.UsedAt)); place == nil || !locate(*place).Library {
			own = append(own, component)
		}
	}
	for _, component := range costs.Rank(own) {
		render := component.Render
		if render.Source != nil {
			place := locate(*render.Source).Position
			render.Name, render.Source = h.originalName(ctx, page, render.Name, *render.Source), &place
		}
		render.Name, render.Why = plaintext.Cut(mask.Text(render.Name), 100), plaintext.Cut(mask.Text(render.Why), 300)
		out.Renders = append(out.Renders, render)
	}
	out.More = len(own) - len(out.Renders)

	for _, missing := range raw.Missing {
		out.Missing = append(out.Missing, plaintext.Cut(mask.Text(missing), 300))
	}
	if !final {
		out.Missing = append(out.Missing, "some original lines: a source map had not arrived")
	}
	return out
}

func placeIn(stackLine string) *api.Position {
	if frames := stack.Parse(stackLine); len(frames) > 0 {
		return &frames[0].Position
	}
	return nil
}

// locateAll maps places of a page's top frame, and reports whether all their maps came in time.
func (h *Host) locateAll(ctx context.Context, page api.PageRef, places []api.Position) (locate profile.Locate, final bool) {
	located := map[api.Position]api.StackFrame{}
	var frames []api.StackFrame
	for _, place := range places {
		if _, seen := located[place]; seen {
			continue
		}
		// A library's map is large, and its lines are never shown. Vue names a file and no line.
		library := sourcemap.IsLibrary(place.URL)
		located[place] = api.StackFrame{Position: api.Position{URL: h.Mask().URL(place.URL)}, Library: library}
		if !library && place.Line > 0 {
			frames = append(frames, api.StackFrame{Position: place})
		}
	}
	trace, finished := h.mapping.Trace(source.Frame{PageID: page.PageID}, frames), make(chan struct{})
	go func() {
		trace.Finish()
		close(finished)
	}()
	wait := profileMapWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)-browserGrace)
	}
	select {
	case <-finished:
		final = true
	case <-time.After(wait):
	case <-ctx.Done():
	}
	mapped, hasMap := trace.Await(ctx).Frames, map[string]bool{}
	isMoved := func(i int) bool { return mapped[i].URL != h.Mask().URL(frames[i].URL) }
	for i, frame := range frames {
		hasMap[frame.URL] = hasMap[frame.URL] || isMoved(i)
	}
	for i, frame := range mapped {
		// A compiler wrote this function, such as Vue's setup, so its line is not one of the developer's file.
		if hasMap[frames[i].URL] && !isMoved(i) {
			frame.Line, frame.Column = 0, 0
		}
		located[frames[i].Position] = frame
	}
	return func(place api.Position) api.StackFrame { return located[place] }, final || len(frames) == 0
}
