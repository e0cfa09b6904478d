package codec

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Field is one JSON field of an input or a result, read from a struct's tags:
//
//	json   its name; without omitempty or omitzero it is required
//	help   its description
//	max    the highest number it takes
//	signed "true" for a number that may be negative, as no other in an input may
//	path   "true" for a file path, which only the CLI and the stdio MCP server take
//	wire   "true" for a field that only the socket takes
//	opaque "true" for an object whose fields an agent knows from elsewhere, so that its schema leaves them out
type Field struct {
	Name     string
	Help     string
	Type     reflect.Type
	Required bool
	Enum     []string
	Max      int64
	Signed   bool
	Path     bool
	WireOnly bool
	Opaque   bool
	Index    []int
}

// Fields lists the JSON fields of a struct type, those of embedded structs included.
func Fields(t reflect.Type) []Field { return slices.Clone(sharedFields(t)) }

var fieldsByType sync.Map

// sharedFields reads each type's tags once, since every call checks its input against them.
func sharedFields(t reflect.Type) []Field {
	fields, known := fieldsByType.Load(t)
	if !known {
		fields, _ = fieldsByType.LoadOrStore(t, readFields(t))
	}
	return fields.([]Field)
}

func readFields(t reflect.Type) []Field {
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		field := Field{
			Name: name, Help: f.Tag.Get("help"), Type: f.Type, Required: options == "",
			Path: f.Tag.Get("path") == "true", WireOnly: f.Tag.Get("wire") == "true", Index: f.Index,
			Signed: f.Tag.Get("signed") == "true", Opaque: f.Tag.Get("opaque") == "true",
		}
		if field.Type.Kind() == reflect.Pointer {
			field.Type = field.Type.Elem()
		}
		field.Enum = EnumOf(field.Type)
		field.Max, _ = strconv.ParseInt(f.Tag.Get("max"), 10, 64)
		fields = append(fields, field)
	}
	return fields
}

// EnumOf returns the values of a string type that has an Enum method.
func EnumOf(t reflect.Type) []string {
	if t.Kind() == reflect.String {
		if enum, ok := reflect.Zero(t).Interface().(interface{ Enum() []string }); ok {
			return enum.Enum()
		}
	}
	return nil
}

// JSONType names the JSON Schema type of a Go type.
func JSONType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	case reflect.Pointer:
		return JSONType(t.Elem())
	default:
		return "object"
	}
}
