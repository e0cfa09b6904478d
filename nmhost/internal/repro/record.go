package repro

import (
	"context"
	"fmt"
	"slices"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

// maxSightings bounds each kind of entry that a replay keeps.
const maxSightings = 100

// record is what a replay has seen of its page.
type record struct {
	// hidden says that the tab could not be made to act as if it were shown.
	hidden bool
	// stuck says that a wait for the page was given up, so that no other is begun.
	stuck  bool
	next   int64
	errors []sighting
	// asides are the entries that decide nothing and are reported: the probes', and the server's errors.
	asides     []api.Entry
	moreAsides int
	// gaps holds the latest word on each document.
	gaps     map[string][]string
	requests []api.RequestSummary
	notes    []string
}

// sighting is an error's first occurrence, and the step that it followed.
type sighting struct {
	api.Entry
	step int
}

// collect reads what the tab has logged since the last time.
func (r *replay) collect(ctx context.Context) {
	if r.gaps == nil {
		r.gaps = map[string][]string{}
	}
	delete(r.gaps, "")
	for more, history := true, false; more; {
		out, err := api.Logs.Call(ctx, r.browser, &api.LogsInput{Target: r.tab, History: history, Window: api.Window{Since: &r.next, Limit: api.MaxLimit}})
		if err != nil {
			r.gaps[""] = []string{"the console could not be read: " + errs.From(err).Message}
			return
		}
		for _, entry := range out.Entries {
			r.take(entry)
		}
		r.gaps[out.PageID] = out.Capture.Gaps
		if out.Dropped > 0 {
			r.gaps[out.PageID] = append(out.Capture.Gaps, plaintext.Count(out.Dropped, "entry was", "entries were")+" dropped")
		}
		// Most gaps are errors that only the browser's own record has.
		mend := !history && out.HasHistory && len(out.Capture.Gaps) > 0
		r.next, history, more = out.Next, history || mend, out.More && len(out.Entries) > 0 || mend
	}
}

func (r *replay) take(entry api.Entry) {
	switch {
	case entry.Kind == api.KindProbe || entry.Kind == api.KindServer && entry.Level == api.LevelError:
		if len(r.asides) < maxSightings {
			r.asides = append(r.asides, entry)
		} else {
			r.moreAsides++
		}
	case entry.IsSymptom() && !ignores(r.file.Repro, entry.Text):
		key := api.ErrorKey(entry.Text)
		known := slices.ContainsFunc(r.errors, func(seen sighting) bool {
			return isCrash(seen.Entry) == isCrash(entry) && isRefusal(seen.Text) == isRefusal(entry.Text) && api.ErrorKey(seen.Text) == key
		})
		// The bound is for noise, and never hides what decides the verdict.
		decides := isCrash(entry) && !slices.ContainsFunc(r.errors, func(seen sighting) bool { return isCrash(seen.Entry) }) || r.isSymptom(entry.Text)
		if !known && (len(r.errors) < maxSightings || decides) {
			r.errors = append(r.errors, sighting{entry, r.done})
		}
	}
}

func (r *replay) isSymptom(text string) bool {
	return slices.ContainsFunc(symptomsOf(r.file.Repro), func(symptom api.Symptom) bool { return symptom.Matches(text) })
}

// finish takes the last look at the page.
func (r *replay) finish(ctx context.Context) {
	r.collect(ctx)
	for _, request := range r.requests {
		if request.Pending && request.Status == 0 && r.isSymptom(failureOf(request)) {
			r.note(Doubt, fmt.Sprintf("%s %s, which once failed, has no answer yet", request.Method, request.URL))
		}
	}
	r.noteProbes(ctx)
	out, err := api.Network.Call(ctx, r.browser, &api.NetworkInput{Target: r.tab, Type: "document,script", Failed: true})
	if err != nil {
		r.note(Doubt, "the requests could not be read: "+errs.From(err).Message)
		return
	}
	if i := slices.IndexFunc(out.Requests, r.stopsApp); i >= 0 {
		r.note(NotStarted, "the app did not load whole: "+failureOf(out.Requests[i]))
	}
}

// noteProbes keeps a probe that logged nothing, or not all, from passing for a line that did not run.
func (r *replay) noteProbes(ctx context.Context) {
	if len(r.file.Probes) == 0 {
		return
	}
	out, err := api.Probe.Call(ctx, r.browser, &api.ProbeInput{Target: r.tab})
	if err != nil {
		r.notes = append(r.notes, "the probes could not be read: "+errs.From(err).Message)
		return
	}
	for _, probe := range out.Probes {
		if probe.Hits == 0 || probe.Skipped > 0 || probe.Note != "" {
			r.notes = append(r.notes, probe.Words())
		}
	}
}

// stopsApp reports whether a request for the app's own code failed. An app that did not start shows none of its bugs.
func (r *replay) stopsApp(request api.RequestSummary) bool {
	text := failureOf(request)
	return r.isOwn(request) && request.Via != api.ViaMock && !r.isSymptom(text) && !ignores(r.file.Repro, text)
}

func (r *replay) isOwn(request api.RequestSummary) bool {
	return address.Split(request.URL).Origin() == address.Split(r.file.URL).Origin()
}

// failureOf words a request as its entry would.
func failureOf(request api.RequestSummary) string {
	cause := request.Error
	if request.Status > 0 {
		cause = fmt.Sprint(request.Status)
	}
	return fmt.Sprintf("%s %s failed: %s", request.Method, request.URL, cause)
}
