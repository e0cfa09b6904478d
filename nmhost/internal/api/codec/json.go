// Package codec reads and writes JSON by the tags of the declared types, and says what is wrong with an input.
package codec

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
)

// Marshal is json.Marshal without the HTML escapes, which cost an agent tokens.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Unmarshal is json.Unmarshal for what Tabwire itself wrote. The standard decoder would be most of the cost of a
// long answer, so it only gets what the fast one refuses, and words the error.
func Unmarshal(data []byte, into any) error {
	if fastjson.Unmarshal(data, into) == nil {
		return nil
	}
	return json.Unmarshal(data, into)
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
		return errs.Errorf(errs.InvalidInput, "the input goes on after its JSON object")
	}
	return eachField(value, checkField)
}

// Object splits an input into its fields.
func Object(input []byte) (fields map[string]json.RawMessage, err error) {
	if input = bytes.TrimSpace(withoutBOM(input)); len(input) > 0 {
		if err := json.Unmarshal(input, &fields); err != nil {
			return nil, explainDecode(err, nil)
		}
	}
	return fields, nil
}

func withoutBOM(input []byte) []byte { return bytes.TrimPrefix(input, []byte("\uFEFF")) }

func explainDecode(err error, t reflect.Type) error {
	var mistyped *json.UnmarshalTypeError
	if errors.As(err, &mistyped) {
		if mistyped.Field == "" {
			return errs.Errorf(errs.InvalidInput, "the input must be a JSON object, not %s", mistyped.Value)
		}
		name := mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:]
		return errs.Errorf(errs.InvalidInput, "%s must be of type %s, not %s", name, JSONType(mistyped.Type), plaintext.Cut(mistyped.Value, 100))
	}
	// encoding/json has no error type for this case.
	if name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return errs.Errorf(errs.InvalidInput, "unknown field %s", plaintext.Cut(name, 100)).WithHint("The fields are: " + fieldNames(t) + ".")
	}
	return errs.Errorf(errs.InvalidInput, "the input is not valid JSON: %v", err)
}

// fieldNames lists a struct's fields, each object with its own in braces.
func fieldNames(t reflect.Type) string {
	var names []string
	for _, field := range sharedFields(t) {
		inner := field.Type
		if inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		switch {
		case field.WireOnly:
		case field.Opaque:
			var own []string
			for _, each := range sharedFields(inner) {
				own = append(own, each.Name)
			}
			names = append(names, field.Name+" {"+strings.Join(own, ", ")+"}")
		case inner.Kind() == reflect.Struct:
			names = append(names, field.Name+" {"+fieldNames(inner)+"}")
		default:
			names = append(names, field.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// eachField visits the fields of a struct, and of the structs within it.
func eachField(value reflect.Value, visit func(Field, reflect.Value) error) error {
	switch value = reflect.Indirect(value); value.Kind() {
	case reflect.Struct:
		for _, field := range sharedFields(value.Type()) {
			inner := value.FieldByIndex(field.Index)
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
			return errs.Errorf(errs.InvalidInput, "%s is required", field.Name)
		}
		return nil
	}
	value = reflect.Indirect(value)
	switch {
	case field.Enum != nil && !slices.Contains(field.Enum, value.String()):
		return NotOneOf(field.Name, value.String(), field.Enum)
	case value.Kind() == reflect.Slice:
		return checkItems(field.Name, value)
	case !field.Signed && (value.CanInt() && value.Int() < 0 || value.CanFloat() && value.Float() < 0):
		return errs.Errorf(errs.InvalidInput, "%s must not be negative", field.Name)
	case value.CanInt() && field.Max > 0 && value.Int() > field.Max:
		return errs.Errorf(errs.InvalidInput, "%s is %d, and may be at most %d", field.Name, value.Int(), field.Max)
	}
	return nil
}

func checkItems(name string, list reflect.Value) error {
	allowed := EnumOf(list.Type().Elem())
	for i := 0; allowed != nil && i < list.Len(); i++ {
		if item := list.Index(i).String(); !slices.Contains(allowed, item) {
			return NotOneOf("an item of "+name, item, allowed)
		}
	}
	return nil
}

// NotOneOf refuses a value, and lists those that would do.
func NotOneOf(name, value string, allowed []string) *errs.Error {
	return errs.Errorf(errs.InvalidInput, "%s is %q, and must be one of %s", name, plaintext.Cut(value, 100), strings.Join(allowed, ", "))
}

// RefusePaths refuses an input that has a file path in it.
func RefusePaths(value reflect.Value) error {
	return eachField(value, func(field Field, value reflect.Value) error {
		if field.Path && !value.IsZero() {
			return errs.Errorf(errs.InvalidInput, "%s is a file path, and the socket takes none", field.Name).
				WithHint("Use the CLI or `nmhost mcp` for files, or carry the data in the call.")
		}
		return nil
	})
}
