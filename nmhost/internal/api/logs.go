package api

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/api/render"
)

// Logs reads a page's console and errors.
var Logs = declare(&Op[LogsInput, LogsResult]{
	Spec: Spec{
		Name: "logs", Rank: 3, Summary: "Read the console, uncaught errors and failed loads",
		Tool: debugWeb, Set: setDebug, ReadOnly: true,
	},
	Check:  checkLogs,
	Render: renderLogs,
})

// Window chooses a stretch of a tab's buffer.
type Window struct {
	Since  *int64 `json:"since,omitempty" help:"Only newer: pass the last reply's next"`
	Limit  int    `json:"limit,omitempty" help:"Default 100, at most 300"`
	Match  string `json:"match,omitempty" help:"Only with this text, in any case"`
	WaitMs int    `json:"waitMs,omitempty" max:"120000" help:"Wait this long for a first match"`
}

// Wait is the time that the call may spend waiting, on top of its timeout.
func (w Window) Wait() time.Duration { return Millis(w.WaitMs) }

// Size is the limit in force.
func (w Window) Size() int {
	if w.Limit == 0 {
		return DefaultLimit
	}
	return min(w.Limit, MaxLimit)
}

// Progress says where a Window ended, and what it could not hold.
type Progress struct {
	Next    int64   `json:"next" help:"The next since"`
	More    bool    `json:"more" help:"There are matches after next"`
	Earlier int     `json:"earlier,omitempty" help:"Older matches that limit left out, when there was no since"`
	Dropped int     `json:"dropped" help:"Lost to the limits, since the last clear"`
	Capture Capture `json:"capture"`
	Gone    bool    `json:"gone,omitempty" help:"The document was replaced, or the tab closed"`
}

// LogsInput is the input of Logs.
type LogsInput struct {
	Target
	Window
	Level   string `json:"level,omitempty" help:"debug, log, info, warn or error; several with commas"`
	History bool   `json:"history,omitempty" help:"Add what gaps name and the browser's own messages (attaches the debugger)"`
}

// Levels lists the levels asked for. None means all.
func (in *LogsInput) Levels() []Level { return plaintext.Items[Level](strings.ToLower(in.Level)) }

// LogsResult is the result of Logs.
type LogsResult struct {
	PageRef
	Entries []Entry `json:"entries" help:"Oldest first"`
	Progress
	HasHistory bool `json:"hasHistory,omitempty" help:"This browser can fetch history"`
}

func checkLogs(in *LogsInput) error {
	for _, level := range in.Levels() {
		if !slices.Contains(level.Enum(), string(level)) {
			return codec.NotOneOf("level", string(level), level.Enum())
		}
	}
	return nil
}

func renderLogs(text *render.Text, in *LogsInput, out *LogsResult) {
	text.Header(out.PageID, out.URL)
	out.Capture.render(text)
	if len(out.Entries) == 0 {
		text.Note("No entries. Capture began %s.", out.Capture.Since)
	}
	isError := func(entry Entry) bool { return entry.Level == LevelError }
	if out.HasHistory && !in.History && in.Since == nil && len(out.Capture.Gaps) == 0 && !slices.ContainsFunc(out.Entries, isError) {
		text.Note("The browser's own errors take %s.", text.Arg("history", true))
	}
	// History is ordered by time. When it has to be cut, only the order of seq lets `next` advance.
	bySeq := func(a, b Entry) int { return cmp.Compare(a.Seq, b.Seq) }
	if !slices.IsSortedFunc(out.Entries, bySeq) && !allFit(text, out.Entries) {
		out.Entries = slices.SortedFunc(slices.Values(out.Entries), bySeq)
	}
	if shown := RenderEntries(text, out.Entries); shown < len(out.Entries) {
		out.Next, out.More = out.Entries[shown].Seq-1, true
		out.Entries = out.Entries[:shown]
	}
	out.render(text)
}

func allFit(text *render.Text, entries []Entry) bool {
	return RenderEntries(text.Trial(), entries) == len(entries)
}

func (p Progress) render(text *render.Text) {
	if p.Gone {
		text.Note("This page is gone.")
	}
	if p.Dropped > 0 {
		text.Note("%d dropped at the buffer's limits.", p.Dropped)
	}
	if p.Earlier > 0 {
		text.Note("%d earlier: raise the limit, or read from the start with %s", p.Earlier, text.Arg("since", 0))
	}
	if p.More {
		text.Note("There is more: continue with %s", text.Arg("since", p.Next))
	} else {
		text.Note("Next: %s", text.Arg("since", p.Next))
	}
}
