package repro

import (
	"maps"
	"slices"
	"strings"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal/store"
)

// Verdict says whether a repro's bug is still there.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Inconclusive Verdict = "inconclusive"
	Fail         Verdict = "fail"
)

// ExitCode is what `git bisect run` takes for the verdict.
func (v Verdict) ExitCode() int { return map[Verdict]int{Pass: 0, Fail: 1, Inconclusive: 125}[v] }

func worse(a, b Verdict) Verdict {
	order := []Verdict{Pass, Inconclusive, Fail}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// FindingKind is a reason not to pass.
type FindingKind string

// The kinds of finding.
const (
	Unreachable FindingKind = "unreachable"
	Symptom     FindingKind = "symptom"
	NotStarted  FindingKind = "notStarted"
	NewError    FindingKind = "error"
	Expectation FindingKind = "expectation"
	Doubt       FindingKind = "doubt"
)

// precedence orders the findings, and the first decides. What a page suffers without its server or its code says
// nothing of its bug.
var precedence = []FindingKind{Unreachable, Symptom, NotStarted, NewError, Expectation, Doubt}

func (k FindingKind) verdict() Verdict {
	if k == Symptom || k == NewError || k == Expectation {
		return Fail
	}
	return Inconclusive
}

// Finding is one reason for a verdict.
type Finding struct {
	Kind FindingKind `json:"kind"`
	// Step is the last that had run, from 1. 0 is the load.
	Step  int        `json:"step"`
	Text  string     `json:"text"`
	Entry *api.Entry `json:"entry,omitempty"`
}

// rank puts first, within a kind, what points at the app's own code: a server action's throw, and then its 500.
func (f Finding) rank() int {
	rank := 2 * slices.Index(precedence, f.Kind)
	if f.Entry == nil || f.Entry.Code == "" {
		rank++
	}
	return rank
}

// Trial is what one replay found.
type Trial struct {
	// Findings has the deciding one first, and none for a pass.
	Findings []Finding `json:"findings"`
	// Entries are those of the file's probes, and the errors of a server under `nmhost dev`.
	Entries     []api.Entry `json:"entries,omitempty"`
	MoreEntries int         `json:"moreEntries,omitempty"`
	Throwaway   bool        `json:"throwaway,omitempty"`
	Notes       []string    `json:"notes,omitempty"`
}

func (t Trial) verdict() Verdict {
	if len(t.Findings) == 0 {
		return Pass
	}
	return t.Findings[0].Kind.verdict()
}

func inconclusive(reason string) Trial {
	return Trial{Findings: []Finding{{Kind: Doubt, Text: reason}}}
}

// Outcome sums up the replays of one file. Its Trial is the first of those with its verdict.
type Outcome struct {
	File    string  `json:"file"`
	Verdict Verdict `json:"verdict"`
	Runs    int     `json:"runs"`
	Failed  int     `json:"failed"`
	Passed  int     `json:"passed"`
	Trial
	// Repro is the file as it was run.
	Repro api.Repro `json:"-"`
	// Recorded is the verdict as the journal has it, if it does and it is not about another checkout.
	Recorded store.Verdict `json:"-"`
}

func (o *Outcome) add(trial Trial) {
	verdict := trial.verdict()
	if o.Runs++; o.Runs == 1 || worse(o.Verdict, verdict) != o.Verdict {
		o.Verdict, o.Trial = verdict, trial
	}
	switch verdict {
	case Pass:
		o.Passed++
	case Fail:
		o.Failed++
	}
}

// Report is the result of a run. Its verdict is the worst of its files'.
type Report struct {
	Verdict Verdict    `json:"verdict"`
	Repros  []*Outcome `json:"repros"`
}

func isRefusal(text string) bool { return strings.Contains(text, "CONNECTION_REFUSED") }

// isCrash also holds for an error in rendering that a boundary caught. React only logs it, but the page is gone.
func isCrash(entry api.Entry) bool {
	return entry.IsUncaught() || strings.Contains(entry.Text, "The above error occurred in ")
}

// judge turns what a replay saw into findings. err is why it never began.
func (r *replay) judge(err error) Trial {
	if err != nil && r.browser == nil {
		return inconclusive("there is no tab to replay it in: " + errs.From(err).Message)
	}
	trial := Trial{Findings: append([]Finding{}, r.findings...), Entries: r.asides, MoreEntries: r.moreAsides, Throwaway: r.throwaway, Notes: r.notes}
	var others []string
	for _, seen := range r.errors {
		if kind := r.kindOf(seen.Entry); kind != "" {
			trial.Findings = append(trial.Findings, Finding{Kind: kind, Step: seen.step, Text: seen.Text, Entry: &seen.Entry})
		} else {
			others = append(others, seen.Text)
		}
	}
	if len(others) > 0 {
		trial.Notes = append(trial.Notes, plaintext.Count(len(others), "other error", "other errors")+" did not count, first: "+plaintext.OneLine(others[0], 200))
	}
	gaps := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(r.gaps))...))))
	if len(gaps) > 0 && len(trial.Findings) == 0 {
		trial.Findings = append(trial.Findings, Finding{Kind: Doubt, Step: r.done, Text: "capture had a gap: " + strings.Join(gaps, "; ")})
	}
	if gaps := r.file.Gaps; len(gaps) > 0 && len(trial.Findings) == 0 {
		text := `nothing went wrong, but the file has gaps, so it may lack what caused the bug. Add those steps, or delete "gaps" if it has failed on the bug before. It lacks: ` +
			strings.Join(gaps, "; ")
		trial.Findings = append(trial.Findings, Finding{Kind: Doubt, Step: r.done, Text: text})
	}
	if !CanPass(r.file.Repro) {
		trial.Findings = append(trial.Findings, Finding{Kind: Doubt, Step: r.done, Text: nothingToCheck})
	}
	slices.SortStableFunc(trial.Findings, func(a, b Finding) int { return a.rank() - b.rank() })
	trial.conceal(r.secrets.conceal)
	return trial
}

// kindOf is empty for an error that decides nothing.
func (r *replay) kindOf(entry api.Entry) FindingKind {
	wasRefused := slices.ContainsFunc(r.file.Symptoms, func(symptom api.Symptom) bool { return isRefusal(symptom.Text) && symptom.Matches(entry.Text) })
	switch {
	case entry.Kind == "network" && isRefusal(entry.Text) && !wasRefused:
		return Unreachable
	case r.isSymptom(entry.Text):
		return Symptom
	case isCrash(entry):
		return NewError
	}
	return ""
}

// conceal takes out the secrets that a page repeated where masking cannot know them.
func (t *Trial) conceal(secrets *strings.Replacer) {
	for i := range t.Findings {
		finding := &t.Findings[i]
		if finding.Text = secrets.Replace(finding.Text); finding.Entry != nil {
			finding.Entry.Text = finding.Text
			for name, value := range finding.Entry.Locals {
				finding.Entry.Locals[name] = secrets.Replace(value)
			}
		}
	}
	for i := range t.Entries {
		t.Entries[i].Text = secrets.Replace(t.Entries[i].Text)
	}
	for i, note := range t.Notes {
		t.Notes[i] = secrets.Replace(note)
	}
}
