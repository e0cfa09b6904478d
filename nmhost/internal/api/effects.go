package api

import (
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

// Effects is what steps caused, besides entries.
type Effects struct {
	PageEffects
	Requests     []RequestSummary `json:"requests" help:"The requests made meanwhile"`
	Messages     []CausedMessage  `json:"messages,omitempty" help:"The first 20 on WebSockets and event streams meanwhile, without hot reloading and feeds that were running anyway"`
	MoreMessages int              `json:"moreMessages,omitempty" help:"How many others are held; network has them"`
}

// PageEffects is the part of Effects that the browser reports.
type PageEffects struct {
	Overlay   string      `json:"overlay,omitempty" help:"What a dev server's error overlay says, while one shows"`
	Changes   string      `json:"changes" help:"The snapshot's diff within the last document, what matters first and bulk counted; empty for none"`
	Navigated bool        `json:"navigated,omitempty" help:"The tab has another document or URL now"`
	Opened    []OpenedTab `json:"opened,omitempty" help:"New tabs"`
	Downloads []Download  `json:"downloads,omitempty" help:"The files that the page began to save"`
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

func (e *Effects) none() bool {
	return e.Changes+e.Overlay == "" && !e.Navigated && len(e.Opened)+len(e.Downloads)+len(e.Requests)+len(e.Messages)+len(e.Notes) == 0 && e.Dialog == nil
}

func renderOverlay(text *render.Text, overlay string) {
	if overlay != "" {
		text.FromPage(plaintext.Printable(overlay))
	}
}

func (e *Effects) render(text *render.Text) {
	renderOverlay(text, e.Overlay)
	if e.Navigated {
		text.Line("The tab navigated%s.", text.Pointer(" to the URL above"))
	}
	for _, tab := range e.Opened {
		text.Line("Opened %s %s", tab.TabID, plaintext.OneLine(tab.URL, 200))
	}
	renderDownloads(text, e.Downloads)
	if e.Dialog != nil {
		e.Dialog.render(text)
	}
	if len(e.Notes) > 0 {
		text.FromPage(text.Cut(plaintext.Printable(strings.Join(e.notesFor(text), "\n")), text.Room()/4))
	}
	if e.Changes != "" {
		text.Note("Changed:")
		whole := plaintext.Printable(e.Changes)
		shown := text.Cut(whole, text.Room()/2)
		if end := strings.LastIndexByte(shown, '\n'); shown != whole && end > 0 {
			shown = shown[:end] // Half a line may end in half a ref.
		}
		text.FromPage(shown)
		if shown != whole {
			e.Changes = shown
			text.Note("The changes are cut: take a snapshot for the rest.")
		}
	}
	e.renderRequests(text)
	e.renderMessages(text)
}

// notesFor leaves out the step's number for a task's model, which would take it for one of its own.
func (e *Effects) notesFor(text *render.Text) []string {
	notes := slices.Clone(e.Notes)
	for i, note := range notes {
		if rest, numbered := strings.CutPrefix(note, "Step 1: "); numbered && text.ForTask {
			notes[i] = "Note: " + rest
		}
	}
	return notes
}

func (d *Dialog) render(text *render.Text) {
	next := " Only the user can answer it."
	if d.Answerable {
		next = text.Pointer(" Answer it with a dialog step.")
	}
	text.Line("A dialog (%s) blocks the page.%s", plaintext.OneLine(d.Type, 20), next)
	if d.Message != "" {
		text.FromPage(text.Cut(plaintext.Printable(d.Message), text.Room()/2))
	}
}

// shownRequests bounds the requests in the text; the JSON form has all of them.
const shownRequests = 10

// renderRequests leaves out the scripts, styles and images that loaded well or were given up, and what Next's overlay asked for.
func (e *Effects) renderRequests(text *render.Text) {
	var failed, calls []RequestSummary
	for _, request := range e.Requests {
		isCall := request.Type == "fetch" || request.Type == "xhr" || request.Type == "document"
		if request.Failed {
			failed = append(failed, request)
		} else if isCall && !strings.Contains(request.URL, "/__nextjs_") || request.Via == ViaMock {
			calls = append(calls, request)
		}
	}
	telling := append(failed, calls...)
	shown := 0
	if len(telling) > 0 {
		text.Note("Requests:")
		shown = renderRequests(text, telling[:min(len(telling), shownRequests)], "")
	}
	if rest := len(e.Requests) - shown; rest > 0 {
		text.Note("%s%s.", plaintext.Count(rest, "other request", "other requests"), text.Pointer(": see network"))
	}
}
