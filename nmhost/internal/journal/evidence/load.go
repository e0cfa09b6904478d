package evidence

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

const (
	readTimeoutMs = 1000
	// longPoll is how long an unfinished request counts as part of a load.
	longPoll = 10 * time.Second
)

// hotUpdate matches what a dev server's client logs once new code is in place. A new style sheet is none.
var hotUpdate = plaintext.Pattern(`^\[(?:vite\] hot updated|Fast Refresh\] done in|HMR\] +Updated modules)`)

// load is what the host holds of one document, and its tab's trail.
type load struct {
	page               api.PageRef
	readAt             time.Time
	trail              *api.TrailResult
	errors, hotUpdates []api.Entry
	// loading says that requests are under way, and whole that errors has all that the document has logged.
	loading, whole bool
}

// lastSeen gives the latest occurrence of an error, in the document or in an earlier one of the trail.
func (l *load) lastSeen(key string) (at time.Time) {
	for _, entry := range l.errors {
		if api.ErrorKey(entry.Text) == key {
			at = timeOf(entry.Time)
		}
	}
	if i := slices.IndexFunc(l.trail.Trail.Symptoms, func(s api.Symptom) bool { return api.ErrorKey(s.Text) == key }); i >= 0 && at.IsZero() {
		return timeOf(l.trail.Times[l.trail.Trail.Symptoms[i].Step])
	}
	return at
}

// readTrail gives nil unless the tab has one that lacks nothing but evals, which the watch has.
func readTrail(ctx context.Context, browser api.Caller, page api.PageRef) *api.TrailResult {
	out, err := api.Trail.Call(ctx, browser, &api.TrailInput{Target: api.Target{PageID: page.TabID, TimeoutMs: readTimeoutMs}, Latest: true})
	if err != nil || slices.ContainsFunc(out.Gaps, func(gap string) bool { return !strings.HasSuffix(gap, api.EvalGap) }) || len(out.Times) != len(out.Trail.Steps)+1 {
		return nil
	}
	return out
}

func targetOf(page api.PageRef) api.Target {
	return api.Target{PageID: page.PageID, TimeoutMs: readTimeoutMs}
}

// readLoad gives a load that proves nothing when the browser can't be asked.
func readLoad(ctx context.Context, browser api.Caller, page api.PageRef) *load {
	l := &load{page: page, readAt: time.Now()}
	trail := readTrail(ctx, browser, page)
	if trail == nil || trail.PageID != page.PageID {
		return l
	}
	latest, err := api.Network.Call(ctx, browser, &api.NetworkInput{Target: targetOf(page), Window: api.Window{Limit: api.MaxLimit}})
	if err != nil {
		return l
	}
	logs, err := api.Logs.Call(ctx, browser, &api.LogsInput{Target: targetOf(page), Level: string(api.LevelError), Window: api.Window{Limit: api.MaxLimit}})
	if err != nil {
		return l
	}
	l.trail, l.errors = trail, logs.Entries
	for _, mark := range []string{"[vite]", "[Fast Refresh]", "[HMR]"} {
		if news, err := api.Logs.Call(ctx, browser, &api.LogsInput{Target: targetOf(page), Window: api.Window{Match: mark}}); err == nil {
			l.hotUpdates = append(l.hotUpdates, slices.DeleteFunc(news.Entries, func(entry api.Entry) bool { return !hotUpdate().MatchString(entry.Text) })...)
		}
	}
	l.loading = !logs.Gone && slices.ContainsFunc(latest.Requests, func(r api.RequestSummary) bool {
		return r.Pending && (!r.Streaming || r.Type == "document" || r.Type == "script") && api.Millis(r.DurationMs) < longPoll
	})
	// `clear` takes a document's own request along with its errors, so this comes last.
	documents, err := api.Network.Call(ctx, browser, &api.NetworkInput{Target: targetOf(page), Type: "document", Window: api.Window{Since: new(int64), Limit: 1}})
	if err != nil || len(documents.Requests) == 0 {
		return l
	}
	own := documents.Requests[0]
	l.whole = own.Status > 0 && own.Status < http.StatusBadRequest && own.Error == "" && !own.Pending &&
		!logs.Gone && !logs.More && logs.Earlier == 0 && logs.Dropped == 0 && len(logs.Capture.Gaps) == 0
	return l
}
