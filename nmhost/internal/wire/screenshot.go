package wire

import "tabwire/nmhost/internal/api"

// Screenshot asks for a picture.
var Screenshot = toBrowser[ScreenshotParams, ScreenshotReply]("screenshot")

// ScreenshotParams says what to picture, and how.
type ScreenshotParams struct {
	Target
	api.Element
	FullPage bool `json:"fullPage"`
	Part     int  `json:"part"`
	Labels   bool `json:"labels"`
	Large    bool `json:"large"`
	JPEG     bool `json:"jpeg"`
}

// ScreenshotReply is the result of Screenshot.
type ScreenshotReply struct {
	api.PageRef
	api.Shot
}
