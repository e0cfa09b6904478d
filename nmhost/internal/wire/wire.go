// Package wire declares what a host and its browser say to each other. The extension's TypeScript types
// are generated from it. Both ends ship together, so none of this is part of the public contract.
package wire

import (
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/access"
)

// What the host asks of the browser.
var (
	Configure = toBrowser[Settings, Nothing]("configure")
	Status    = toBrowser[Nothing, BrowserStatus]("status")
	Reload    = toBrowser[Nothing, Nothing]("reload")
	NewID     = toBrowser[Nothing, Nothing]("newProfileId")
	Pages     = toBrowser[Nothing, PageList]("pages")
	Sync      = toBrowser[SyncParams, SyncResult]("sync")
	Eval      = toBrowser[EvalParams, EvalResult]("eval")
)

// What the browser tells the host.
var (
	Version   = toHost[Nothing, api.Release]("version")
	Hello     = toHost[Identity, Nothing]("hello")
	Entries   = toHost[Batch, Nothing]("entries")
	TabClosed = toHost[Tab, Nothing]("tabClosed")
	Decide    = toHost[Decision, Nothing]("decide")
)

// How the browser learns that a caller has gone, after which it starts nothing more for that call. The links
// deal with these themselves.
var (
	// Cancel is an event, sent when a call is given up.
	Cancel = toBrowser[CallRef, Nothing]("cancel")
	// Awaits is for a browser that was busy or has heard nothing lately, and so may have missed a Cancel.
	Awaits = toHost[CallRef, CallState]("awaits")
)

// CallRef names a call to the browser by the id of its message.
type CallRef struct {
	ID int64 `json:"id"`
}

// CallState is the result of Awaits.
type CallState struct {
	Waiting bool `json:"waiting"`
}

// Identity is the browser's first message.
type Identity struct {
	Profile   string      `json:"profile"`
	Browser   string      `json:"browser"`
	Extension api.Release `json:"extension"`
}

// Settings is the part of config.toml that the browser enforces.
type Settings struct {
	Policy   access.Policy `json:"policy"`
	Debugger bool          `json:"debugger"`
	Trail    bool          `json:"trail"`
	Host     api.Release   `json:"host"`
	Problem  string        `json:"problem,omitempty"`
}

// BrowserStatus is the result of Status.
type BrowserStatus struct {
	FocusedAt float64 `json:"focusedAt"`
	Paused    bool    `json:"paused"`

	DebuggerHolds int `json:"debuggerHolds"`
}

// PageList is the result of Pages. The host fills in what only it knows.
type PageList struct {
	Pages  []api.Page `json:"pages"`
	Paused bool       `json:"paused"`
}

// Target addresses a call.
type Target struct {
	// ID is a pageId, a tabId or "active".
	ID string `json:"id"`
	// Deadline is when the caller stops waiting, in milliseconds since 1970. Nothing starts after it.
	Deadline int64 `json:"deadline"`
}

// SyncParams asks for a page's state, once everything that it has logged has been sent.
type SyncParams struct {
	Target
	WholeTab bool `json:"wholeTab"`
	History  bool `json:"history"`
	// Clear forgets what a stuck page has yet to hand over.
	Clear bool `json:"clear,omitempty"`
}

// SyncResult is the result of Sync.
type SyncResult struct {
	api.PageRef
	Gone  bool     `json:"gone"`
	Since float64  `json:"since"`
	Gaps  []string `json:"gaps"`
	// Seq is the highest that the tab has given out.
	Seq int64 `json:"seq"`
	// BlindSpots are the signs, in the page, of errors that only a debugger is told of.
	BlindSpots []BlindSpot `json:"blindSpots,omitempty"`
	// HasHistory says that the browser has such a debugger.
	HasHistory bool `json:"hasHistory,omitempty"`
}

// BlindSpot is a source of errors that fire no event in the page.
type BlindSpot string

// Enum lists the values.
func (BlindSpot) Enum() []string {
	return []string{"workers", "scripts", "parsing", "requests", "forms", "svg", "sandbox", "policies", "manifest"}
}

// EvalParams carries prepared code.
type EvalParams struct {
	Target
	Frame int `json:"frame"`
	// Bodies are function bodies, of which the first that compiles runs.
	Bodies   []string `json:"bodies"`
	MaxBytes int      `json:"maxBytes"`
}

// Outcome says how evaluated code ended.
type Outcome string

// Enum lists the values.
func (Outcome) Enum() []string { return []string{"returned", "threw", "unparsed", "looped", "pending"} }

// EvalResult is the result of Eval.
type EvalResult struct {
	api.PageRef
	Outcome Outcome `json:"outcome"`
	// Text is the value as JSON, or what was thrown.
	Text      string `json:"text"`
	Type      string `json:"type"`
	Stack     string `json:"stack"`
	Truncated bool   `json:"truncated"`
	// The entries after From, up to To, were logged while the code ran.
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// Batch is a run of entries from one frame, numbered from FirstSeq.
type Batch struct {
	TabID  string `json:"tabId"`
	PageID string `json:"pageId"`
	Frame  int    `json:"frame"`
	// Site is the address that the access rules judged.
	Site     string     `json:"site"`
	FirstSeq int64      `json:"firstSeq"`
	Entries  []RawEntry `json:"entries"`
	Dropped  int        `json:"dropped"`
}

// RawEntry is an entry as the page made it, with its stacks still as the engine prints them.
type RawEntry struct {
	Time  float64   `json:"time"`
	Level api.Level `json:"level"`
	Kind  api.Kind  `json:"kind"`
	Text  string    `json:"text"`
	// Caller leads to the call site.
	Caller string `json:"caller"`
	// Stack is what the entry shows: that of a logged error, or of the call.
	Stack string `json:"stack"`
	// Locals are those of an error that was thrown under a probe.
	Locals map[string]string `json:"locals,omitempty"`
}

// Tab names a tab.
type Tab struct {
	TabID string `json:"tabId"`
}

// Decision is a click on allow or deny in the popup.
type Decision struct {
	Origin string `json:"origin"`
	Allow  bool   `json:"allow"`
}
