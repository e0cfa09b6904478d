package api

import (
	"fmt"
	"strings"
	"time"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

// Navigate opens, loads and closes tabs.
var Navigate = declare(&Op[NavigateInput, NavigateResult]{
	Spec: Spec{
		Name: "navigate", Rank: 10, Summary: "Open, load or close a tab; a load gives its status and errors",
		Tool: "navigate", Set: setAct, Args: []string{"action", "url"}, Timeout: 30 * time.Second,
	},
	Check:  checkNavigate,
	Render: renderNavigate,
})

// maxURLBytes is the longest address that Chromium loads.
const maxURLBytes = 2 << 20

// NavigateAction is what to do with a tab.
type NavigateAction string

// Enum lists the values.
func (NavigateAction) Enum() []string {
	return []string{"open", "goto", "reload", "back", "forward", "activate", "close"}
}

// NavigateInput is the input of Navigate.
type NavigateInput struct {
	Target
	Action  NavigateAction `json:"action" help:"open makes a background tab; activate takes the user's focus; close needs pageId"`
	URL     string         `json:"url,omitempty" help:"For open and goto, such as localhost:3000; goto also takes /path"`
	Profile bool           `json:"profile,omitempty" help:"Why is it slow: costliest functions, renders"`
	Conditional
}

// NavigateResult is the result of Navigate.
type NavigateResult struct {
	PageRef
	Overlay string   `json:"overlay,omitempty" help:"What a dev server's error overlay says, while one shows"`
	Title   string   `json:"title"`
	Status  int      `json:"status" help:"The document's HTTP status; 0 when it has none, and for activate and close"`
	Logs    []Entry  `json:"logs" help:"What the page logged while it loaded; of more than 30 entries, the warnings, errors and probes"`
	Note    string   `json:"note,omitempty" help:"What was unusual, such as a page that came back from the cache"`
	Profile *Profile `json:"profile,omitempty" help:"When asked for"`
}

func checkNavigate(in *NavigateInput) error {
	loads := in.Action == "open" || in.Action == "goto"
	switch {
	case in.Action == "close" && (in.PageID == "" || in.PageID == ActiveTab):
		return errs.Errorf(errs.InvalidInput, "close needs a tabId or a pageId").WithHint(errs.HintListPages)
	case in.Profile && (in.Action == "close" || in.Action == "activate"):
		return errs.Errorf(errs.InvalidInput, "%s loads nothing to profile", in.Action).WithHint("Profile a reload, or the steps of an act.")
	case ConditionsOf(in) != nil && (in.Action == "open" || in.Action == "close" || in.Action == "activate"):
		return errs.Errorf(errs.InvalidInput, "%s does not take with", in.Action).WithHint("For a new tab, open about:blank, and give with to goto.")
	case loads && in.URL == "":
		return errs.Errorf(errs.InvalidInput, "%s needs a url", in.Action)
	case !loads && in.URL != "":
		return errs.Errorf(errs.InvalidInput, "%s takes no url", in.Action).WithHint("Use goto to load an address, and pageId to choose a tab.")
	case len(in.URL) > maxURLBytes:
		return errs.Errorf(errs.TooLarge, "url has %d bytes, and may have at most %d", len(in.URL), maxURLBytes)
	case !loads, in.Action == "goto" && strings.ContainsAny(in.URL[:1], "/?#"):
		return nil
	}
	full, err := address.Complete(in.URL)
	if err != nil {
		return errs.Errorf(errs.InvalidInput, "%v", err)
	}
	switch scheme, _, _ := strings.Cut(strings.ToLower(full), ":"); {
	case scheme == "javascript":
		return errs.Errorf(errs.InvalidInput, "navigate does not run javascript: addresses").WithHint("Use eval to run code.")
	case scheme != "http" && scheme != "https" && scheme != "file" && full != "about:blank":
		return errs.Errorf(errs.InvalidInput, "navigate loads http, https and file addresses, not %s:", plaintext.Cut(scheme, 40))
	}
	in.URL = full
	return nil
}

func renderNavigate(text *render.Text, in *NavigateInput, out *NavigateResult) {
	if in.Action == "close" {
		text.Line("Closed %s", out.TabID)
		return
	}
	text.Header(out.PageID, out.URL)
	renderOverlay(text, out.Overlay)
	line := "Loaded in " + out.TabID
	if in.Action == "activate" {
		line = "Showing " + out.TabID
	}
	if out.Status >= 400 {
		line += ", " + text.Paint(render.Red, fmt.Sprintf("status %d", out.Status))
	} else if out.Status > 0 {
		line += fmt.Sprintf(", status %d", out.Status)
	}
	text.Line("%s", line)
	if out.Title != "" {
		text.FromPage("Title: " + plaintext.OneLine(out.Title, 200))
	}
	if out.Note != "" {
		text.Note("%s", out.Note)
	}
	out.Profile.render(text)
	out.Logs, _ = renderCaused(text, out.Logs, 0)
}
