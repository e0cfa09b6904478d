// Package schema writes the JSON Schema of a declared type, for MCP's list of tools and for the OpenAPI document.
package schema

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"tabwire/nmhost/internal/api/codec"
)

// Writer says what goes into a schema.
type Writer struct {
	// Lists picks the fields.
	Lists func(codec.Field) bool
	// Override, if set, may give a type's schema, or else nil.
	Override func(reflect.Type) *jsonschema.Schema
	// Thorough adds maxima, the values of maps and the fields of what is opaque, which would cost every agent tokens.
	Thorough bool
}

// Of describes a type.
func (w Writer) Of(t reflect.Type) *jsonschema.Schema {
	if w.Override != nil {
		if schema := w.Override(t); schema != nil {
			return schema
		}
	}
	schema := &jsonschema.Schema{Type: codec.JSONType(t)}
	for _, value := range codec.EnumOf(t) {
		schema.Enum = append(schema.Enum, value)
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return &jsonschema.Schema{}
	case t == reflect.TypeFor[[]byte]():
		return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
	case kind == reflect.Pointer:
		return w.Of(t.Elem())
	case kind == reflect.Slice:
		schema.Items = w.Of(t.Elem())
	case kind == reflect.Map && w.Thorough:
		schema.AdditionalProperties = w.Of(t.Elem())
	case kind == reflect.Struct:
		return w.Object(codec.Fields(t))
	}
	return schema
}

// Object describes an object with these fields.
func (w Writer) Object(fields []codec.Field) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, field := range fields {
		if !w.Lists(field) {
			continue
		}
		schema.Properties[field.Name], schema.PropertyOrder = w.Field(field), append(schema.PropertyOrder, field.Name)
		if field.Required {
			schema.Required = append(schema.Required, field.Name)
		}
	}
	return schema
}

// Field describes one field's value.
func (w Writer) Field(field codec.Field) *jsonschema.Schema {
	if field.Opaque && !w.Thorough {
		return &jsonschema.Schema{Type: "object", Description: field.Help}
	}
	schema := w.Of(field.Type)
	if schema.Ref == "" { // OpenAPI 3.0 passes over whatever stands beside a reference.
		schema.Description = field.Help
	}
	if w.Thorough && field.Max > 0 {
		schema.Maximum = new(float64(field.Max))
	}
	return schema
}
