package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"tabwire/nmhost/internal/api/codec"
)

// objectFlag takes a field that is an object: as JSON, a map also as "name: value" again and again, and a struct of
// numbers also as those, such as 390x844.
type objectFlag struct {
	field codec.Field
	value map[string]any
}

func (*objectFlag) String() string { return "" }

// Type is what the help shows for the value.
func (f *objectFlag) Type() string {
	if f.field.Type.Kind() == reflect.Map {
		return "'name: value'"
	}
	if f.field.Opaque {
		return "JSON"
	}
	return strings.Join(f.names(), ",")
}

func (f *objectFlag) names() (names []string) {
	for _, field := range codec.Fields(f.field.Type) {
		names = append(names, field.Name)
	}
	return names
}

func (f *objectFlag) Set(text string) error {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return json.Unmarshal([]byte(text), &f.value)
	}
	if f.field.Opaque {
		return errors.New("write it as a JSON object")
	}
	misspelt := fmt.Errorf("write it as %s, or as JSON", f.Type())
	if f.field.Type.Kind() == reflect.Map {
		name, value, found := strings.Cut(text, ":")
		if !found {
			return misspelt
		}
		f.value[strings.TrimSpace(name)] = strings.TrimSpace(value)
		return nil
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("xX×, ", r) })
	if len(parts) != len(f.names()) {
		return misspelt
	}
	for i, name := range f.names() {
		number, err := strconv.ParseFloat(parts[i], 64)
		if err != nil {
			return misspelt
		}
		f.value[name] = number
	}
	return nil
}
