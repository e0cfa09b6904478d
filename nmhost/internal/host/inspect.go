package host

import (
	"cmp"
	"context"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/source"
	"tabwire/nmhost/internal/host/source/sourcemap"
	"tabwire/nmhost/internal/host/source/stack"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) inspect(ctx context.Context, target wire.Target, in *api.InspectInput) (*api.InspectResult, error) {
	reply, err := wire.Inspect.Call(ctx, h.Browser, wire.InspectParams{Target: target, Element: in.Element, Picked: in.Picked})
	if err != nil {
		return nil, err
	}
	if element := reply.Element; element != nil {
		var jsx *api.Position
		// The first frame is React's own, and the second is the JSX.
		if frames := stack.Parse(reply.Creation); len(frames) > 1 && len(element.Components) > 0 {
			jsx = &frames[1].Position
		}
		h.mapInspection(ctx, reply.PageRef, element, jsx)
		maskInspection(h.Mask(), element)
	}
	if reply.Vitals != nil {
		maskVitals(h.Mask(), reply.Vitals)
	}
	return &reply.InspectResult, nil
}

// mapInspection moves positions to their original source, and undoes what minifying did to code and names.
// The first component takes the place of the element's jsx, if that is known.
func (h *Host) mapInspection(ctx context.Context, page api.PageRef, element *api.Inspection, jsx *api.Position) {
	var frames []api.StackFrame
	var positions []*api.Position
	add := func(position *api.Position) {
		if position != nil && position.Line > 0 {
			frames, positions = append(frames, api.StackFrame{Position: *position}), append(positions, position)
		}
	}
	for _, listener := range element.Listeners {
		add(listener.Source)
	}
	for _, component := range element.Components {
		add(component.Source)
	}
	add(jsx)
	ofCode := len(frames)
	for _, rule := range element.Rules {
		if rule.Source != nil && strings.Contains(rule.Source.URL, ".css") {
			add(rule.Source)
		}
	}
	lines, ofLibrary := map[*api.Position]string{}, map[*api.Position]bool{}
	for i, frame := range h.mapFrames(ctx, page, element.Frame, frames) {
		if i < ofCode && frame.Position != *positions[i] {
			// The maps have arrived, so this does not wait again.
			lines[positions[i]] = h.mapping.Trace(source.Frame{PageID: page.PageID, ID: element.Frame}, frames[i:i+1]).Await(ctx).Code
		}
		*positions[i], ofLibrary[positions[i]] = frame.Position, frame.Library
	}
	for i, listener := range element.Listeners {
		element.Listeners[i].Library = ofLibrary[listener.Source]
		if line := lines[listener.Source]; line != "" {
			element.Listeners[i].Code = line
		}
	}
	for i := range element.Components {
		component := &element.Components[i]
		if component.Framework == "react" {
			component.Name = nameInLine(component.Name, lines[component.Source])
		}
		if i == 0 {
			component.Source = cmp.Or(jsx, component.Source)
		}
		// Vue names a file and no line, so its place was not mapped.
		component.Library = ofLibrary[component.Source] || component.Source != nil && sourcemap.IsLibrary(component.Source.URL)
	}
}

func maskInspection(mask *redact.Masker, element *api.Inspection) {
	maskSource := func(position *api.Position) {
		if position != nil {
			position.URL = mask.URL(position.URL)
		}
	}
	name := strings.Index(element.Label, ` "`) + 1 // A name is JSON, and is masked by itself so that it is read as such.
	element.Label, element.Tag = element.Label[:name]+mask.Text(element.Label[name:]), mask.Text(element.Tag)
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
	for i, component := range element.Components {
		maskSource(component.Source)
		element.Components[i].Props, element.Components[i].State = maskValues(mask, component.Props), maskValues(mask, component.State)
		element.Components[i].Context = maskValues(mask, component.Context)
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
