// Package sourcemap finds the original place of a position in generated code.
//
// The mappings are decoded here, since go-sourcemap gives code without an origin that of the code before it,
// knows no ignoreList, and misplaces the sections of an index map.
package sourcemap

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
)

const (
	// MaxBytes bounds the memory of one parsed map.
	MaxBytes = 96 << 20
	// overheadBytes is about what a section or a source takes besides its text.
	overheadBytes = 256
	nameBytes     = 16
)

var errTooLarge = fmt.Errorf("the source map needs more than %d MB", MaxBytes>>20)

// Map is a parsed source map. It is safe for concurrent use.
type Map struct {
	sections []section
	bytes    int
}

// Source is an original file.
type Source struct {
	// Path is the file as a developer would open it, where that can be known.
	Path    string
	Library bool
	content string
}

// Place is a position in an original file. Lines and columns count from 1.
type Place struct {
	*Source
	Line, Column int
}

type section struct {
	start    Offset
	sources  []Source
	names    []string
	segments segments
}

// Offset is a position that counts from 0.
type Offset struct{ Line, Column int }

func (o Offset) before(other Offset) bool {
	return o.Line < other.Line || o.Line == other.Line && o.Column < other.Column
}

// document is a map as it is written.
type document struct {
	Version          int
	SourceRoot       string
	Sources          []string
	SourcesContent   []string
	Names            []string
	Mappings         string
	IgnoreList       []int
	GoogleIgnoreList []int `json:"x_google_ignoreList"`
	Sections         []struct {
		Offset Offset
		Map    *document
	}
}

// Parse reads a map whose relative sources are relative to url.
func Parse(url, text string) (*Map, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.HasPrefix(text, ")]}") { // A guard against being run as a script.
		_, text, _ = strings.Cut(text, "\n")
	}
	var doc document
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		return nil, err
	}
	m := &Map{}
	if err := m.add(&doc, Offset{}, url); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Map) add(doc *document, start Offset, url string) error {
	if doc == nil || doc.Version != 3 {
		return errors.New("not a source map of version 3")
	}
	if doc.Sections == nil {
		return m.addSection(doc, start, url)
	}
	for _, part := range doc.Sections {
		at := Offset{start.Line + part.Offset.Line, part.Offset.Column}
		if part.Offset.Line == 0 {
			at.Column += start.Column
		}
		if err := m.add(part.Map, at, url); err != nil {
			return err
		}
	}
	return nil
}

func (m *Map) addSection(doc *document, start Offset, url string) error {
	if last := len(m.sections) - 1; last >= 0 && start.before(m.sections[last].start) {
		return errors.New("the sections are out of order")
	}
	m.bytes += countSegments(doc.Mappings)*segmentBytes + overheadBytes + len(doc.Sources)*(overheadBytes+len(doc.SourceRoot)+len(url))
	if m.bytes > MaxBytes {
		return errTooLarge
	}
	sources := make([]Source, len(doc.Sources))
	for i, name := range doc.Sources {
		path := pathOf(url, doc.SourceRoot, name)
		sources[i] = Source{Path: path, Library: IsLibrary(path)}
		if i < len(doc.SourcesContent) {
			sources[i].content = doc.SourcesContent[i]
		}
		m.bytes += len(name) + len(sources[i].content)
	}
	for _, name := range doc.Names {
		m.bytes += len(name) + nameBytes
	}
	if m.bytes > MaxBytes {
		return errTooLarge
	}
	for _, i := range slices.Concat(doc.IgnoreList, doc.GoogleIgnoreList) {
		if i >= 0 && i < len(sources) {
			sources[i].Library = true
		}
	}
	segments, err := parseSegments(doc.Mappings)
	m.sections = append(m.sections, section{start, sources, doc.Names, segments})
	return err
}

// Within names the files under a project's folder from that folder. It must come before the map is shared.
func (m *Map) Within(root string) {
	if root == "" {
		return
	}
	folder := strings.TrimSuffix(strings.ReplaceAll(root, `\`, "/"), "/") + "/"
	for _, s := range m.sections {
		for i := range s.sources {
			s.sources[i].Path = strings.TrimPrefix(s.sources[i].Path, folder)
		}
	}
}

// Bytes estimates the map's memory.
func (m *Map) Bytes() int { return m.bytes }

// Find returns the origin of a generated position, whose line and column count from 1 as in a stack trace.
func (m *Map) Find(line, column int) (Place, bool) {
	s, found, ok := m.segmentAt(line, column)
	if !ok || int(found.source) >= len(s.sources) || s.sources[found.source].Path == "" {
		return Place{}, false
	}
	return Place{&s.sources[found.source], int(found.originalLine) + 1, int(found.originalColumn) + 1}, true
}

func (m *Map) segmentAt(line, column int) (*section, segment, bool) {
	at := Offset{line - 1, column - 1}
	after := sort.Search(len(m.sections), func(i int) bool { return at.before(m.sections[i].start) })
	if after == 0 || column < 1 {
		return nil, segment{}, false
	}
	s := &m.sections[after-1]
	if at.Line -= s.start.Line; at.Line == 0 {
		at.Column -= s.start.Column
	}
	found, ok := s.segments.find(at)
	return s, found, ok
}

// Code returns the line at the place without its indentation, or "" if the map does not hold the file.
func (p Place) Code() string {
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(p.content, "\ufeff")) {
		if number++; number == p.Line {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
