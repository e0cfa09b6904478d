package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/wire"
)

// declarations collects the TypeScript for each named type that is reached.
type declarations map[string]string

func typeScript() string {
	types := declarations{}
	var out strings.Builder
	out.WriteString("// Generated from nmhost/internal/wire by `go generate ./...`. Do not edit.\n")
	types.writeMethods(&out, "ToBrowser", wire.ToBrowser)
	types.writeMethods(&out, "ToHost", wire.ToHost)
	throttlings, _ := json.Marshal(api.Throttlings)
	fmt.Fprintf(&out, "\nexport const THROTTLINGS: Partial<Record<NetworkPreset, [number, number, number]>> = %s;\n", throttlings)
	return types.after(&out, api.Error{}, api.PageRef{}, api.Element{}, wire.Target{}, wire.AlterParams{})
}

// after ends a file with all the types that it has reached, and those of some more values.
func (d declarations) after(out *strings.Builder, more ...any) string {
	for _, value := range more {
		d.name(reflect.TypeOf(value))
	}
	for _, name := range slices.Sorted(maps.Keys(d)) {
		out.WriteString("\n" + d[name])
	}
	return out.String()
}

func (d declarations) writeMethods(out *strings.Builder, name string, methods []wire.Declared) {
	fmt.Fprintf(out, "\nexport interface %s {\n", name)
	for _, method := range methods {
		fmt.Fprintf(out, "  %s: { params: %s; result: %s };\n", method.Name, d.name(method.Params), d.name(method.Result))
	}
	out.WriteString("}\n")
}

// name returns the TypeScript for a type, and declares what it refers to.
func (d declarations) name(t reflect.Type) string {
	if values := codec.EnumOf(t); values != nil {
		list, _ := json.Marshal(values)
		constant := strings.ToUpper(t.Name()) + "_VALUES"
		d[t.Name()] = fmt.Sprintf("export const %s = %s as const;\nexport type %s = (typeof %[1]s)[number];\n", constant, list, t.Name())
		return t.Name()
	}
	if t == reflect.TypeFor[[]byte]() {
		return "string" // In base64.
	}
	if t == reflect.TypeFor[json.RawMessage]() {
		return "unknown"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.name(t.Elem())
	case reflect.Slice:
		return d.name(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + d.name(t.Elem()) + ">"
	case reflect.Struct:
		return d.declare(t)
	case reflect.Int, reflect.Int64:
		return "number"
	default:
		return codec.JSONType(t)
	}
}

func (d declarations) declare(t reflect.Type) string {
	name := t.Name()
	if path.Base(t.PkgPath()) == "why" {
		name = "Why" + name // It has a Commit and an Error of its own.
	}
	if slices.Contains([]string{"Error", "Element", "Request", "File", "Event"}, name) {
		name += "Object" // The browser has these.
	}
	if t.NumField() == 0 {
		return "Record<string, never>"
	}
	if _, known := d[name]; !known {
		d[name] = "" // A type may hold itself.
		d[name] = "export interface " + name + " " + d.body(t)
	}
	return name
}

func (d declarations) body(t reflect.Type) string {
	var out strings.Builder
	for _, field := range codec.Fields(t) {
		optional := "?"
		if field.Required {
			optional = ""
		}
		fmt.Fprintf(&out, "  %s%s: %s;\n", field.Name, optional, d.name(field.Type))
	}
	return "{\n" + out.String() + "}\n"
}
