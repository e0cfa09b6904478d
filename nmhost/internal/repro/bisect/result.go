package bisect

import (
	"slices"

	"tabwire/nmhost/internal/api/render"
	"tabwire/nmhost/internal/journal/why"
)

// Result has the first bad commit or, if skipped ones hide it, the candidates.
type Result struct {
	Commit string `json:"commit,omitempty"`
	// Candidates are oldest first.
	Candidates []string    `json:"candidates,omitempty"`
	Why        *why.Answer `json:"why,omitempty"`
	Tried      []Attempt   `json:"tried"`
}

// Render writes the result for a terminal.
func (r *Result) Render(text *render.Text) {
	suspects := r.Candidates
	if r.Commit != "" {
		suspects = []string{r.Commit}
		text.Line("%s is the first bad commit.", text.Paint(render.Bold, r.Commit))
	} else {
		text.Line("Skipped commits hide the first bad one. It is one of these %d:", len(suspects))
	}
	for _, commit := range suspects {
		attempt := r.Tried[slices.IndexFunc(r.Tried, func(attempt Attempt) bool { return attempt.Commit == commit })]
		if r.Why == nil {
			text.Line("%.12s %s", commit, attempt.Subject)
		}
		text.Line("  %s: %s", attempt.Mark, attempt.Reason)
	}
	if r.Why != nil {
		text.Line("")
		r.Why.Render(text)
	}
}
