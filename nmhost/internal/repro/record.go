package repro

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

const (
	// leeway is the least by which a replay outwaits a symptom. A hidden tab's timers fire once a second.
	leeway       = 500 * time.Millisecond
	hiddenLeeway = 2 * time.Second
	longestWait  = 2 * time.Minute
	// quiet is how long a page must have made no request to count as started or finished.
	quiet = 300 * time.Millisecond
	// restless is when a page that never pauses counts as quiet, and longPoll when an open request no longer counts.
	restless = 3 * time.Second
	longPoll = 10 * time.Second
	poll     = 50 * time.Millisecond
	// maxSightings bounds each kind of entry that a replay keeps.
	maxSightings = 100
)

// record is what a replay has seen of its page.
type record struct {
	// hidden says that the tab could not be made to act as if it were shown.
	hidden bool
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
			return seen.IsUncaught() == entry.IsUncaught() && isRefusal(seen.Text) == isRefusal(entry.Text) && api.ErrorKey(seen.Text) == key
		})
		// The bound is for noise, and never hides what decides the verdict.
		decides := entry.IsUncaught() && !slices.ContainsFunc(r.errors, sighting.IsUncaught) || r.isSymptom(entry.Text)
		if !known && (len(r.errors) < maxSightings || decides) {
			r.errors = append(r.errors, sighting{entry, r.done})
		}
	}
}

func (r *replay) isSymptom(text string) bool {
	return slices.ContainsFunc(symptomsOf(r.file.Repro), func(symptom api.Symptom) bool { return symptom.Matches(text) })
}

// awaitSymptoms gives those that followed the steps since the one numbered after the time that they once took.
func (r *replay) awaitSymptoms(ctx context.Context, after int) {
	began := time.Now()
	r.collect(ctx)
	for _, symptom := range symptomsOf(r.file.Repro) {
		// Someone may have taken steps out of the file.
		if step := min(symptom.Step, len(r.file.Steps)); step <= after || step > r.done {
			continue
		}
		took, extra := api.Millis(symptom.AfterMs), leeway
		if r.hidden {
			extra = hiddenLeeway
		}
		end := began.Add(min(took+max(extra, took/4), longestWait))
		cameBack := func() bool {
			return slices.ContainsFunc(r.errors, func(seen sighting) bool { return symptom.Matches(seen.Text) })
		}
		for !cameBack() && time.Now().Before(end) && pause(ctx) {
			r.collect(ctx)
		}
		if !cameBack() && took > longestWait {
			r.note(Doubt, fmt.Sprintf("a symptom took %v to appear, and a replay waits at most %v", took, longestWait))
		}
	}
}

// awaitQuiet waits for the page's requests, and for those that they lead to.
func (r *replay) awaitQuiet(ctx context.Context) {
	began, lastNews, latest := time.Now(), time.Now(), int64(-1)
	for time.Since(began) < 3*longPoll {
		out, err := api.Network.Call(ctx, r.browser, &api.NetworkInput{Target: r.tab, Type: "document,script,fetch,xhr", Window: api.Window{Limit: api.MaxLimit}})
		if err != nil {
			return // The next step or reading meets the same error.
		}
		r.requests = out.Requests
		if out.Next != latest {
			latest, lastNews = out.Next, time.Now()
		}
		waiting := slices.ContainsFunc(out.Requests, func(request api.RequestSummary) bool {
			return request.Pending && (!request.Streaming || isCode(request)) && api.Millis(request.DurationMs) < longPoll
		})
		if !waiting && (time.Since(lastNews) > quiet || time.Since(began) > restless) || !pause(ctx) {
			return
		}
	}
}

func isCode(request api.RequestSummary) bool {
	return request.Type == "document" || request.Type == "script"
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
	origin, _, _ := split(r.file.URL)
	for _, request := range out.Requests {
		// An app that did not start shows none of its bugs.
		own, _, _ := split(request.URL)
		if text := failureOf(request); own == origin && request.Via != api.ViaMock && !r.isSymptom(text) && !ignores(r.file.Repro, text) {
			r.note(NotStarted, "the app did not load whole: "+text)
			return
		}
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

// failureOf words a request as its entry would.
func failureOf(request api.RequestSummary) string {
	cause := request.Error
	if request.Status > 0 {
		cause = fmt.Sprint(request.Status)
	}
	return fmt.Sprintf("%s %s failed: %s", request.Method, request.URL, cause)
}

// pause reports whether to go on.
func pause(ctx context.Context) bool {
	select {
	case <-time.After(poll):
		return true
	case <-ctx.Done():
		return false
	}
}
