package evidence

import (
	"context"
	"net/http"
	"slices"
	"time"

	"tabwire/nmhost/internal/api"
)

const (
	readTimeoutMs = 1000
	// longPoll is how long an unfinished request counts as part of a load.
	longPoll = 10 * time.Second
)

// load is what the host holds of one document.
type load struct {
	page          api.PageRef
	began, readAt time.Time
	errors        []api.Entry
	// loading says that requests are under way, and whole that errors has all that the document has logged.
	loading, whole bool
}

func targetOf(page api.PageRef) api.Target {
	return api.Target{PageID: page.PageID, TimeoutMs: readTimeoutMs}
}

// readLoad gives a load that proves nothing when the browser can't be asked.
func readLoad(ctx context.Context, browser api.Caller, page api.PageRef) *load {
	l := &load{page: page, readAt: time.Now()}
	latest, err := api.Network.Call(ctx, browser, &api.NetworkInput{Target: targetOf(page), Window: api.Window{Limit: api.MaxLimit}})
	if err != nil {
		return l
	}
	logs, err := api.Logs.Call(ctx, browser, &api.LogsInput{Target: targetOf(page), Level: string(api.LevelError), Window: api.Window{Limit: api.MaxLimit}})
	if err != nil {
		return l
	}
	l.began, l.errors = timeOf(logs.Capture.Since), logs.Entries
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
