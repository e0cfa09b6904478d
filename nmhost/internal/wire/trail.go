package wire

import "tabwire/nmhost/internal/api"

// The methods for a tab's trail. The browser tells what happens, and the host keeps it.
var (
	Marked = toHost[Mark, Nothing]("marked")
	// SyncTrail answers once the tab's frames have handed over what they held back.
	SyncTrail = toBrowser[Target, TrailSync]("syncTrail")
	// ReadTrailContext asks what the browser knows of the time that a trail covers.
	ReadTrailContext = toBrowser[TrailSpan, TrailContext]("trailContext")
)

// MarkKind says what a Mark tells of.
type MarkKind string

// The kinds of marks.
const (
	MarkStep MarkKind = "step"
	// MarkGap is something that was done and that no step can stand for.
	MarkGap MarkKind = "gap"
	// MarkLapse is input that no step gives again, such as a correction or a paste. It is a gap if an error follows.
	MarkLapse MarkKind = "lapse"
	// MarkLoad is a document that no step led to.
	MarkLoad MarkKind = "load"
	// MarkJump is an address, within a document, that no step led to.
	MarkJump MarkKind = "jump"
	// MarkArrival is a document or an address that a step led to.
	MarkArrival MarkKind = "arrival"
)

// Enum lists the values.
func (MarkKind) Enum() []string { return []string{"step", "gap", "lapse", "load", "jump", "arrival"} }

// Mark is one event of a trail. Marks may come out of order.
type Mark struct {
	Deed   Deed   `json:"deed"`
	TabID  string `json:"tabId"`
	PageID string `json:"pageId"`
	// URL is the address of the top document.
	URL string `json:"url"`
	// Sites are those of its frame and the frames above, as the access rules judged them.
	Sites []string `json:"sites"`
}

// Deed is the part of a Mark that a frame knows.
type Deed struct {
	Kind MarkKind `json:"kind"`
	// Time is when it began and End when its last input came, in milliseconds since 1970.
	Time float64 `json:"time"`
	End  float64 `json:"end,omitempty"`
	// Ways are one step with its element named in different ways, best first. The last quotes no text of the page.
	Ways []api.Step `json:"ways,omitempty"`
	// Secret says that the step's text was kept in the page. Label is what that text was asked for with.
	Secret bool   `json:"secret,omitempty"`
	Label  string `json:"label,omitempty"`
	// Run is shared with the steps just before that this one replaces, such as the first click of two.
	Run string `json:"run,omitempty"`
	// Aside says that the step only moved the focus, which a fill does by itself.
	Aside bool `json:"aside,omitempty"`
	// Idle says that the step counts only if an error comes of it.
	Idle bool   `json:"idle,omitempty"`
	Gap  string `json:"gap,omitempty"`
}

// TrailSync is the result of SyncTrail.
type TrailSync struct {
	api.PageRef
	Site string   `json:"site"`
	Gone bool     `json:"gone"`
	Gaps []string `json:"gaps"`
	// Screen has the device and the viewport that stand for a narrow window, or for the browser's own device mode.
	Screen api.Emulation `json:"screen"`
}

// TrailSpan names the documents of a trail, and the times of what happened in it.
type TrailSpan struct {
	Target
	PageIDs []string  `json:"pageIds"`
	Times   []float64 `json:"times"`
}

// TrailContext is what was in force at any of a span's times, and what capture missed in its documents.
type TrailContext struct {
	Emulation api.Emulation  `json:"emulation"`
	Mocks     []api.MockRule `json:"mocks"`
	Gaps      []string       `json:"gaps"`
}
