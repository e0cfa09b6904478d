package repro

import (
	"slices"

	"tabwire/internal/jsonedit"
	"tabwire/internal/textfile"
	"tabwire/nmhost/internal/api"
)

// howGapsEnd goes with every refusal that a file's gaps cause.
const howGapsEnd = `They go once a run fails on the bug; if it does not, add the steps that this takes.`

// closeGaps takes the gaps out of a file that has just shown its bug in spite of them, so that its fix can pass.
func (s Service) closeGaps(outcome *Outcome) {
	switch {
	case len(outcome.Repro.Gaps) == 0 || outcome.Verdict != Fail:
	case !outcome.showsWholeBug():
		outcome.Notes = append(outcome.Notes, `Not all of its bug came back, so the file keeps its gaps. If this is the bug, delete "gaps" there, or the fix cannot pass.`)
	case s.removeGaps(outcome.File) != nil:
		outcome.Notes = append(outcome.Notes, `Its gaps do not hide the bug: delete "gaps" in the file, or the fix cannot pass.`)
	default:
		outcome.Notes = append(outcome.Notes, "Its gaps do not hide the bug, so they are now gone from the file.")
	}
}

// showsWholeBug asks for every symptom, since one that comes back may be noise beside the one that needs a lost step.
func (o *Outcome) showsWholeBug() bool {
	symptoms := symptomsOf(o.Repro)
	if len(symptoms) == 0 {
		return slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Kind == Expectation })
	}
	return !slices.ContainsFunc(symptoms, func(symptom api.Symptom) bool {
		return !slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Kind == Symptom && symptom.Matches(f.Text) })
	})
}

// removeGaps leaves the rest of the file as its owner wrote it.
func (s Service) removeGaps(path string) error {
	data, err := s.Named.Read(path, maxFileBytes)
	if err != nil {
		return err
	}
	data, err = textfile.Recode(path, data, func(text string) (string, error) {
		document, err := jsonedit.Parse(text)
		if err != nil {
			return "", err
		}
		err = document.Remove("gaps")
		return document.String(), err
	})
	if err != nil {
		return err
	}
	return s.Named.Write(path, data)
}
