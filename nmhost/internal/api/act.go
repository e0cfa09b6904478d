package api

import (
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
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
	Steps   []Step `json:"steps"`
	Profile bool   `json:"profile,omitempty" help:"Why is it slow: costliest functions, renders"`
	Conditional
}

// Wait is the time that the steps ask for, on top of the call's timeout.
func (in *ActInput) Wait() time.Duration {
	var total time.Duration
	for _, step := range in.Steps {
		total += Millis(step.TimeoutMs)
		if step.Action == "reload" && step.TimeoutMs == 0 {
			total += Navigate.Timeout
		}
		if step.Action == "type" && step.Text != nil {
			total += time.Duration(plaintext.Length(*step.Text)) * timePerKey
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
	Gaps  []string  `json:"gaps,omitempty" help:"When nothing changed or was logged: the errors that capture cannot see here"`
	Effects
	Logs     []Entry  `json:"logs" help:"What the tab logged meanwhile, at most the first 300"`
	MoreLogs int      `json:"moreLogs,omitempty" help:"How many more it logged; logs has them"`
	Profile  *Profile `json:"profile,omitempty" help:"When asked for"`
}

func checkAct(in *ActInput) error {
	if len(in.Steps) == 0 {
		return errs.Errorf(errs.InvalidInput, "steps is empty")
	}
	if len(in.Steps) > MaxSteps {
		return errs.Errorf(errs.TooLarge, "there are %d steps, and a call takes at most %d", len(in.Steps), MaxSteps)
	}
	reloaded := false
	for i, step := range in.Steps {
		if failure := step.check(); failure != nil {
			return in.AtStep(i, failure)
		}
		if reloaded && step.HasRef() {
			return in.AtStep(i, errs.Errorf(errs.InvalidInput, "a ref does not outlast the reload before it").WithHint("Give a role and a name, or a selector."))
		}
		reloaded = reloaded || step.Action == "reload"
	}
	return nil
}

// AtStep says in an error which step it is about.
func (in *ActInput) AtStep(index int, err error) *Error {
	failure := AsError(err)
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
				return nil, in.AtStep(i, err)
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

func renderAct(text *render.Text, _ *ActInput, out *ActResult) {
	text.Header(out.PageID, out.URL)
	switch {
	case !text.ForTask:
		text.Line("Did %s with %s input.", plaintext.Count(out.Done, "step", "steps"), out.Input)
	case out.Input == "synthetic":
		text.Line("Done, with simulated events.")
	default:
		text.Line("Done.")
	}
	if out.none() && len(out.Logs) == 0 {
		text.Line("Nothing changed.")
	}
	if !text.ForTask {
		Capture{Gaps: out.Gaps}.render(text)
	}
	out.Profile.render(text)
	out.render(text)
	out.Logs, out.MoreLogs = renderCaused(text, out.Logs, out.MoreLogs)
}
