// Package jsonedit changes single values in JSON text, which may have comments and trailing commas, and
// leaves every other byte as it was.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"tabwire/internal/textfile"
)

// Document is JSON text that holds an object.
type Document struct {
	text string
	root hujson.Value
}

// Parse checks text. Text with nothing but blanks and comments counts as an empty object. An error names the line.
func Parse(text string) (*Document, error) {
	// The added newline ends a comment on the last line.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil && hujson.Extra(text+"\n").IsValid() {
		newline := textfile.Newline(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += newline
		}
		return Parse(text + "{}" + newline)
	}
	if err != nil {
		return nil, syntaxError(text, err)
	}
	doc := &Document{text, root}
	if root.Value.Kind() != '{' {
		return nil, doc.notAnObject(root, "the top level")
	}
	return doc, nil
}

func syntaxError(text string, err error) error {
	message := strings.TrimPrefix(err.Error(), "hujson: ")
	var line, column int
	if _, err := fmt.Sscanf(message, "line %d, column %d", &line, &column); err == nil {
		if cause := textfile.Lookalike(text, line, column); cause != "" {
			return fmt.Errorf("line %d: %s", line, cause)
		}
	}
	return errors.New(message)
}

// Root returns a copy of the parsed text, whose values know their offsets in it.
func (d *Document) Root() hujson.Value { return d.root.Clone() }

// String returns the text with the edits so far.
func (d *Document) String() string { return d.text }

// Get returns the value at path, or nil.
func (d *Document) Get(path []string) any {
	node, depth := d.descend(path)
	if depth < len(path) {
		return nil
	}
	node = node.Clone()
	node.Minimize()
	var value any
	if json.Unmarshal(node.Pack(), &value) != nil {
		return nil
	}
	return value
}

// Set gives the key at path a value, adding the key and the objects above it where needed.
func (d *Document) Set(path []string, value any) error {
	node, depth := d.descend(path)
	if depth == len(path) {
		return d.splice(node.StartOffset, node.EndOffset, compact(value))
	}
	for _, key := range slices.Backward(path[depth+1:]) {
		value = map[string]any{key: value}
	}
	switch node.Value.Kind() {
	case '{':
		return d.addMember(node, path[depth], value)
	case 'n':
		object := d.indented(map[string]any{path[depth]: value}, textfile.Indent(d.text, node.StartOffset))
		return d.splice(node.StartOffset, node.EndOffset, object)
	}
	return d.notAnObject(node, strings.Join(path[:depth], "."))
}

// SetFirst replaces the first element of the array at path.
func (d *Document) SetFirst(path []string, value any) error {
	node, depth := d.descend(path)
	array, ok := node.Value.(*hujson.Array)
	if depth < len(path) || !ok || len(array.Elements) == 0 {
		return d.Set(path, []any{value})
	}
	return d.splice(array.Elements[0].StartOffset, array.Elements[0].EndOffset, compact(value))
}

// Remove takes a key out of the top level, with its comma, and with its line if that holds nothing else. Like Go's
// decoder, it ignores the key's letter case.
func (d *Document) Remove(key string) error {
	members := d.root.Value.(*hujson.Object).Members
	i := slices.IndexFunc(members, func(m hujson.ObjectMember) bool {
		return strings.EqualFold(m.Name.Value.(hujson.Literal).String(), key)
	})
	if i < 0 {
		return nil
	}
	commaAfter := func(m hujson.ObjectMember) int { return m.Value.EndOffset + len(m.Value.AfterExtra) }
	start, end := members[i].Name.StartOffset, commaAfter(members[i])
	hasComma := d.text[end] == ','
	if hasComma {
		end++
	}
	lineStart, lineEnd := textfile.LineStart(d.text, start), textfile.LineEnd(d.text, end)
	if strings.TrimSpace(d.text[lineStart:start]+d.text[end:lineEnd]) == "" {
		start, end = lineStart, lineEnd+strings.IndexByte(d.text[lineEnd:], '\n')+1
	}
	if hasComma || i == 0 {
		return d.splice(start, end, "")
	}
	comma := commaAfter(members[i-1])
	return d.splice(comma, end, d.text[comma+1:start])
}

// descend follows path as far as it exists. Of two equal keys the last counts, as it does for JSON.parse.
func (d *Document) descend(path []string) (node hujson.Value, depth int) {
	node = d.root
	for depth, key := range path {
		object, ok := node.Value.(*hujson.Object)
		if !ok {
			return node, depth
		}
		found := false
		for _, member := range object.Members {
			if name, _ := member.Name.Value.(hujson.Literal); name.String() == key {
				node, found = member.Value, true
			}
		}
		if !found {
			return node, depth
		}
	}
	return node, len(path)
}

// addMember writes a member at the end of an object, in the style of the ones before it.
func (d *Document) addMember(node hujson.Value, key string, value any) error {
	object, _ := node.Value.(*hujson.Object)
	closing := node.EndOffset - 1
	at := len(strings.TrimRight(d.text[:closing], " \t\r\n"))
	multiline := strings.Contains(d.text[at:closing], "\n")
	if multiline {
		at = textfile.LineEnd(d.text, at)
	}
	newline, outer := textfile.Newline(d.text), textfile.Indent(d.text, node.StartOffset)
	onOwnLine := func(indent string) string {
		return newline + indent + compact(key) + ": " + d.indented(value, indent)
	}

	if len(object.Members) == 0 {
		if multiline {
			return d.splice(at, at, onOwnLine(outer+d.indentUnit()))
		}
		return d.splice(at, closing, onOwnLine(outer+d.indentUnit())+newline+outer)
	}
	last := object.Members[len(object.Members)-1]
	member := " " + compact(key) + ": " + compact(value)
	if multiline {
		member = onOwnLine(textfile.Indent(d.text, last.Name.StartOffset))
	}
	if trailingComma := last.Value.AfterExtra != nil; trailingComma {
		return d.splice(at, at, member+",")
	}
	return d.splice(last.Value.EndOffset, at, ","+d.text[last.Value.EndOffset:at]+member)
}

func (d *Document) indentUnit() string {
	if object, _ := d.root.Value.(*hujson.Object); len(object.Members) > 0 {
		if unit := textfile.Indent(d.text, object.Members[0].Name.StartOffset); unit != "" {
			return unit
		}
	}
	return "  "
}

func (d *Document) indented(value any, indent string) string {
	return strings.ReplaceAll(encode(value, indent, d.indentUnit()), "\n", textfile.Newline(d.text))
}

func compact(value any) string { return encode(value, "", "") }

func encode(value any, prefix, unit string) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, unit)
	_ = encoder.Encode(value) // A failure leaves no value, which splice then refuses.
	return strings.TrimSuffix(text.String(), "\n")
}

// splice makes one edit, unless it would break the document.
func (d *Document) splice(start, end int, added string) error {
	edited, err := Parse(d.text[:start] + added + d.text[end:])
	if err != nil {
		return fmt.Errorf("the change does not fit the file: %w", err)
	}
	*d = *edited
	return nil
}

func (d *Document) notAnObject(node hujson.Value, name string) error {
	return fmt.Errorf("line %d: %s is not an object", strings.Count(d.text[:node.StartOffset], "\n")+1, name)
}
