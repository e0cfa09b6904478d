package wire

var (
	// SourceMap fetches the map of a script, as the frame that runs it.
	SourceMap = toBrowser[SourceMapParams, SourceMaps]("sourceMap")
	// ScriptsChanged says that a frame may now run other code under the same URLs.
	ScriptsChanged = toHost[ScriptsOwner, Nothing]("scriptsChanged")
)

// SourceMapParams names a script.
type SourceMapParams struct {
	Target
	Frame int    `json:"frame"`
	URL   string `json:"url"`
	// Known is the Stamp of an earlier answer, whose versions need not be sent again.
	Known string `json:"known"`
}

// SourceMaps is the result of SourceMap.
type SourceMaps struct {
	// URL is what the maps' sources are relative to.
	URL string `json:"url"`
	// Root is the project's folder, if the maps name files by their whole paths and the server tells it.
	Root string `json:"root,omitempty"`
	// Stamp changes when the versions do. Only code that hot updates replace has one.
	Stamp string `json:"stamp,omitempty"`
	// Versions has the oldest first. It is empty when no map can be had that belongs to the code which the frame runs.
	Versions []ScriptVersion `json:"versions"`
}

// ScriptVersion is one of the texts that a frame has run under a script's URL.
type ScriptVersion struct {
	// Since is when the frame got it, in milliseconds since 1970, or 0 for the start.
	Since float64 `json:"since"`
	// Map is empty if it cannot be had.
	Map string `json:"map"`
	// Code is there if an earlier version may still be running.
	Code string `json:"code,omitempty"`
}

// ScriptsOwner names a frame.
type ScriptsOwner struct {
	PageID string `json:"pageId"`
	Frame  int    `json:"frame"`
}
