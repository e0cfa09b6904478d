package repro

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/render"
)

const nothingToCheck = "It has no symptom and no expect, so it can never pass: a bug that throws nothing needs an expectation."

// Trail is a tab's trail, as a repro.
type Trail struct {
	PageID string `json:"pageId"`
	TabID  string `json:"tabId"`
	api.Alterations
	api.Repro
	// Gaps also has those that cannot hide a bug, which the file leaves out.
	Gaps []string `json:"gaps,omitempty"`
	// Path is the file that it was saved in.
	Path  string   `json:"path,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// Show reads a tab's trail.
func (s Service) Show(ctx context.Context, target api.Target) (*Trail, error) {
	out, err := api.Trail.Call(ctx, s.Browser, &api.TrailInput{Target: target})
	if err != nil {
		return nil, err
	}
	return &Trail{PageID: out.PageID, TabID: out.TabID, Alterations: out.Alterations, Repro: out.Trail, Gaps: out.Gaps}, nil
}

// Save writes a tab's trail to a file. expect, if given, is a text that the page shows once the bug is fixed.
func (s Service) Save(ctx context.Context, target api.Target, path, expect string) (*Trail, error) {
	full, err := s.Named.Writable(path)
	if err != nil {
		return nil, err
	}
	trail, err := s.Show(ctx, target)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(expect) != "" {
		trail.Expect = []api.Step{{Action: "wait", Text: &expect}}
	}
	switch {
	case !CanPass(trail.Repro):
		trail.Notes = append(trail.Notes, nothingToCheck+" Save it again with expect, a text that only the fixed page shows.")
	case len(trail.Symptoms) == 0 && s.shows(ctx, trail.TabID, expect):
		trail.Notes = append(trail.Notes, "The page shows the expected text already, perhaps within a longer one. "+
			"Unless the bug is fixed, this repro passes with it: save it again with a text that only the fixed page shows.")
	default:
		trail.Notes = append(trail.Notes, "Run it before the fix: a pass proves something only once it has failed.")
	}
	if len(trail.Repro.Gaps) > 0 {
		trail.Notes = append(trail.Notes, "It cannot pass while the file has gaps. "+howGapsEnd)
	}
	if names := Secrets(trail.Repro); len(names) > 0 {
		trail.Notes = append(trail.Notes, "Secrets are left out. A run reads them from "+strings.Join(names, ", ")+".")
	}
	trail.Path = full
	return trail, s.Named.Write(full, Encode(trail.Repro))
}

func (s Service) shows(ctx context.Context, tabID, text string) bool {
	look := api.Step{Action: "wait", Text: &text, TimeoutMs: 1}
	_, err := api.Act.Call(ctx, s.Browser, &api.ActInput{Target: api.Target{PageID: tabID}, Steps: []api.Step{look}})
	return err == nil
}

// Render implements renderer.
func (t *Trail) Render(text *render.Text) {
	text.Header(t.PageID, t.URL)
	t.Alterations.Render(text)
	for _, gap := range t.Gaps {
		text.Note("Gap: %s", plaintext.OneLine(gap, 300))
	}
	if len(t.Steps)+len(t.Symptoms) == 0 {
		text.Line("Nothing was done since the load, and nothing went wrong.")
	}
	lines := t.lines()
	// The end of a trail is nearest to its bug.
	first, room := len(lines), text.Room()-100
	for ; first > 0 && room > 2*len(lines[first-1]); first-- {
		room -= len(lines[first-1]) + 1
	}
	if first > 0 {
		text.Note("%d earlier lines are left out; a saved file has all.", first)
	}
	for _, line := range lines[first:] {
		text.FromPage(line)
	}
	if t.Path != "" {
		text.Line("Saved to %s", plaintext.Printable(t.Path))
	}
	for _, note := range t.Notes {
		text.Line("%s", note)
	}
}

// lines puts each symptom under the step that it followed.
func (t *Trail) lines() (lines []string) {
	for step := 0; step <= len(t.Steps); step++ {
		if step > 0 {
			lines = append(lines, fmt.Sprintf("%d. %s", step, t.Steps[step-1].Words()))
		}
		for _, symptom := range t.Symptoms {
			if symptom.Step == step {
				parts := []string{"   error:", plaintext.OneLine(symptom.Text, 300), plaintext.OneLine(symptom.Source, 160)}
				lines = append(lines, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
			}
		}
	}
	return lines
}
