package store

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Edit is one change to a file. With only a Path, it says that the file changed in some unknown way.
type Edit struct {
	// Path is absolute, or relative to the workspace.
	Path string
	// Old is the text that New replaced. Lines that are in both are context, and count for nothing.
	Old, New string
	// Whole says that New is all of the file. Without Old, it is compared with what was known of the file before.
	Whole bool
	// All says that every occurrence of Old was replaced.
	All bool
}

// EditsOf reads the changes that a use of an agent's tool makes, as far as its name and input tell.
func EditsOf(tool, input string) []Edit {
	tool = strings.ToLower(tool)
	var fields toolFields
	_ = json.Unmarshal([]byte(input), &fields)
	if strings.Contains(tool, "patch") || strings.Contains(input, "apply_patch") {
		if edits := patchEdits(input, fields); len(edits) > 0 {
			return edits
		}
	}
	writes := slices.ContainsFunc([]string{"edit", "write", "replace", "create_file", "delete_file", "apply_diff"},
		func(verb string) bool { return strings.Contains(tool, verb) })
	path := fields.text("file_path", "filePath", "notebook_path", "target_file", "path")
	if !writes || fields["command"] == "view" || path == "" || len(path) > maxNameBytes {
		return nil
	}
	if whole := fields.text("content", "file_text"); whole != "" {
		return []Edit{{Path: path, New: whole, Whole: true}}
	}
	edits := []Edit{fields.replacement(path)}
	several, _ := fields["edits"].([]any)
	for i, item := range several {
		one, _ := item.(map[string]any)
		edits = append(edits[:i], toolFields(one).replacement(path))
	}
	return edits
}

// toolFields is a tool's input. Each agent has its own names for the same fields.
type toolFields map[string]any

func (f toolFields) text(names ...string) string {
	for _, name := range names {
		if text, _ := f[name].(string); text != "" {
			return text
		}
	}
	return ""
}

func (f toolFields) replacement(path string) Edit {
	return Edit{
		Path: path,
		Old:  f.text("old_string", "oldString", "old_str", "oldText"),
		New:  f.text("new_string", "newString", "new_str", "newText", "insert_text"),
		All:  f["replace_all"] == true || f["replaceAll"] == true,
	}
}

// patchEdits finds a patch, which comes bare, in a field, or inside a shell command.
func patchEdits(input string, fields toolFields) (edits []Edit) {
	texts := []any{input}
	for _, name := range []string{"input", "patch", "patchText", "diff", "cmd", "command"} {
		words, _ := fields[name].([]any)
		texts = append(append(texts, fields[name]), words...)
	}
	for _, value := range texts {
		text, _ := value.(string)
		edits = append(edits, ParsePatch("", text)...)
	}
	return edits
}

// ParsePatch reads a unified diff or a patch in Codex's format, and gives an Edit for each hunk. Path names the
// file of a diff that has no header.
func ParsePatch(path, patch string) (edits []Edit) {
	var old, updated strings.Builder
	// named says that a header has named the file, which then counts as edited even without a hunk.
	named, whole := false, false
	next := func(file string) {
		if path != "" && len(path) <= maxNameBytes && (old.Len()+updated.Len() > 0 || named && file != path) {
			edits, named = append(edits, Edit{Path: path, Old: old.String(), New: updated.String(), Whole: whole}), false
		}
		old.Reset()
		updated.Reset()
		path, named, whole = file, named || file != path, false
	}
	lines := strings.Split(patch, "\n")
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		header, file, _ := strings.Cut(line, ": ")
		switch {
		case slices.Contains([]string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}, header):
			next(strings.TrimSpace(file))
			whole = header == "*** Add File"
		case strings.HasPrefix(line, "--- ") && i+2 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ") && strings.HasPrefix(lines[i+2], "@@"):
			i++
			next(diffPath(line[4:], lines[i][4:]))
		case strings.HasPrefix(line, "*** End Patch"):
			next("")
		case strings.HasPrefix(line, "@@"):
			next(path)
		case strings.HasPrefix(line, "+"):
			updated.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, "-"):
			old.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, " "):
			old.WriteString(line[1:] + "\n")
			updated.WriteString(line[1:] + "\n")
		}
	}
	next("")
	return edits
}

// diffPath picks the file's name from the two in a diff's header.
func diffPath(old, updated string) string {
	name, prefix := updated, "b/"
	if strings.HasPrefix(updated, "/dev/null") {
		name, prefix = old, "a/"
	}
	name, _, _ = strings.Cut(name, "\t")
	name = strings.TrimSpace(name)
	if plain, err := strconv.Unquote(name); err == nil { // Git quotes a name that is not ASCII.
		name = plain
	}
	return strings.TrimPrefix(name, prefix)
}
