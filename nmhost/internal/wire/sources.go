package wire

var (
	// SourceMap fetches the map of a script, as the frame that runs it.
	SourceMap = toBrowser[SourceMapParams, SourceMapText]("sourceMap")
	// ScriptsChanged says that a frame may now run other code under the same URLs.
	ScriptsChanged = toHost[ScriptsOwner, Nothing]("scriptsChanged")
)

// SourceMapParams names a script.
type SourceMapParams struct {
	Target
	Frame int    `json:"frame"`
	URL   string `json:"url"`
}

// SourceMapText is the result of SourceMap.
type SourceMapText struct {
	// URL is what the map's sources are relative to.
	URL string `json:"url"`
	// Text is empty when no map can be had that belongs to the code which the frame runs.
	Text string `json:"text"`
}

// ScriptsOwner names a frame.
type ScriptsOwner struct {
	PageID string `json:"pageId"`
	Frame  int    `json:"frame"`
}
