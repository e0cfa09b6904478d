package repro

import (
	"path/filepath"
	"strings"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
	"tabwire/nmhost/internal/repro/playwright"
)

// Exported is a Playwright test that was written.
type Exported struct {
	Path  string   `json:"path"`
	Notes []string `json:"notes,omitempty"`
}

// Export writes a repro as a Playwright test.
func (s Service) Export(path, output string) (*Exported, error) {
	if output == "" {
		return nil, errs.Errorf(errs.InvalidInput, "export needs output").WithHint("Give a path in the project, such as tests/cart.spec.ts.")
	}
	file, err := Load(s.Named, path)
	if err != nil {
		return nil, err
	}
	if !CanPass(file.Repro) {
		return nil, errs.Errorf(errs.InvalidInput, "%s has no symptom and no expect, so its test would pass with the bug", path).
			WithHint(`Add "expect": [{"action": "wait", "text": "what the fixed page shows"}].`)
	}
	if len(file.Gaps) > 0 {
		return nil, errs.Errorf(errs.InvalidInput, "%s has gaps, so its test might pass with the bug", path).WithHint(howGapsEnd)
	}
	test := playwright.Test{Repro: file.Repro}
	test.Symptoms = symptomsOf(file.Repro)
	if test.To, err = s.Named.Writable(output); err != nil {
		return nil, err
	}
	// Like the test's path, it has its links followed, so that the way from one to the other holds.
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		folder = real
	}
	test.From = filepath.Join(folder, filepath.Base(path))
	source, err := test.Source()
	if err != nil {
		return nil, err
	}
	exported := &Exported{Path: test.To}
	if names := Secrets(file.Repro); len(names) > 0 {
		exported.Notes = append(exported.Notes, "It reads secrets from "+strings.Join(names, ", ")+".")
	}
	if origin := address.Split(file.URL).Origin(); !isLocal(file.URL) {
		exported.Notes = append(exported.Notes, "Without a baseURL, each run repeats its steps on "+plaintext.OneLine(origin, 200)+", which is not local.")
	}
	return exported, s.Named.Write(test.To, source)
}

// Render implements renderer.
func (e *Exported) Render(text *render.Text) {
	text.Line("Wrote %s", plaintext.Printable(e.Path))
	for _, note := range e.Notes {
		text.Line("%s", note)
	}
	text.Note("Run it with `npx playwright test`. It starts with no logins.")
}
