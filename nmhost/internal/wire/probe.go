package wire

import "tabwire/nmhost/internal/api"

// The methods for probes. The browser keeps them, and asks the host what a script's map and text say.
var (
	Probe      = toBrowser[ProbeParams, api.ProbeResult]("probe")
	FindLine   = toHost[LineQuery, LineMatches]("findLine")
	ReadPlaces = toHost[PlacesQuery, ScriptPlaces]("readPlaces")
)

// ProbeParams carries a checked probe.
type ProbeParams struct {
	AlterParams
	Add    *ProbeRule `json:"add,omitempty"`
	Errors bool       `json:"errors"`
	Remove int        `json:"remove"`
}

// ProbeRule says what is logged where.
type ProbeRule struct {
	At string `json:"at"`
	// Place is At, taken apart.
	Place api.Position `json:"place"`
	Log   string       `json:"log"`
	When  string       `json:"when"`
	// Uses has the variables that the two expressions read.
	Uses []string `json:"uses"`
	// Label goes before the value, which is then masked by it.
	Label string `json:"label"`
}

// LoadedScript is a script as a page runs it.
type LoadedScript struct {
	URL  string `json:"url"`
	Code string `json:"code"`
	// Map is empty for a script that has none, and is then its own source.
	Map string `json:"map"`
	// MapURL is what the map's sources are relative to.
	MapURL string `json:"mapUrl"`
}

// ScriptLocation counts from 0, as the debugger does.
type ScriptLocation struct {
	LineNumber   int `json:"lineNumber"`
	ColumnNumber int `json:"columnNumber"`
}

// LineQuery asks where a script has the code of an original line.
type LineQuery struct {
	Script LoadedScript `json:"script"`
	Place  api.Position `json:"place"`
	// Like is the line's text. With it, the nearest such line counts, since the script is of an earlier version.
	Like string `json:"like,omitempty"`
}

// LineMatches is the result of FindLine.
type LineMatches struct {
	Matches []LineMatch `json:"matches"`
}

// LineMatch is a file of the script that has the name which was asked for.
type LineMatch struct {
	File string `json:"file"`
	// Rank is higher for a path that agrees better, and 0 for one in another folder.
	Rank int    `json:"rank"`
	Line int    `json:"line"`
	Code string `json:"code"`
	// The line's code begins at Start, and End bounds the search for a statement. Both are missing if no code follows.
	Start *ScriptLocation `json:"start,omitempty"`
	End   *ScriptLocation `json:"end,omitempty"`
}

// PlacesQuery asks what is at some locations of a script.
type PlacesQuery struct {
	Script    LoadedScript     `json:"script"`
	Locations []ScriptLocation `json:"locations"`
	// Uses narrows the names to those of a probe, for which imports count too.
	Uses []string `json:"uses,omitempty"`
	// Line is the original line of that probe.
	Line int `json:"line,omitempty"`
}

// ScriptPlaces is the result of ReadPlaces, with an item for each location.
type ScriptPlaces struct {
	Places []ScriptPlace `json:"places"`
}

// ScriptPlace is the origin of a location. Its line is 0 if it has none.
type ScriptPlace struct {
	Source  api.Position `json:"source"`
	Code    string       `json:"code"`
	Library bool         `json:"library"`
	// Renamed has the variables there that the build gave other names.
	Renamed []Renamed `json:"renamed"`
	// Params counts the Uses that are parameters or loop variables there, and are declared on the Line.
	Params int `json:"params"`
}

// Renamed is a variable's original name, and the expression that stands for it.
type Renamed struct {
	Original  string `json:"original"`
	Generated string `json:"generated"`
}
