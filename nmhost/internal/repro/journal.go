package repro

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/journal/store"
)

// runRecorded is RunFile with a verdict that the journal keeps, as evidence about the code that the server runs.
func (s Service) runRecorded(ctx context.Context, file *File, options RunOptions) (*Outcome, error) {
	trial := s.Journal.BeginTrial(ctx, file.Path, file.URL, !file.moved)
	outcome, err := s.RunFile(ctx, file, options)
	if err == nil && outcome.Verdict != Inconclusive {
		outcome.Recorded = trial.End(ctx, store.Verdict{Repro: file.digest(), Kind: string(outcome.Verdict), Detail: outcome.detail()})
		if remark := trial.Remark(); remark != "" && isLocal(file.URL) {
			outcome.Notes = append(outcome.Notes, remark)
		}
	}
	return outcome, err
}

// digest names what a repro does and checks. Its server, its comments and its probes are no part of that.
func (f *File) digest() string {
	moved, _ := f.At("http://localhost")
	symptoms := slices.Clone(f.Symptoms)
	for i := range symptoms {
		symptoms[i].Source = ""
	}
	data, _ := codec.Marshal(api.Repro{
		URL: moved.URL, Steps: append([]api.Step{}, moved.Steps...), Symptoms: append([]api.Symptom{}, symptoms...),
		Expect: moved.Expect, Ignore: f.Ignore, Conditions: api.Conditions{Emulate: f.Emulate, Mocks: moved.Mocks},
	})
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// detail says what failed. It quotes no step that types, since people write passwords into these files.
func (o *Outcome) detail() (detail string) {
	if o.Runs > 1 {
		detail = fmt.Sprintf("%d of %d times\n", cmp.Or(o.Failed, o.Passed), o.Runs)
	}
	if o.Verdict == Pass {
		return detail
	}
	switch finding := o.Findings[0]; {
	case finding.Entry != nil:
		return detail + finding.Text + finding.Entry.Whereabouts()
	case strings.HasPrefix(finding.Text, "wait "):
		return detail + "An expectation broke: " + finding.Text
	}
	return detail + "An expectation broke."
}
