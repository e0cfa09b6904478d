// Package tomledit changes single values in TOML text and leaves every other byte as it was.
package tomledit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"tabwire/internal/textfile"
)

// Document is valid TOML text and the places of its keys.
type Document struct {
	text    string
	entries []Entry
	tables  []table // the root first
}

// Entry is one key with its value.
type Entry struct {
	Path []string // from the root, as the text spells it
	Line int

	kind  unstable.Kind
	value span
	items []item
}

// IsList reports whether the value is an array.
func (e Entry) IsList() bool { return e.kind == unstable.Array }

// IsTable reports whether the value is an inline table, whose keys are entries of their own.
func (e Entry) IsTable() bool { return e.kind == unstable.InlineTable }

type span struct{ start, end int }

// item is a string in an array.
type item struct {
	span
	text string
}

// table is the root or a [header], with the keys written directly under it.
type table struct {
	span
	path      []string
	firstKeys []string
	repeats   bool // a [[header]]
}

func (t table) holds(path []string) bool {
	return len(t.path) < len(path) && slices.Equal(t.path, path[:len(t.path)])
}

// BackslashAdvice is for a Windows path or a regular expression that was put in double quotes.
const BackslashAdvice = `in double quotes a backslash starts an escape, while single quotes keep a backslash, as in 'a\b'`

// Parse checks text and finds its keys. An error names the line.
func Parse(text string) (*Document, error) {
	data := []byte(text)
	if err := toml.Unmarshal(data, new(map[string]any)); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if strings.Contains(cause, "escape") {
			cause += "; " + BackslashAdvice
		}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			return nil, fmt.Errorf("line %d: %s", line, cmp.Or(textfile.Lookalike(text, line, column), cause))
		}
		return nil, errors.New(cause)
	}

	doc := &Document{text: text, tables: []table{{}}}
	var parser unstable.Parser
	parser.Reset(data)
	line, counted := 1, 0
	for parser.NextExpression() {
		node := parser.Expression()
		keys, keySpan := keysOf(node)
		if node.Kind != unstable.KeyValue {
			doc.tables = append(doc.tables, table{span: keySpan, path: keys, repeats: node.Kind == unstable.ArrayTable})
			continue
		}
		current := &doc.tables[len(doc.tables)-1]
		current.end = spanOf(node).end
		current.firstKeys = append(current.firstKeys, keys[0])
		doc.addEntry(current.path, node)
	}
	for i := range doc.entries {
		start := doc.entries[i].value.start
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		doc.entries[i].Line = line
	}
	return doc, parser.Error()
}

func (d *Document) addEntry(parent []string, node *unstable.Node) {
	keys, keySpan := keysOf(node)
	start := len(d.text) - len(strings.TrimLeft(d.text[keySpan.end:], " \t="))
	entry := Entry{Path: slices.Concat(parent, keys), kind: node.Value().Kind, value: span{start, spanOf(node).end}}
	for children := node.Value().Children(); entry.IsList() && children.Next(); {
		if child := children.Node(); child.Kind == unstable.String {
			entry.items = append(entry.items, item{spanOf(child), string(child.Data)})
		}
	}
	d.entries = append(d.entries, entry)
	for children := node.Value().Children(); entry.IsTable() && children.Next(); {
		d.addEntry(entry.Path, children.Node())
	}
}

func keysOf(node *unstable.Node) (keys []string, all span) {
	for parts := node.Key(); parts.Next(); {
		if keys == nil {
			all.start = spanOf(parts.Node()).start
		}
		keys, all.end = append(keys, string(parts.Node().Data)), spanOf(parts.Node()).end
	}
	return keys, all
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// String returns the text with the edits so far.
func (d *Document) String() string { return d.text }

// Entries lists the keys in the order of the text.
func (d *Document) Entries() []Entry { return d.entries }

// Get returns the value at path, or nil.
func (d *Document) Get(path []string) any {
	var value any
	if toml.Unmarshal([]byte(d.text), &value) != nil {
		return nil
	}
	for _, key := range path {
		parent, _ := value.(map[string]any)
		value = parent[key]
	}
	return value
}

func (d *Document) find(path []string) (Entry, bool) {
	i := slices.IndexFunc(d.entries, func(e Entry) bool { return slices.Equal(e.Path, path) })
	if i < 0 {
		return Entry{}, false
	}
	return d.entries[i], true
}
