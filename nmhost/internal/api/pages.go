package api

import (
	"fmt"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

const (
	debugWeb = "debug_web"
	setDebug = "debug"
	setAct   = "act"
)

// Pages lists the open tabs.
var Pages = declare(&Op[PagesInput, PagesResult]{
	Spec:   Spec{Name: "pages", Rank: 1, Summary: "List the open tabs and their ids", Tool: debugWeb, Set: setDebug, ReadOnly: true},
	Render: renderPages,
})

// PagesInput is the input of Pages.
type PagesInput struct {
	Target
	Match string `json:"match,omitempty" help:"Only what has this text, in any case"`
}

// PagesResult is the result of Pages.
type PagesResult struct {
	Pages    []Page   `json:"pages"`
	Warnings []string `json:"warnings,omitempty" help:"A browser that did not answer, parts of different versions, a pause"`
}

// Access says whether operations work on a page.
type Access string

// Allowed marks a page that operations work on.
const Allowed Access = "allowed"

// Enum lists the values.
func (Access) Enum() []string { return []string{"allowed", "ask", "unsupported"} }

// Page is the current document of a tab. Of a site that is not allowed it shows the origin alone.
type Page struct {
	PageRef
	Title       string   `json:"title"`
	Visibility  string   `json:"visibility" help:"visible or hidden"`
	Viewport    Viewport `json:"viewport"`
	Captured    int      `json:"captured" help:"Entries that this document ever logged"`
	Buffered    int      `json:"buffered" help:"How many of them logs can still give"`
	Access      Access   `json:"access"`
	Browser     string   `json:"browser"`
	ProfileName string   `json:"profileName,omitempty" help:"What the user named this browser profile"`
	Frames      []Frame  `json:"frames"`
	OpenerTabID string   `json:"openerTabId,omitempty"`
}

// Viewport is a size in CSS pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Frame is an iframe of a page, at any depth.
type Frame struct {
	FrameID int    `json:"frameId"`
	URL     string `json:"url"`
	Access  Access `json:"access"`
}

func renderPages(text *render.Text, _ *PagesInput, out *PagesResult) {
	for _, warning := range out.Warnings {
		text.Note("Warning: %s", warning)
	}
	if len(out.Pages) == 0 {
		text.Note("No tabs.")
	}
	for i, page := range out.Pages {
		if !text.FromPage(pageLines(text, page)) {
			text.Note("%d more tabs: narrow the list with %s", len(out.Pages)-i, text.Arg("match", "TEXT"))
			out.Pages = out.Pages[:i]
			return
		}
	}
}

func pageLines(text *render.Text, page Page) string {
	marker := "  "
	if page.Active {
		marker = text.Paint(render.Green, "* ")
	}
	line := marker + text.Paint(render.Cyan, page.TabID) + " "
	if page.ProfileName != "" {
		line += "[" + plaintext.OneLine(page.ProfileName, 40) + "] "
	}
	if page.Access != Allowed {
		line += text.Paint(render.Dim, plaintext.OneLine(page.URL, 200)+page.Access.remark())
	} else {
		line += fmt.Sprintf("%s %q %s", plaintext.OneLine(page.URL, 200), plaintext.OneLine(page.Title, 80),
			text.Paint(render.Dim, page.PageID+", "+plaintext.Count(page.Buffered, "entry", "entries")))
	}
	lines := []string{line}
	for _, caution := range page.lines() {
		lines = append(lines, "    "+text.Paint(render.Yellow, caution))
	}
	for _, frame := range page.Frames {
		// A page has many frames that an agent can do nothing with; the JSON form lists them all.
		if frame.Access == Allowed || page.Access == Allowed && frame.Access != "unsupported" {
			lines = append(lines, fmt.Sprintf("    frame %d %s%s", frame.FrameID, plaintext.OneLine(frame.URL, 120), frame.Access.remark()))
		}
	}
	return plaintext.Cut(strings.Join(lines, "\n"), 3000)
}

func (a Access) remark() string {
	return map[Access]string{"ask": " (not allowed)", "unsupported": " (unsupported)"}[a]
}
