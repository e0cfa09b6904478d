package repro

import (
	"fmt"
	"slices"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/render"
)

// renderer is a result that can be written as text.
type renderer interface{ Render(*render.Text) }

// shownFindings bounds the text; the JSON form has all.
const shownFindings = 4

// Render implements renderer.
func (r *Report) Render(text *render.Text) {
	for _, outcome := range r.Repros {
		outcome.Render(text)
	}
	if len(r.Repros) > 1 {
		text.Line("%s: the worst of %d repros", r.Verdict.paint(text), len(r.Repros))
	}
}

func (v Verdict) paint(text *render.Text) string {
	return text.Paint(map[Verdict]render.Color{Pass: render.Green, Inconclusive: render.Yellow, Fail: render.Red}[v], string(v))
}

// Render implements renderer.
func (o *Outcome) Render(text *render.Text) {
	text.Line("%s: %s%s", o.Verdict.paint(text), plaintext.OneLine(o.File, 200), o.remarks())
	for _, finding := range o.Findings[:min(len(o.Findings), shownFindings)] {
		text.FromPage(text.Cut(o.describe(finding), text.Room()/2))
	}
	if more := len(o.Findings) - shownFindings; more > 0 {
		text.Note("%d more.", more)
	}
	if more := o.MoreEntries + len(o.Entries) - api.RenderEntries(text, o.Entries); more > 0 {
		text.Note("%s left out.", plaintext.Count(more, "later entry is", "later entries are"))
	}
	for _, note := range o.Notes {
		text.FromPage(plaintext.OneLine(note, 400))
	}
	if o.Verdict == Fail && len(o.Findings) > 1 && slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Entry != nil }) {
		text.Note("If an error is not this bug's, put a part of its text in the file's ignore.")
	}
}

func (o *Outcome) remarks() (remarks string) {
	if o.Verdict == Pass {
		remarks = fmt.Sprintf(" (%s ran, %s held, %s stayed away)", plaintext.Count(len(o.Repro.Steps), "step", "steps"),
			plaintext.Count(len(o.Repro.Expect), "expectation", "expectations"), plaintext.Count(len(symptomsOf(o.Repro)), "symptom", "symptoms"))
	}
	switch undecided := o.Runs - o.Failed - o.Passed; {
	case o.Runs == 1:
	case o.Verdict == Pass:
		remarks += fmt.Sprintf(", %d of %d times", o.Passed, o.Runs)
	case undecided == 0:
		remarks += fmt.Sprintf(", failed %d of %d times", o.Failed, o.Runs)
	default:
		remarks += fmt.Sprintf(", failed %d of %d times, and %d inconclusive", o.Failed, o.Runs, undecided)
	}
	if o.Throwaway {
		remarks += ", in a throwaway browser"
	}
	return remarks
}

func (o *Outcome) describe(finding Finding) string {
	when := "on the load"
	if finding.Step > 0 {
		when = fmt.Sprintf("after step %d (%s)", finding.Step, o.Repro.Steps[finding.Step-1].Words())
	}
	words := plaintext.OneLine(finding.Text, 500)
	if entry := finding.Entry; entry != nil {
		words += entry.Whereabouts() + api.LocalsLine(entry.Locals)
	}
	switch finding.Kind {
	case Symptom:
		return "A symptom came back " + when + ": " + words
	case NewError:
		return "A new error came " + when + ": " + words
	case Expectation:
		return "An expectation broke " + when + ": " + words
	case Unreachable:
		return "A server is down or out of reach: " + words
	}
	return words
}
