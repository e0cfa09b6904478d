package repro

import (
	"context"
	"errors"
	"strings"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

// MaxTimes bounds the replays of one file in a run.
const MaxTimes = 100

// RunOptions say where and how often to replay.
type RunOptions struct {
	// Target names a tab of the browser profile to use, and the time that each replay may take.
	api.Target
	BaseURL string `json:"baseUrl,omitempty"`
	Fresh   bool   `json:"fresh,omitempty" help:"In a throwaway browser"`
	Live    bool   `json:"live,omitempty" help:"Repeat side effects on a site that is not local"`
	Times   int    `json:"times,omitempty" max:"100"`
}

// Run replays files. It starts none unless all of them can be read and may be run.
func (s Service) Run(ctx context.Context, paths []string, options RunOptions) (*Report, error) {
	var files []*File
	for _, path := range paths {
		file, err := Load(s.Named, path)
		if err == nil {
			file, err = options.admit(file)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	report := &Report{Verdict: Pass}
	for _, file := range files {
		outcome, err := s.runRecorded(ctx, file, options)
		if err != nil {
			return nil, err
		}
		s.closeGaps(outcome)
		report.Verdict, report.Repros = worse(report.Verdict, outcome.Verdict), append(report.Repros, outcome)
	}
	return report, nil
}

// admit gives the file as these options would run it.
func (o RunOptions) admit(file *File) (*File, error) {
	file, err := file.At(o.BaseURL)
	if err == nil && !o.Live && !isLocal(file.URL) {
		return nil, errs.Errorf(errs.NotAllowed, "%s: %s is not local, and a replay repeats whatever its steps did there, so it needs --live",
			file.Path, plaintext.OneLine(address.Split(file.URL).Origin(), 200)).
			WithHint("Nothing was done. Give a local server as the base URL, or ask the user before you pass live.")
	}
	return file, err
}

// RunFile replays one file. Whatever goes wrong with a replay is a verdict, unless the context ends.
func (s Service) RunFile(ctx context.Context, file *File, options RunOptions) (*Outcome, error) {
	file, err := options.admit(file)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{File: file.Path, Verdict: Pass, Repro: file.Repro}
	for range max(options.Times, 1) {
		trial := s.try(ctx, file, options)
		if ctx.Err() != nil {
			return nil, errors.New("the replay was interrupted")
		}
		outcome.add(trial)
	}
	return outcome, nil
}

func (s Service) try(ctx context.Context, file *File, options RunOptions) Trial {
	secrets, unset := readSecrets(file.Repro)
	if len(unset) > 0 {
		return inconclusive("a secret's variable is unset: " + strings.Join(unset, ", ") +
			". The user sets it to what was typed, in the environment of this nmhost. If it is for a login that still holds, take those steps out and start url behind it.")
	}
	r := replay{file: file, files: s.Files, options: options, secrets: secrets}
	if options.Fresh {
		return s.tryFresh(ctx, r)
	}
	own := r
	err := own.perform(ctx, s.Browser)
	trial := own.judge(err)
	switch {
	case s.Elsewhere || api.BrowserOf(ctx) != "":
	case errs.HasCode(err, errs.NoBrowser):
		return s.tryFresh(ctx, r)
	case own.missedLogin && trial.verdict() == Inconclusive && isLocal(file.URL):
		if fresh := s.tryFresh(ctx, r); fresh.verdict() != Inconclusive {
			fresh.Notes = append(fresh.Notes, "Its steps log in, and the connected browser showed no login. --fresh skips that attempt.")
			return fresh
		}
	}
	return trial
}

func (s Service) tryFresh(ctx context.Context, r replay) Trial {
	// The tab that the caller works on is in another browser.
	r.throwaway, r.options.PageID = true, ""
	ctx = api.WithBrowser(api.WithSession(ctx, api.Session{Client: api.SessionOf(ctx).Client}), "")
	return r.judge(s.Throwaway(ctx, r.perform))
}
