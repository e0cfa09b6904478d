package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"tabwire/internal/tomledit"
)

// file is a parsed config.toml. Its keys count in any letter case, as they do for viper.
type file struct {
	path string
	*tomledit.Document
}

func parseFile(path, text string) (file, error) {
	doc, err := tomledit.Parse(text)
	if err != nil {
		return file{}, fmt.Errorf(`%s, %w; correct the TOML there (a setting looks like access = "ask")`, path, err)
	}
	return file{path, doc}, nil
}

func keyOf(entry tomledit.Entry) string { return strings.ToLower(strings.Join(entry.Path, ".")) }

func (f file) entry(key string) (tomledit.Entry, bool) {
	for _, entry := range f.Entries() {
		if keyOf(entry) == key {
			return entry, true
		}
	}
	return tomledit.Entry{}, false
}

// pathOf spells a key as the file does.
func (f file) pathOf(key string) []string {
	if entry, ok := f.entry(key); ok {
		return entry.Path
	}
	return strings.Split(key, ".")
}

// place says where to go to correct a value.
func (f file) place(value Value) string {
	switch entry, ok := f.entry(value.Key); {
	case value.Source == FromFlag:
		return "--" + value.Flag()
	case value.Source == FromVariable:
		return value.Variable()
	case ok:
		return fmt.Sprintf("%s, line %d: %s", f.path, entry.Line, value.Key)
	}
	return f.path + ": " + value.Key
}

// checkKeys refuses a key that looks like a slip, and returns the other unknown ones, which may belong to
// another version.
func (f file) checkKeys() (ignored []string, err error) {
	lines := map[string]int{}
	for _, entry := range f.Entries() {
		key := keyOf(entry)
		if first, twice := lines[key]; twice {
			return nil, fmt.Errorf("%s, line %d: %q is also set on line %d; keep one", f.path, entry.Line, key, first)
		}
		lines[key] = entry.Line
		if _, err := Lookup(key); err == nil || entry.IsTable() {
			continue
		}
		if fix := fixFor(key, entry.IsList()); fix != "" {
			return nil, fmt.Errorf("%s, line %d: there is no setting %q; %s", f.path, entry.Line, key, fix)
		}
		ignored = append(ignored, key)
	}
	return ignored, nil
}

// fixFor says what to do about an unknown key, or nothing if it is safe to ignore.
func fixFor(key string, isList bool) string {
	const mostTypos = 2
	parts := strings.Split(key, ".")
	name := parts[len(parts)-1]
	for _, setting := range Declared() {
		switch {
		case name == setting.Key:
			return fmt.Sprintf("move %s above the first [table]", name)
		case levenshtein.ComputeDistance(key, setting.Key) <= mostTypos,
			slices.Contains(strings.Split(setting.Key, "."), key):
			return fmt.Sprintf("did you mean %s?", setting.Key)
		}
	}
	closesSites := slices.ContainsFunc([]string{"deny", "denie", "block", "blacklist", "disallow", "forbid", "exclude"},
		func(word string) bool { return strings.Contains(key, word) })
	if isList || closesSites || levenshtein.ComputeDistance(name, "deny") <= mostTypos {
		return "if it is meant to close sites, call it deny and put it above the first [table]; otherwise remove it"
	}
	return ""
}
