package wire

import "tabwire/nmhost/internal/api"

// Snapshot reads a page as text.
var Snapshot = toBrowser[SnapshotParams, SnapshotPart]("snapshot")

// SnapshotPart is the result of Snapshot.
type SnapshotPart struct {
	api.SnapshotResult
	// Context repeats lines of the text under those that introduce them, unless the text has all. It is for masking.
	Context string `json:"context"`
}

// SnapshotParams is the input of api.Snapshot, for one client.
type SnapshotParams struct {
	Target
	api.Element
	Viewport bool   `json:"viewport"`
	Match    string `json:"match"`
	Diff     bool   `json:"diff"`
	Cursor   string `json:"cursor"`
	// Client says whose previous snapshot a diff is against.
	Client   string `json:"client"`
	MaxChars int    `json:"maxChars"`
}
