package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
)

// Marshal is json.Marshal without the HTML escapes, which cost an agent tokens.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// DecodeStrict reads an input object into a struct and holds it against the struct's tags.
// No input at all counts as the empty object.
func DecodeStrict(input []byte, into any) error {
	value := reflect.ValueOf(into).Elem()
	decoder := json.NewDecoder(bytes.NewReader(withoutBOM(input)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return explainDecode(err, value.Type())
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return Errorf(InvalidInput, "the input goes on after its JSON object")
	}
	return eachField(value, checkField)
}

func withoutBOM(input []byte) []byte { return bytes.TrimPrefix(input, []byte("\uFEFF")) }

func explainDecode(err error, t reflect.Type) error {
	var mistyped *json.UnmarshalTypeError
	if errors.As(err, &mistyped) {
		if mistyped.Field == "" {
			return Errorf(InvalidInput, "the input must be a JSON object, not %s", mistyped.Value)
		}
		name := mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:]
		return Errorf(InvalidInput, "%s must be of type %s, not %s", name, JSONType(mistyped.Type), mistyped.Value)
	}
	// encoding/json has no error type for this case.
	if name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		var names []string
		for _, field := range Fields(t) {
			if !field.WireOnly {
				names = append(names, field.Name)
			}
		}
		return Errorf(InvalidInput, "unknown field %s", Cut(name, 100)).
			WithHint("The fields are: " + strings.Join(names, ", ") + ".")
	}
	return Errorf(InvalidInput, "the input is not valid JSON: %v", err)
}

// eachField visits the fields of a struct, and of the structs within it.
func eachField(value reflect.Value, visit func(Field, reflect.Value) error) error {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Struct:
		for _, field := range Fields(value.Type()) {
			inner := value.FieldByIndex(field.index)
			if err := visit(field, inner); err != nil {
				return err
			}
			if err := eachField(inner, visit); err != nil {
				return err
			}
		}
	case reflect.Slice:
		if value.Type().Elem().Kind() != reflect.Struct {
			return nil
		}
		for i := range value.Len() {
			if err := eachField(value.Index(i), visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkField(field Field, value reflect.Value) error {
	if value.IsZero() {
		if field.Required {
			return Errorf(InvalidInput, "%s is required", field.Name)
		}
		return nil
	}
	value = reflect.Indirect(value)
	switch {
	case field.Enum != nil && !slices.Contains(field.Enum, value.String()):
		return notOneOf(field.Name, value.String(), field.Enum)
	case value.CanInt() && value.Int() < 0:
		return Errorf(InvalidInput, "%s must not be negative", field.Name)
	case value.CanInt() && field.Max > 0 && value.Int() > field.Max:
		return Errorf(InvalidInput, "%s is %d, and may be at most %d", field.Name, value.Int(), field.Max)
	}
	return nil
}

func notOneOf(name, value string, allowed []string) *Error {
	return Errorf(InvalidInput, "%s is %q, and must be one of %s", name, Cut(value, 100), strings.Join(allowed, ", "))
}

func refusePaths(value reflect.Value) error {
	return eachField(value, func(field Field, value reflect.Value) error {
		if field.Path && !value.IsZero() {
			return Errorf(InvalidInput, "%s is a file path, and the socket takes none", field.Name).
				WithHint("Use the CLI or `nmhost mcp` for files, or carry the data in the call.")
		}
		return nil
	})
}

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
	// Some clients send every field of the shared schema, the unused ones as null.
	for field, value := range fields {
		if string(value) == "null" {
			delete(fields, field)
		}
	}
	for _, op := range ops {
		if op.Describe().Name == action {
			rest, err := Marshal(fields)
			return op, rest, err
		}
	}
	return nil, nil, notOneOf("action", action, Names(ops))
}

// Names lists the names of operations.
func Names(ops []Operation) []string {
	names := make([]string, len(ops))
	for i, op := range ops {
		names[i] = op.Describe().Name
	}
	return names
}
