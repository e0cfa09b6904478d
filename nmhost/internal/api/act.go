package api

import (
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

// The limits of a batch.
const (
	MaxSteps      = 100
	MaxTypedChars = 2000
	// MaxUploadBytes fits into a request once it is in base64.
	MaxUploadBytes = 23 << 20
)

// timePerKey is what a batch gets on top of its timeout for each character that it types.
const timePerKey = 30 * time.Millisecond

// Act drives a page.
var Act = declare(&Op[ActInput, ActResult]{
	Spec: Spec{
		Name: "act", Rank: 9, Summary: "Run steps on the page, in order, and see what they caused",
		Tool: "act", Set: "act", Args: []string{"steps"},
	},
	Check:    checkAct,
	UseFiles: readUploads,
	Render:   renderAct,
})

// ActInput is the input of Act.
type ActInput struct {
	Target
	Steps []Step `json:"steps"`
}

// Wait is the time that the steps ask for, on top of the call's timeout.
func (in *ActInput) Wait() time.Duration {
	var total time.Duration
	for _, step := range in.Steps {
		total += Millis(step.TimeoutMs)
		if step.Action == "type" && step.Text != nil {
			total += time.Duration(Length(*step.Text)) * timePerKey
		}
	}
	return min(total, Millis(MaxTimeoutMs))
}

// InputKind says how input reached the page.
type InputKind string

// Enum lists the values.
func (InputKind) Enum() []string { return []string{"trusted", "synthetic"} }

// ActResult is the result of Act. Its PageRef is of the document that the tab ended on.
type ActResult struct {
	PageRef
	Done  int       `json:"done" help:"How many steps ran"`
	Input InputKind `json:"input" help:"synthetic if any step had to do without the debugger"`
	Effects
	Logs     []Entry `json:"logs" help:"What the tab logged meanwhile, at most the first 300"`
	MoreLogs int     `json:"moreLogs,omitempty" help:"How many more it logged; logs has them"`
}

// Effects is what steps caused, besides entries.
type Effects struct {
	PageEffects
	Requests []RequestSummary `json:"requests" help:"The requests made meanwhile"`
}

// PageEffects is the part of Effects that the browser reports.
type PageEffects struct {
	Changes   string      `json:"changes" help:"The snapshot's diff, within the last document; empty for none"`
	Navigated bool        `json:"navigated,omitempty" help:"The tab has another document or URL now"`
	Opened    []OpenedTab `json:"opened,omitempty" help:"New tabs"`
	Dialog    *Dialog     `json:"dialog,omitempty" help:"The dialog that is open now"`
	Notes     []string    `json:"notes,omitempty" help:"What else to know, such as a field that holds another value than was filled in"`
}

// OpenedTab is a tab that a step opened.
type OpenedTab struct {
	TabID string `json:"tabId"`
	URL   string `json:"url"`
}

// Dialog is a dialog of the browser's own.
type Dialog struct {
	Type    string `json:"type" help:"alert, confirm, prompt or beforeunload"`
	Message string `json:"message"`
	// Answerable is false when the debugger did not see the dialog open.
	Answerable bool `json:"answerable" help:"A dialog step can answer it; otherwise only the user can"`
}

func checkAct(in *ActInput) error {
	if len(in.Steps) == 0 {
		return Errorf(InvalidInput, "steps is empty")
	}
	if len(in.Steps) > MaxSteps {
		return Errorf(TooLarge, "there are %d steps, and a call takes at most %d", len(in.Steps), MaxSteps)
	}
	for i := range in.Steps {
		if failure := in.Steps[i].check(); failure != nil {
			return in.AtStep(i, failure)
		}
	}
	return nil
}

// AtStep says in an error which step it is about.
func (in *ActInput) AtStep(index int, failure *Error) *Error {
	failure.Message = fmt.Sprintf("step %d (%s): %s", index+1, in.Steps[index].Action, failure.Message)
	return failure
}

func readUploads(files Files, in *ActInput) (func(*ActResult) error, error) {
	room := MaxUploadBytes
	for i := range in.Steps {
		step := &in.Steps[i]
		if step.Paths != nil && step.Files == nil {
			step.Files = []Upload{}
		}
		for _, path := range step.Paths {
			data, err := files.Read(path, room)
			if err != nil {
				return nil, in.AtStep(i, AsError(err))
			}
			room -= len(data)
			step.Files = append(step.Files, Upload{Name: filepath.Base(path), MimeType: mimeTypeOf(path, data), Data: data})
		}
		step.Paths = nil
	}
	return nil, nil
}

// mimeTypeOf gives the type without parameters, as a browser does for a chosen file.
func mimeTypeOf(path string, data []byte) string {
	full := mime.TypeByExtension(filepath.Ext(path))
	if full == "" {
		full = http.DetectContentType(data)
	}
	bare, _, _ := strings.Cut(full, ";")
	return bare
}

func renderAct(text *Text, _ *ActInput, out *ActResult) {
	text.Header(out.PageRef)
	text.Line("Did %s with %s input.", Count(out.Done, "step", "steps"), out.Input)
	if out.none() && len(out.Logs) == 0 {
		text.Line("Nothing changed.")
	}
	out.render(text)
	out.Logs, out.MoreLogs = renderFirstCaused(text, out.Logs, out.MoreLogs)
}

func (e *Effects) none() bool {
	return e.Changes == "" && !e.Navigated && len(e.Opened)+len(e.Requests)+len(e.Notes) == 0 && e.Dialog == nil
}

func (e *Effects) render(text *Text) {
	if e.Navigated {
		text.Line("The tab navigated to the URL above.")
	}
	for _, tab := range e.Opened {
		text.Line("Opened %s %s", tab.TabID, OneLine(tab.URL, 200))
	}
	if e.Dialog != nil {
		e.Dialog.render(text)
	}
	if len(e.Notes) > 0 {
		text.FromPage(Cut(Printable(strings.Join(e.Notes, "\n")), text.Room()/4))
	}
	if e.Changes != "" {
		text.Note("Changed:")
		whole := Printable(e.Changes)
		shown := Cut(whole, text.Room()/2)
		text.FromPage(shown)
		if shown != whole {
			e.Changes = shown
			text.Note("The changes are cut: take a snapshot for the rest.")
		}
	}
	e.renderRequests(text)
}

func (d *Dialog) render(text *Text) {
	next := "Only the user can answer it."
	if d.Answerable {
		next = "Answer it with a dialog step."
	}
	text.Line("A dialog (%s) blocks the page. %s", OneLine(d.Type, 20), next)
	if d.Message != "" {
		text.FromPage(Printable(d.Message))
	}
}

// shownRequests bounds the requests in the text; the JSON form has all of them.
const shownRequests = 10

// renderRequests leaves out the scripts, styles and images that loaded well.
func (e *Effects) renderRequests(text *Text) {
	var failed, calls []RequestSummary
	for _, request := range e.Requests {
		if request.Error != "" || request.Status >= http.StatusBadRequest {
			failed = append(failed, request)
		} else if request.Type == "fetch" || request.Type == "xhr" || request.Type == "document" {
			calls = append(calls, request)
		}
	}
	telling := append(failed, calls...)
	shown := 0
	if len(telling) > 0 {
		text.Note("Requests:")
		shown = RenderRequests(text, telling[:min(len(telling), shownRequests)])
	}
	if rest := len(e.Requests) - shown; rest > 0 {
		text.Note("%s: see network.", Count(rest, "other request", "other requests"))
	}
}
