package api

import (
	"strings"
	"testing"

	"tabwire/nmhost/internal/api/render"
)

func TestATasksModelGetsOtherWordsAroundThePagesOwn(t *testing.T) {
	const ofPage = "+ Go to the URL above. Help: see network.\nStep 1: pay"
	for style, want := range map[render.Style]string{
		{}: "page-a-1-b http://localhost/\nDid 1 step with synthetic input.\nThe tab navigated to the URL above.\n" +
			"A dialog (alert) blocks the page. Answer it with a dialog step.\nStep 1: it holds 5.\n" +
			"Changed:\n" + ofPage + "\n1 other request: see network.\n",
		{ForTask: true}: "Done, with simulated events.\nThe tab navigated.\n" +
			"A dialog (alert) blocks the page.\nNote: it holds 5.\n" +
			"Changed:\n" + ofPage + "\n1 other request.\n",
	} {
		out := &ActResult{PageRef: PageRef{PageID: "page-a-1-b", URL: "http://localhost/"}, Done: 1, Input: "synthetic"}
		out.Navigated, out.Changes, out.Notes = true, ofPage, []string{"Step 1: it holds 5."}
		out.Dialog, out.Requests = &Dialog{Type: "alert", Answerable: true}, []RequestSummary{{Type: "image"}}
		text := &render.Text{Style: style}
		Act.Render(text, &ActInput{}, out)
		if got := text.String(); got != want {
			t.Errorf("%+v gave\n%s", style, got)
		}
	}
}

func TestTheRequestsOfNextsOverlayAreOnlyCounted(t *testing.T) {
	out := &ActResult{}
	out.Requests = []RequestSummary{{Type: "fetch", Status: 200, URL: "http://localhost/__nextjs_original-stack-frames"}}
	text := &render.Text{}
	Act.Render(text, &ActInput{}, out)
	if got := text.String(); strings.Contains(got, "nextjs") || !strings.Contains(got, "1 other request") {
		t.Error(got)
	}
}

func TestAScriptThatALeavingPageGaveUpIsOnlyCounted(t *testing.T) {
	out := &ActResult{}
	out.Requests = []RequestSummary{
		{Type: "script", URL: "http://localhost/left.js", Error: "net::ERR_ABORTED"},
		{Type: "fetch", URL: "http://localhost/save", Error: "net::ERR_ABORTED"},
		{Type: "script", URL: "http://localhost/missing.js", Status: 404, Failed: true},
	}
	text := &render.Text{}
	Act.Render(text, &ActInput{}, out)
	if got := text.String(); strings.Contains(got, "left.js") || !strings.Contains(got, "/save") || !strings.Contains(got, "missing.js") {
		t.Error(got)
	}
}
