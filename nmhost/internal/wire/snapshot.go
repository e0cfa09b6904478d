package wire

import "tabwire/nmhost/internal/api"

// Snapshot reads a page as text.
var Snapshot = toBrowser[SnapshotParams, api.SnapshotResult]("snapshot")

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
