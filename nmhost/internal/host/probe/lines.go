package probe

import (
	"net/url"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/host/source/sourcemap"
	"tabwire/nmhost/internal/wire"
)

const (
	// searchedLines bounds the search for a statement in a script without a map.
	searchedLines = 200
	// maxCodeChars is more than is shown, so that a secret is recognised before a cut splits it.
	maxCodeChars = 1000
)

// FindLine lists a script's files that have the name which is asked for, each with the code of the line.
func FindLine(query wire.LineQuery) (wire.LineMatches, error) {
	found := wire.LineMatches{Matches: []wire.LineMatch{}}
	if query.Script.Map == "" {
		lines := strings.Split(query.Script.Code, "\n")
		if match, ok := matchOf(query, fileOf(query.Script.URL), lines); ok {
			if isWithin(lines, match.Line) {
				match.Start = &wire.ScriptLocation{LineNumber: match.Line - 1, ColumnNumber: max(query.Place.Column-1, 0)}
				match.End = &wire.ScriptLocation{LineNumber: match.Line + searchedLines}
			}
			found.Matches = append(found.Matches, match)
		}
		return found, nil
	}
	parsed, err := sourcemap.Parse(query.Script.MapURL, query.Script.Map)
	if err != nil {
		return found, err
	}
	for source := range parsed.Sources() {
		if rankOf(query.Place.URL, source.Path) < 0 {
			continue
		}
		match, ok := matchOf(query, source.Path, source.Lines())
		if !ok {
			continue
		}
		if start, end, ok := parsed.Locate(sourcemap.Place{Source: source, Line: match.Line, Column: query.Place.Column}); ok {
			match.Start = &wire.ScriptLocation{LineNumber: start.Line, ColumnNumber: start.Column}
			match.End = &wire.ScriptLocation{LineNumber: end.Line, ColumnNumber: end.Column}
		}
		found.Matches = append(found.Matches, match)
	}
	return found, nil
}

func matchOf(query wire.LineQuery, file string, lines []string) (wire.LineMatch, bool) {
	match := wire.LineMatch{File: file, Rank: rankOf(query.Place.URL, file), Line: query.Place.Line}
	if match.Rank < 0 || sourcemap.IsLibrary(file) && !sourcemap.IsLibrary(query.Place.URL) {
		return match, false
	}
	for distance := 0; query.Like != "" && codeAt(lines, match.Line) != query.Like; distance++ {
		if distance > len(lines) {
			return match, false
		}
		if match.Line = query.Place.Line - distance; codeAt(lines, match.Line) != query.Like {
			match.Line = query.Place.Line + distance
		}
	}
	match.Code = codeAt(lines, match.Line)
	return match, true
}

func codeAt(lines []string, line int) string {
	if line < 1 || line > len(lines) {
		return ""
	}
	return plaintext.Cut(strings.TrimSpace(lines[line-1]), maxCodeChars)
}

// isWithin reports whether a line is the script's. One inside a document comes after as many empty lines as precede it.
func isWithin(lines []string, line int) bool {
	return line <= len(lines) && slices.ContainsFunc(lines[:line], func(text string) bool { return text != "" })
}

// fileOf names a script that is its own source. What Next serves never is one, though it bears the names of pages.
func fileOf(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || strings.Contains(parsed.Path, "/_next/"):
		return ""
	case parsed.Scheme == "file":
		return parsed.Path
	case parsed.Scheme != "" && parsed.Scheme != "http" && parsed.Scheme != "https":
		return ""
	case strings.HasSuffix(parsed.Path, "/"):
		parsed.Path += "index.html"
	}
	return strings.TrimPrefix(parsed.Path, "/")
}

// rankOf says how well a file agrees with a path: -1 not at all, and 0 in its name alone. Either may be the end of the
// other, since the site's root, the repository's and the disk's all differ.
func rankOf(path, file string) int {
	asked, known := partsOf(path), partsOf(file)
	if len(asked) == 0 || len(known) == 0 || !strings.EqualFold(asked[len(asked)-1], known[len(known)-1]) {
		return -1
	}
	shared := min(len(asked), len(known))
	switch {
	case !slices.Equal(asked[len(asked)-shared:], known[len(known)-shared:]):
		return 0
	case len(asked) == len(known):
		return 2*shared + 1
	}
	return 2 * shared
}

// partsOf leaves out a drive, whose letter has either case.
func partsOf(path string) []string {
	return slices.DeleteFunc(strings.Split(path, "/"), func(part string) bool {
		return part == "" || part == ".." || strings.HasSuffix(part, ":")
	})
}
