package tomledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tabwire/internal/textfile"
)

// Set gives the key at path a value, adding the key and its table where needed. New keys must be bare ones.
func (d *Document) Set(path []string, value any) error {
	literal, err := literalOf(value)
	if err != nil {
		return err
	}
	if entry, ok := d.find(path); ok {
		return d.adopt(splice(d.text, entry.value, literal))
	}
	for depth := len(path) - 1; depth > 0; depth-- {
		if parent, ok := d.find(path[:depth]); ok {
			if !parent.IsTable() {
				return fmt.Errorf("line %d: %s is not a table", parent.Line, strings.Join(parent.Path, "."))
			}
			return d.adopt(d.withInlineKey(parent, assignment(path[depth:], literal)))
		}
	}
	for _, t := range d.tables {
		if t.repeats && t.holds(path) {
			return fmt.Errorf("line %d: %s is not a table", strings.Count(d.text[:t.start], "\n")+1, strings.Join(t.path, "."))
		}
	}
	return d.adopt(d.withKey(path, literal))
}

// Append adds a string to the array of strings at path, keeping the array's layout and comments.
func (d *Document) Append(path []string, value string) error {
	entry, ok := d.find(path)
	if !ok {
		return d.Set(path, []string{value})
	}
	if !entry.IsList() {
		return fmt.Errorf("line %d: %s is not a list", entry.Line, strings.Join(path, "."))
	}
	literal, err := literalOf(value)
	if err != nil {
		return err
	}
	if len(entry.items) == 0 {
		return d.adopt(insert(d.text, entry.value.start+1, literal))
	}
	last := entry.items[len(entry.items)-1]
	lineEnd := textfile.LineEnd(d.text, last.end)
	if entry.value.end <= lineEnd || d.commaAfter(last) > lineEnd {
		return d.adopt(insert(d.text, last.end, ", "+literal))
	}
	line := textfile.Newline(d.text) + textfile.Indent(d.text, last.start) + literal
	if d.commaAfter(last) >= 0 {
		return d.adopt(insert(d.text, lineEnd, line+","))
	}
	return d.adopt(insert(insert(d.text, lineEnd, line), last.end, ","))
}

// Remove takes the strings that unwanted picks out of the array at path. Comments stay.
func (d *Document) Remove(path []string, unwanted func(string) bool) error {
	for {
		entry, _ := d.find(path)
		i := slices.IndexFunc(entry.items, func(it item) bool { return unwanted(it.text) })
		if i < 0 {
			return nil
		}
		if err := d.adopt(d.withoutItem(entry.items, i)); err != nil {
			return err
		}
	}
}

func (d *Document) withoutItem(items []item, i int) string {
	text, gone := d.text, items[i].span
	if comma := d.commaAfter(items[i]); comma >= 0 {
		text = splice(text, span{comma, comma + 1}, "")
		gone.end = len(text) - len(strings.TrimLeft(text[gone.end:], " \t"))
	} else if i > 0 && strings.Trim(text[items[i-1].end:gone.start], " \t") == "," {
		gone.start = items[i-1].end
	}
	start, end := textfile.LineStart(text, gone.start), textfile.LineEnd(text, gone.end)
	if strings.TrimSpace(text[start:gone.start]+text[gone.end:end]) == "" {
		gone = span{start, end + strings.IndexByte(text[end:], '\n') + 1}
	}
	return splice(text, gone, "")
}

// commaAfter returns the offset of the comma that follows an item, or -1.
func (d *Document) commaAfter(it item) int {
	for at := it.end; ; at++ {
		switch d.text[at] {
		case ',':
			return at
		case ']':
			return -1
		case '#':
			at = textfile.LineEnd(d.text, at)
		}
	}
}

func (d *Document) withInlineKey(parent Entry, pair string) string {
	if members, _ := d.Get(parent.Path).(map[string]any); len(members) > 0 {
		pair += ","
	}
	return insert(d.text, parent.value.start+1, " "+pair)
}

func (d *Document) withKey(path []string, literal string) string {
	newline := textfile.Newline(d.text)
	home := d.tables[0]
	for _, t := range d.tables {
		if len(t.path) > len(home.path) && t.holds(path) {
			home = t
		}
	}
	rest := path[len(home.path):]
	switch last := len(path) - 1; {
	case len(rest) > 1 && !slices.Contains(home.firstKeys, rest[0]):
		header := "[" + strings.Join(path[:last], ".") + "]" + newline
		if d.text != "" {
			header = newline + header
		}
		return terminated(d.text) + header + assignment(path[last:], literal) + newline
	case home.end > 0:
		return insert(d.text, textfile.LineEnd(d.text, home.end), newline+assignment(rest, literal))
	case len(d.tables) > 1:
		return insert(d.text, d.aboveComments(d.tables[1].start), assignment(rest, literal)+newline+newline)
	}
	return terminated(d.text) + assignment(rest, literal) + newline
}

// aboveComments returns the start of the line at offset, or of the comment lines that lead up to it.
func (d *Document) aboveComments(offset int) int {
	start := textfile.LineStart(d.text, offset)
	for start > 0 {
		above := textfile.LineStart(d.text, start-1)
		if !strings.HasPrefix(strings.TrimSpace(d.text[above:start]), "#") {
			break
		}
		start = above
	}
	return start
}

// adopt makes text the document, unless the edit broke it.
func (d *Document) adopt(text string) error {
	edited, err := Parse(text)
	if err != nil {
		return fmt.Errorf("the change does not fit the file's tables: %w", err)
	}
	*d = *edited
	return nil
}

func literalOf(value any) (string, error) {
	line, err := toml.Marshal(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = ")), err
}

func assignment(path []string, literal string) string {
	return strings.Join(path, ".") + " = " + literal
}

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + textfile.Newline(text)
}

func insert(text string, at int, added string) string { return splice(text, span{at, at}, added) }

func splice(text string, old span, added string) string {
	return text[:old.start] + added + text[old.end:]
}
