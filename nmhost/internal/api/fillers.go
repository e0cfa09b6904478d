package api

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"tabwire/nmhost/internal/api/codec"
)

type jsonFields = map[string]json.RawMessage

// WithoutFillers takes out of an MCP tool's arguments what a model or its client put there only because the schema
// has the field: a neutral value, where it can mean nothing. All else stays, for the tool to take or refuse.
func WithoutFillers(tool string, arguments json.RawMessage) json.RawMessage {
	fields, err := codec.Object(arguments)
	if err != nil || fields == nil {
		return arguments
	}
	// Gemini CLI adds this to every schema, to order its own calls, and passes it on.
	delete(fields, "wait_for_previous")
	dropConditionFillers(fields)
	given, filled := len(fields), fillsEveryField(fields)
	switch ops := ToolOperations(tool); {
	case tool == Network.Tool:
		dropNetworkFillers(fields)
	case tool == Act.Tool:
		dropStepFillers(fields)
	case tool == Emulate.Tool:
		dropEmulationFillers(fields)
	case len(ops) > 1:
		if op := chosen(ops, fields); op != nil {
			dropOthersFields(fields, op, ops, isNeutral)
		}
	}
	if filled && len(fields) < given {
		// Taken at its word, since:0 would bring back the errors from before a reload, and limit would cut a HAR.
		maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
			return (name == "since" || name == "limit") && isNeutral(name, value)
		})
	}
	rest, err := codec.Marshal(fields)
	if err != nil {
		return arguments
	}
	return rest
}

// defaults are what a model that has read a field's help gives it, when it wants nothing of the field.
var defaults = map[string]string{"limit": strconv.Itoa(DefaultLimit), "button": `"left"`, "count": "1", "pages": "1"}

func isNeutral(name string, value json.RawMessage) bool {
	// No direction is the neutral one, so a model has to pick any.
	return isBlank(value) || string(value) == defaults[name] || name == "direction"
}

// isBlank reports whether a value is null, false, zero or empty, or an object of such values.
func isBlank(value json.RawMessage) bool {
	var decoded any
	return len(value) < 1000 && json.Unmarshal(value, &decoded) == nil && holdsNothing(decoded)
}

func holdsNothing(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(inner any) bool { return !holdsNothing(inner) })
	}
	return value == nil || value == false || value == 0.0 || value == ""
}

// dropEmulationFillers keeps false, which ends reducedMotion. A place at 0, 0 is in the sea, and far likelier a filler.
func dropEmulationFillers(fields jsonFields) {
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return (name == "viewport" || name == "geolocation" || name == "pageId" || name == "timeoutMs" || name == "reset") && isBlank(value)
	})
}

func dropConditionFillers(fields jsonFields) {
	with, _ := codec.Object(fields["with"])
	for _, name := range []string{"mocks", "probes"} {
		var list []json.RawMessage
		if json.Unmarshal(with[name], &list) == nil {
			with[name], _ = codec.Marshal(slices.DeleteFunc(list, isBlank))
		}
	}
	if emulate, _ := codec.Object(with["emulate"]); emulate != nil {
		dropEmulationFillers(emulate)
		with["emulate"], _ = codec.Marshal(emulate)
	}
	if with != nil {
		fields["with"], _ = codec.Marshal(with)
	}
	// reducedMotion:false is meant if it stands alone.
	if emulate, _ := codec.Object(with["emulate"]); !says(fields, "with") && (len(emulate) != 1 || emulate["reducedMotion"] == nil) {
		delete(fields, "with")
	}
}

// dropNetworkFillers relies on ids starting at 1. Beside an id, no filter applies.
func dropNetworkFillers(fields jsonFields) {
	if !says(fields, "id") {
		delete(fields, "id")
		return
	}
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return hasField(Network.Input(), name) && isNeutral(name, value)
	})
}

func dropStepFillers(fields jsonFields) {
	var steps []jsonFields
	if json.Unmarshal(fields["steps"], &steps) != nil {
		return
	}
	for _, step := range steps {
		var action StepAction
		_ = json.Unmarshal(step["action"], &action) // Act names what is wrong with it.
		if fillsEveryField(step) {
			dropAmbiguousFillers(step)
		}
		takes := action.takes()
		maps.DeleteFunc(step, func(name string, value json.RawMessage) bool {
			if slices.Contains(takes, name) {
				return action == "wait" && name == "text" && isBlank(value) // Elsewhere an empty text is one to enter.
			}
			return name != "action" && hasField(reflect.TypeFor[Step](), name) && isNeutral(name, value)
		})
	}
	fields["steps"], _ = codec.Marshal(steps)
}

// fillsEveryField tells fields whose zeros say nothing, by a blank among the others. A model that fills with null
// has a way to say nothing, so it means its zeros.
func fillsEveryField(fields jsonFields) bool {
	for name, value := range fields {
		if !slices.Contains([]string{"x", "y", "since"}, name) && isBlank(value) && string(value) != "null" {
			return true
		}
	}
	return false
}

// dropAmbiguousFillers takes out the neutral values that would mean something in a step written with care.
func dropAmbiguousFillers(step jsonFields) {
	dropOrigin(step)
	if to, _ := codec.Object(step["to"]); to != nil {
		dropOrigin(to)
		step["to"], _ = codec.Marshal(to)
	}
	if says(step, "pixels") && isNeutral("pages", step["pages"]) {
		delete(step, "pages")
	}
}

// dropOrigin leaves the point 0,0 only to a place that is given in no other way.
func dropOrigin(place jsonFields) {
	if !says(place, "x", "y") && says(place, "ref", "selector", "role", "name", "dx", "dy") {
		delete(place, "x")
		delete(place, "y")
	}
}

// says reports whether any of the fields is there and not blank.
func says(fields jsonFields, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return fields[name] != nil && !isBlank(fields[name]) })
}
