package sourcemap

import (
	"iter"
	"strings"
)

// searchedSegments is how far a statement may be from the start of its line's code.
const searchedSegments = 400

// Sources gives the original files. One that several sections hold comes once for each.
func (m *Map) Sources() iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		for _, s := range m.sections {
			for i := range s.sources {
				if !yield(&s.sources[i]) {
					return
				}
			}
		}
	}
}

// Lines gives nothing if the map does not hold the file.
func (s *Source) Lines() []string {
	if s.content == "" {
		return nil
	}
	return strings.Split(strings.TrimPrefix(s.content, "\ufeff"), "\n")
}

// Locate gives a stretch of generated code, which starts with that of the first thing at or after a place.
func (m *Map) Locate(place Place) (start, end Offset, ok bool) {
	wanted := Offset{place.Line - 1, place.Column - 1}
	for _, s := range m.sections {
		var best Offset
		for i, each := range s.segments {
			origin := Offset{int(each.originalLine), int(each.originalColumn)}
			ofSource := each.source >= 0 && int(each.source) < len(s.sources) && &s.sources[each.source] == place.Source
			if !ofSource || origin.before(wanted) || ok && !origin.before(best) {
				continue
			}
			best, ok, start = origin, true, s.offsetOf(each)
			if i+searchedSegments < len(s.segments) {
				end = s.offsetOf(s.segments[i+searchedSegments])
			} else {
				end = Offset{Line: s.offsetOf(s.segments[len(s.segments)-1]).Line + 1}
			}
		}
		if ok {
			break
		}
	}
	return start, end, ok
}

func (s *section) offsetOf(each segment) Offset {
	if each.line == 0 {
		return Offset{s.start.Line, s.start.Column + int(each.column)}
	}
	return Offset{s.start.Line + int(each.line), int(each.column)}
}

// NameAt gives the original name of the identifier that starts at a generated position, or "".
func (m *Map) NameAt(line, column int) string {
	s, found, ok := m.segmentAt(line, column)
	if !ok || s.offsetOf(found) != (Offset{line - 1, column - 1}) || found.name < 0 || int(found.name) >= len(s.names) {
		return ""
	}
	return s.names[found.name]
}
