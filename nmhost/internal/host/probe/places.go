package probe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/source/sourcemap"
	"tabwire/nmhost/internal/wire"
)

const (
	// maxMinifiedChars is the length of the names that a minifier makes up.
	maxMinifiedChars = 2
	// removed makes a name that nothing declares, so that its ReferenceError gives the cause.
	removed = "_removedByTheBuild"
)

// ReadPlaces gives the origin of each location, and the original names of the variables there.
func ReadPlaces(query wire.PlacesQuery) (wire.ScriptPlaces, error) {
	r := reader{code: scan(query.Script.Code), uses: query.Uses, line: query.Line, lines: map[*sourcemap.Source][]string{}}
	var ownLines []string
	var err error
	if query.Script.Map == "" {
		ownLines = strings.Split(query.Script.Code, "\n")
	} else if r.sourceMap, err = sourcemap.Parse(query.Script.MapURL, query.Script.Map); err != nil {
		return wire.ScriptPlaces{}, err
	}
	places := make([]wire.ScriptPlace, len(query.Locations))
	for i, at := range query.Locations {
		place, line, column := &places[i], at.LineNumber+1, at.ColumnNumber+1
		var origin sourcemap.Place
		var mapped bool
		if r.sourceMap == nil {
			place.Source = api.Position{URL: fileOf(query.Script.URL), Line: line, Column: column}
			place.Code, place.Library = codeAt(ownLines, line), sourcemap.IsLibrary(query.Script.URL)
		} else if origin, mapped = r.sourceMap.Find(line, column); mapped {
			place.Source = api.Position{URL: origin.Path, Line: origin.Line, Column: origin.Column}
			place.Code, place.Library = codeAt(r.linesOf(origin.Source), origin.Line), origin.Library
		}
		place.Renamed, place.Params = r.variablesAt(line, column, origin.Source)
	}
	return wire.ScriptPlaces{Places: places}, nil
}

type reader struct {
	code      *code
	sourceMap *sourcemap.Map
	uses      []string
	line      int
	lines     map[*sourcemap.Source][]string
}

func (r *reader) linesOf(source *sourcemap.Source) []string {
	if r.lines[source] == nil {
		r.lines[source] = source.Lines()
	}
	return r.lines[source]
}

// variablesAt goes from the innermost scope outwards, since a minifier gives an inner variable the name of an outer
// one that is not needed there.
func (r *reader) variablesAt(line, column int, source *sourcemap.Source) (renamed []wire.Renamed, params int) {
	generated, taken, isParam := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, scope := range slices.Backward(r.code.scopesAt(line, column)) {
		own := map[string]bool{}
		for _, word := range scope {
			if word.isParam && r.isOnLine(word.token) {
				isParam[r.nameOf(word.token)] = true
			}
			if taken[word.text] || isModule(word.text) {
				continue
			}
			name := r.nameOf(word.token)
			if own[word.text] = true; generated[name] == "" {
				generated[name] = word.text
			}
		}
		maps.Copy(taken, own)
	}
	if len(r.uses) > 0 && source != nil {
		r.addImports(generated, source)
	}
	for _, name := range r.uses {
		// It would read the variable to which the minifier has given that name.
		if generated[name] == "" && taken[name] && len(name) <= maxMinifiedChars {
			generated[name] = name + removed
		}
	}
	renamed = []wire.Renamed{}
	for _, name := range slices.Sorted(maps.Keys(generated)) {
		used := slices.Contains(r.uses, name)
		if generated[name] != name && (used || r.uses == nil) {
			renamed = append(renamed, wire.Renamed{Original: name, Generated: generated[name]})
		}
		if used && isParam[name] {
			params++
		}
	}
	return renamed, params
}

func (r *reader) nameOf(t token) string {
	if r.sourceMap == nil {
		return t.text
	}
	return cmp.Or(r.sourceMap.NameAt(int(t.line), int(t.column)), t.text)
}

func (r *reader) isOnLine(t token) bool {
	if r.sourceMap == nil {
		return int(t.line) == r.line
	}
	origin, ok := r.sourceMap.Find(int(t.line), int(t.column))
	return ok && origin.Line == r.line
}

// isModule reports whether a variable is one in which a bundler holds a module's exports.
func isModule(name string) bool {
	return strings.Contains(name, "__WEBPACK_IMPORTED_MODULE_") || strings.HasPrefix(name, "__TURBOPACK__imported__module__")
}

// addImports finds what a file's imports have become, by the places where it uses them.
func (r *reader) addImports(generated map[string]string, source *sourcemap.Source) {
	for i, t := range r.code.tokens {
		if !isModule(t.text) {
			continue
		}
		export, expression := r.code.memberAt(i)
		origin, ok := r.sourceMap.Find(int(t.line), int(t.column))
		if !ok || origin.Source != source || export == "" {
			continue
		}
		name, rest := export, ""
		if lines := r.linesOf(source); origin.Line <= len(lines) {
			text := []rune(lines[origin.Line-1])
			rest = string(text[min(origin.Column-1, len(text)):])
		}
		if written := wordPattern().FindString(rest); written != "" && strings.HasPrefix(rest, written) {
			if name = written; strings.HasPrefix(rest, written+"."+export) { // The whole module was imported.
				expression = t.text
			}
		}
		if generated[name] == "" {
			generated[name] = expression
		}
	}
}
