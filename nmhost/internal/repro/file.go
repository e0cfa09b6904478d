package repro

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwire/internal/errs"
	"tabwire/internal/jsonedit"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
)

// maxFileBytes leaves room for a mock of the largest size, in base64.
const maxFileBytes = 16 << 20

const editHint = "Correct the file. A repro is {version: 1, url, steps, symptoms, expect?, ignore?, gaps?, emulate?, mocks?, probes?}."

// File is a checked repro, and where it was read. The paths in it count from its folder.
type File struct {
	Path string
	api.Repro
	// moved says that At has given it another origin.
	moved bool
}

// Load reads a repro as people save it: with comments, trailing commas or a byte order mark.
func Load(files api.Files, path string) (*File, error) {
	data, err := files.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	repro, err := parse(data)
	if err != nil {
		failure := errs.From(err)
		return nil, errs.Errorf(failure.Code, "%s: %s", path, failure.Message).WithHint(failure.Hint)
	}
	return &File{Path: path, Repro: *repro}, nil
}

// Beside resolves a path that the file names.
func (f *File) Beside(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.Path), path)
}

func parse(data []byte) (*api.Repro, error) {
	text, _, _ := transform.String(utf.BOMOverride(utf.UTF8.NewDecoder()), string(data))
	document, err := jsonedit.Parse(text)
	if err != nil {
		return nil, errs.Errorf(errs.InvalidInput, "%v", err).WithHint(editHint)
	}
	root := document.Root()
	root.Standardize() // Every value keeps its offset.
	standard := root.Pack()
	object, _ := root.Value.(*hujson.Object)
	if place, err := findFault(object, standard); err != nil {
		failure := errs.From(err)
		line := 1 + bytes.Count(standard[:place], []byte("\n"))
		return nil, errs.Errorf(failure.Code, "line %d: %s", line, failure.Message).WithHint(failure.Hint)
	}
	return decode(standard)
}

func decode(standard []byte) (*api.Repro, error) {
	repro := new(api.Repro)
	if err := codec.DecodeStrict(standard, repro); err != nil {
		return nil, err
	}
	return repro, check(repro)
}

// findFault tries each field, and each item of a list, in a repro that is right otherwise. So it knows the offset
// of what is wrong.
func findFault(object *hujson.Object, standard []byte) (offset int, err error) {
	source := func(value hujson.Value) []byte { return standard[value.StartOffset:value.EndOffset] }
	var seen []string
	for _, member := range object.Members {
		name := strings.ToLower(nameOf(member))
		if slices.Contains(seen, name) {
			return member.Name.StartOffset, errs.Errorf(errs.InvalidInput, "%.100q is there twice", name).WithHint("Join the two.")
		}
		seen = append(seen, name)
		pieces, frame := []hujson.Value{member.Value}, `{"version":1,"url":"http://localhost/",%s:%s}`
		if list, ok := member.Value.Value.(*hujson.Array); ok && len(list.Elements) > 0 {
			pieces, frame = list.Elements, `{"version":1,"url":"http://localhost/",%s:[%s]}`
		}
		if len(pieces) > api.MaxReproSteps {
			return member.Name.StartOffset, errs.Errorf(errs.TooLarge, "%.100s has %d items, and may have at most %d", name, len(pieces), api.MaxReproSteps).
				WithHint("Split it into several repros.")
		}
		for _, piece := range pieces {
			if _, err := decode(fmt.Appendf(nil, frame, source(member.Name), source(piece))); err != nil {
				return offsetOfNamed(piece, errs.From(err).Message), err
			}
		}
	}
	return 0, nil
}

// offsetOfNamed gives the place of the first field that a message names, or else that of the value itself.
func offsetOfNamed(value hujson.Value, message string) int {
	if object, ok := value.Value.(*hujson.Object); ok {
		for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if i := slices.IndexFunc(object.Members, func(member hujson.ObjectMember) bool { return nameOf(member) == word }); i >= 0 {
				return object.Members[i].Name.StartOffset
			}
		}
	}
	return value.StartOffset
}

func nameOf(member hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String()
}

// Encode writes a repro for people to edit, with a line for each step.
func Encode(repro api.Repro) []byte {
	whole, _ := codec.Marshal(repro)
	fields, _ := codec.Object(whole)
	var lines []string
	for _, field := range codec.Fields(reflect.TypeOf(repro)) {
		value, given := fields[field.Name]
		if !given {
			continue
		}
		var items []json.RawMessage
		if json.Unmarshal(value, &items) == nil && len(items) > 0 {
			texts := make([]string, len(items))
			for i, item := range items {
				texts[i] = "    " + string(item)
			}
			value = []byte("[\n" + strings.Join(texts, ",\n") + "\n  ]")
		}
		lines = append(lines, fmt.Sprintf("  %q: %s", field.Name, value))
	}
	return []byte("{\n" + strings.Join(lines, ",\n") + "\n}\n")
}
