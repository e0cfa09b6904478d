package bisect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/repro"
)

// Mark is git's word for what a commit showed.
type Mark string

// The marks.
const (
	Good Mark = "good"
	Bad  Mark = "bad"
	Skip Mark = "skip"
)

// Attempt is the test of one commit.
type Attempt struct {
	Commit  string        `json:"commit"`
	Subject string        `json:"subject"`
	Mark    Mark          `json:"mark"`
	Verdict repro.Verdict `json:"verdict"`
	Reason  string        `json:"reason,omitempty"`
	// Output is the end of what the setup or the server printed, if the commit could not be tested.
	Output string `json:"output,omitempty"`
}

// try returns an error only if no other commit would fare better.
func (s *search) try(ctx context.Context, commit, heading string) (Attempt, error) {
	subject, err := s.tree.git(ctx, "log", "-1", "--no-show-signature", "--format=%s", commit, "--")
	if err != nil {
		return Attempt{}, err
	}
	attempt := Attempt{Commit: commit, Subject: plaintext.OneLine(subject, 200), Mark: Skip, Verdict: repro.Inconclusive}
	s.Progress(fmt.Sprintf("%s: %.12s %s", heading, commit, attempt.Subject))
	if err := s.tree.checkOut(ctx, commit); err != nil {
		return attempt, err
	}
	outcome, output, err := s.replayOnServer(ctx)
	switch reason, skipped := errors.AsType[untestable](err); {
	case ctx.Err() != nil:
		return attempt, ctx.Err()
	case skipped:
		attempt.Reason = string(reason)
	case err != nil:
		return attempt, err
	default:
		attempt.Verdict = outcome.Verdict
		attempt.Mark, attempt.Reason = s.judge(outcome)
	}
	s.Progress(strings.TrimSuffix(fmt.Sprintf("  %s: %s", attempt.Mark, attempt.Reason), ": "))
	if attempt.Verdict == repro.Inconclusive && output != "" {
		attempt.Output = output
		s.Progress("  | " + strings.ReplaceAll(output, "\n", "\n  | "))
	}
	s.tried = append(s.tried, attempt)
	return attempt, nil
}

// judge takes the first failure that it is given for the bug.
func (s *search) judge(outcome *repro.Outcome) (Mark, string) {
	if outcome.Verdict == repro.Pass {
		return Good, ""
	}
	words := func(finding repro.Finding) string { return plaintext.OneLine(finding.Text, 300) }
	if outcome.Verdict == repro.Inconclusive {
		return Skip, words(outcome.Findings[0])
	}
	if s.bug == nil {
		s.bug = outcome
	}
	finding, same := sameBug(s.File.Repro, s.bug.Findings, outcome.Findings)
	switch {
	case !same:
		return Skip, "it fails in another way than --bad: " + words(finding)
	case outcome.Runs > 1:
		return Bad, fmt.Sprintf("%s (%d of %d times)", words(finding), outcome.Failed, outcome.Runs)
	}
	return Bad, words(finding)
}

// sameBug reports whether a failure is the bug's, and gives the finding that says so. The bug is the symptom that
// came back at the bad commit, or else the expectation that broke there, or else its new error.
func sameBug(file api.Repro, bug, found []repro.Finding) (repro.Finding, bool) {
	isKnown := func(finding repro.Finding) bool {
		return slices.ContainsFunc(bug, func(known repro.Finding) bool { return alike(file, known, finding) })
	}
	kind := bug[0].Kind
	if kind != repro.Symptom && slices.ContainsFunc(bug, func(known repro.Finding) bool { return known.Kind == repro.Expectation }) {
		kind = repro.Expectation
		// A page that broke for another reason meets no expectation either.
		if i := slices.IndexFunc(found, func(f repro.Finding) bool {
			return (f.Kind == repro.NewError || f.Kind == repro.Symptom) && !isKnown(f)
		}); i >= 0 {
			return found[i], false
		}
	}
	i := slices.IndexFunc(found, func(finding repro.Finding) bool { return finding.Kind == kind && isKnown(finding) })
	return found[max(i, 0)], i >= 0
}

// alike reports whether two findings are of one symptom, one expectation or one error.
func alike(file api.Repro, a, b repro.Finding) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == repro.Symptom:
		return slices.ContainsFunc(file.Symptoms, func(symptom api.Symptom) bool { return symptom.Matches(a.Text) && symptom.Matches(b.Text) })
	case a.Kind == repro.Expectation:
		return slices.ContainsFunc(file.Expect, func(step api.Step) bool {
			return strings.HasPrefix(a.Text, step.Words()+": ") && strings.HasPrefix(b.Text, step.Words()+": ")
		})
	}
	return api.ErrorKey(a.Text) == api.ErrorKey(b.Text)
}
