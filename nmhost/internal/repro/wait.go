package repro

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/repro/playwright"
)

const (
	// leeway is the least by which a replay outwaits a symptom. A hidden tab's timers fire once a second.
	leeway       = 500 * time.Millisecond
	hiddenLeeway = 2 * time.Second
	longestWait  = 2 * time.Minute
	// quiet is how long a page must have made no request to count as started or finished.
	quiet = 300 * time.Millisecond
	// restless is when a page that never pauses counts as quiet.
	restless = 3 * time.Second
	// longPoll is when another site's open request no longer counts. The app's own gets patience, since a dev server
	// compiles what it is first asked for.
	longPoll = 10 * time.Second
	patience = time.Minute
	// polled is how often an address is asked for before that counts as polling.
	polled = 4
	poll   = 50 * time.Millisecond
)

// awaitSymptoms gives those that followed the steps since the one numbered after the time that they once took.
func (r *replay) awaitSymptoms(ctx context.Context, after int) {
	var began time.Time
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
		cameBack := func() bool {
			return slices.ContainsFunc(r.errors, func(seen sighting) bool { return symptom.Matches(seen.Text) })
		}
		if cameBack() {
			continue
		} else if began.IsZero() {
			r.awaitFrame(ctx)
			began = time.Now()
		}
		for !cameBack() && time.Since(began) < min(took+max(extra, took/4), longestWait) && pause(ctx) {
			// The clock stops while the server works, which may take far longer than it once did.
			if stopped := time.Now(); r.awaitRest(ctx, 0, cameBack) {
				began = began.Add(time.Since(stopped))
			}
			r.collect(ctx)
		}
		if !cameBack() {
			r.awaitFrame(ctx)
		}
		if !cameBack() && took > longestWait {
			r.note(Doubt, fmt.Sprintf("a symptom took %v to appear, and a replay waits at most %v", took, longestWait))
		}
	}
}

// awaitFrame lets what waits for a frame run. In the background of a busy machine, one can be a second late.
func (r *replay) awaitFrame(ctx context.Context) {
	if !r.hidden {
		target := api.Target{PageID: r.tab.PageID, TimeoutMs: int(hiddenLeeway.Milliseconds())}
		_, _ = api.Eval.Call(ctx, r.browser, &api.EvalInput{Target: target, Code: "await new Promise(requestAnimationFrame)"})
	}
	r.collect(ctx)
}

// awaitRest waits as a person does: until the page's requests are answered, its controls work, and it has asked for
// nothing for the time calm. enough may end that early. It reports whether the page was busy.
func (r *replay) awaitRest(ctx context.Context, calm time.Duration, enough func() bool) (wasBusy bool) {
	began, lastNews, latest := time.Now(), time.Now(), int64(-1)
	for !r.stuck {
		out, err := api.Network.Call(ctx, r.browser, &api.NetworkInput{Target: r.tab, Type: "document,script,fetch,xhr", Window: api.Window{Limit: api.MaxLimit}})
		if err != nil {
			break // The next step or reading meets the same error.
		}
		r.requests = out.Requests
		task := r.task(ctx)
		if out.Next != latest || task != "" {
			latest, lastNews = out.Next, time.Now()
		}
		if task == "" && (time.Since(lastNews) >= calm || time.Since(began) > restless) {
			break
		}
		if wasBusy = wasBusy || task != ""; time.Since(began) > patience {
			r.stuck = true
			r.note(Doubt, fmt.Sprintf("after %v, %s", patience, task))
		}
		if r.collect(ctx); enough != nil && enough() || !pause(ctx) {
			break
		}
	}
	return wasBusy
}

// task says what the page is busy with, if anything.
func (r *replay) task(ctx context.Context) string {
	asked := map[string]int{}
	for _, request := range r.requests {
		asked[request.Method+pathOf(request.URL)]++
	}
	for _, request := range r.requests {
		open := api.Millis(request.DurationMs)
		switch {
		case !request.Pending, request.Streaming && !isCode(request), ignores(r.file.Repro, request.URL):
		// Server actions share their page's address, so only what repeats beyond the steps is polling.
		case asked[request.Method+pathOf(request.URL)] >= polled+r.done && !isCode(request):
		case open < longPoll, !request.Streaming && (r.isOwn(request) || isLocal(request.URL)):
			return fmt.Sprintf("%s %s has no answer. If it is a long poll, put its path in the file's ignore", request.Method, request.URL)
		}
	}
	// A page that has crashed, or lacks some of its code, may never come to life.
	if slices.ContainsFunc(r.errors, func(seen sighting) bool { return isCrash(seen.Entry) }) ||
		slices.ContainsFunc(r.requests, func(request api.RequestSummary) bool { return request.Failed && isCode(request) && r.stopsApp(request) }) {
		return ""
	}
	out, err := api.Eval.Call(ctx, r.browser, &api.EvalInput{Target: r.tab, Code: playwright.HydrationCheck(r.file.Repro)})
	if errs.HasCode(err, errs.Timeout) || err == nil && string(out.Value) == "true" {
		return fmt.Sprintf("the page is not hydrated, so its controls do nothing. If Vue or Svelte is meant to leave it so, put %q in the file's ignore", playwright.NeverHydrates)
	}
	return ""
}

func isCode(request api.RequestSummary) bool {
	return request.Type == "document" || request.Type == "script"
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
