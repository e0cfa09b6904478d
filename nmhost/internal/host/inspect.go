package host

import (
	"context"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/stack"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addInspect() { handle(h, api.Inspect, h.inspect) }

func (h *Host) inspect(ctx context.Context, target wire.Target, in *api.InspectInput) (*api.InspectResult, error) {
	reply, err := wire.Inspect.Call(ctx, h.Browser, wire.InspectParams{Target: target, Element: in.Element, Picked: in.Picked})
	if err != nil {
		return nil, err
	}
	if element := reply.Element; element != nil {
		// The first frame is React's own, and the second is the JSX.
		if frames := stack.Parse(reply.Creation); len(frames) > 1 && len(element.Components) > 0 {
			element.Components[0].Source = &frames[1].Position
		}
		h.mapInspection(ctx, reply.PageRef, element)
		maskInspection(h.mask(), element)
	}
	if reply.Vitals != nil {
		maskVitals(h.mask(), reply.Vitals)
	}
	return &reply.InspectResult, nil
}

// mapInspection moves the positions of listeners and components to their original source.
func (h *Host) mapInspection(ctx context.Context, page api.PageRef, element *api.Inspection) {
	var frames []api.StackFrame
	var positions []*api.Position
	add := func(function string, position *api.Position) {
		if position != nil && position.Line > 0 {
			frames = append(frames, api.StackFrame{Function: function, Position: *position})
			positions = append(positions, position)
		}
	}
	for _, listener := range element.Listeners {
		add(listener.Function, listener.Source)
	}
	for _, component := range element.Components {
		add(component.Name, component.Source)
	}
	for i, frame := range h.mapFrames(ctx, page, element.Frame, frames) {
		*positions[i] = frame.Position
	}
}

func maskInspection(mask *redact.Masker, element *api.Inspection) {
	maskSource := func(position *api.Position) {
		if position != nil {
			position.URL = mask.URL(position.URL)
		}
	}
	element.Label, element.Tag = mask.Text(element.Label), mask.Text(element.Tag)
	for i, finding := range element.Findings {
		element.Findings[i] = mask.Text(finding)
	}
	for name, value := range element.Styles {
		element.Styles[name] = mask.Text(value)
	}
	for _, rule := range element.Rules {
		maskSource(rule.Source)
		for i, declaration := range rule.Declarations {
			rule.Declarations[i].Value = mask.Text(declaration.Value)
		}
	}
	for i, listener := range element.Listeners {
		maskSource(listener.Source)
		element.Listeners[i].Code = mask.Text(listener.Code)
	}
	for _, component := range element.Components {
		maskSource(component.Source)
	}
}

func maskVitals(mask *redact.Masker, vitals *api.Vitals) {
	for _, measure := range []*api.Measure{vitals.LCP, vitals.CLS, vitals.INP} {
		if measure != nil {
			measure.Cause = mask.Text(measure.Cause)
		}
	}
	for _, stretches := range [][]api.Stretch{vitals.LongTasks, vitals.SlowestResources} {
		for i, stretch := range stretches {
			stretches[i].URL = mask.URL(stretch.URL)
		}
	}
}
