package repro

import (
	"slices"
	"strings"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
)

// check refuses what no replay could do, and completes the url.
func check(repro *api.Repro) (err error) {
	if repro.Version != api.ReproVersion {
		return errs.Errorf(errs.InvalidInput, "version is %d, and this nmhost reads %d", repro.Version, api.ReproVersion).
			WithHint("If a later Tabwire wrote the file, upgrade.")
	}
	if repro.URL, err = webAddress("url", repro.URL); err != nil {
		return err
	}
	for _, step := range slices.Concat(repro.Steps, repro.Expect) {
		if err := checkStep(step); err != nil {
			return err
		}
	}
	for _, symptom := range repro.Symptoms {
		if strings.TrimSpace(symptom.Text) == "" {
			return invalid("a symptom's text is empty")
		}
	}
	if slices.ContainsFunc(repro.Ignore, func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return invalid("an empty text in ignore would hide every error")
	}
	return withEditHint(repro.Check())
}

// withEditHint replaces the usual hint, which is about a call. One that says more stays.
func withEditHint(err error) error {
	if errs.HasCode(err, errs.InvalidInput) && errs.From(err).Hint == errs.Errorf(errs.InvalidInput, "").Hint {
		return errs.From(err).WithHint(editHint)
	}
	return err
}

func checkStep(step api.Step) error {
	if step.HasRef() {
		return errs.Errorf(errs.InvalidInput, "a ref ends with its document, so a repro takes none").WithHint("Give a role and a name, or a selector.")
	}
	if err := validate(api.Act, api.ActInput{Steps: []api.Step{step}}); err != nil {
		failure := api.AsError(err)
		failure.Message = strings.Replace(failure.Message, "step 1 ", "this step ", 1)
		return failure
	}
	return nil
}

func webAddress(name, typed string) (string, error) {
	full, err := address.Complete(typed)
	if err != nil {
		return "", invalid("%s: %v", name, err)
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(full), ":"); !slices.Contains([]string{"http", "https", "file"}, scheme) {
		return "", invalid("%s must be an http, https or file address", name)
	}
	return full, nil
}

func validate(op api.Operation, input any) error {
	data, err := codec.Marshal(input)
	if err != nil {
		return err
	}
	return op.Validate(data)
}

func invalid(format string, args ...any) error {
	return errs.Errorf(errs.InvalidInput, format, args...).WithHint(editHint)
}

// CanPass reports whether a repro has anything by which to tell that its bug is gone.
func CanPass(repro api.Repro) bool {
	return len(symptomsOf(repro)) > 0 || slices.ContainsFunc(repro.Expect, func(step api.Step) bool { return !step.IsPause() })
}

// symptomsOf leaves out those that the repro ignores.
func symptomsOf(repro api.Repro) []api.Symptom {
	return slices.DeleteFunc(slices.Clone(repro.Symptoms), func(symptom api.Symptom) bool { return ignores(repro, symptom.Text) })
}

func ignores(repro api.Repro, text string) bool {
	return slices.ContainsFunc(repro.Ignore, func(part string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(part)) })
}
