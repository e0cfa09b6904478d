package api

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// ToolOperations lists the operations that an MCP tool offers.
func ToolOperations(tool string) []Operation {
	if tool == "dsh_debug_web" {
		tool = debugWeb
	}
	var ops []Operation
	for _, op := range Operations {
		if op.Describe().Tool == tool {
			ops = append(ops, op)
		}
	}
	return ops
}

// Resolve finds the operation behind a name, which is an operation's own or that of a tool that
// chooses among several by `action`. It returns the input without that action.
func Resolve(name string, input json.RawMessage) (Operation, json.RawMessage, error) {
	if op := Find(name); op != nil {
		return op, input, nil
	}
	ops := ToolOperations(name)
	if len(ops) == 0 {
		return nil, nil, notOneOf("the operation", name, Names(Operations))
	}
	var fields map[string]json.RawMessage
	if input = bytes.TrimSpace(withoutBOM(input)); len(input) > 0 {
		if err := json.Unmarshal(input, &fields); err != nil {
			return nil, nil, explainDecode(err, nil)
		}
	}
	var action string
	_ = json.Unmarshal(fields["action"], &action) // Anything but a string is reported below.
	delete(fields, "action")
	for _, op := range ops {
		if op.Describe().Name == action {
			// Some clients fill in every field of the shared schema, the other actions' with blanks.
			maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
				has := func(op Operation) bool { return hasField(op, name) }
				return isBlank(value) && !has(op) && slices.ContainsFunc(ops, has)
			})
			rest, err := Marshal(fields)
			return op, rest, err
		}
	}
	return nil, nil, notOneOf("action", action, Names(ops))
}

func hasField(op Operation, name string) bool {
	return slices.ContainsFunc(sharedFields(op.Input()), func(field Field) bool { return field.Name == name })
}

func isBlank(value json.RawMessage) bool {
	return len(value) <= len("false") && slices.Contains([]string{"null", `""`, "0", "false"}, string(value))
}

// Names lists the names of operations.
func Names(ops []Operation) []string {
	names := make([]string, len(ops))
	for i, op := range ops {
		names[i] = op.Describe().Name
	}
	return names
}
