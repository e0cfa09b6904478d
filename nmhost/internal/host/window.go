package host

import (
	"context"
	"fmt"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/buffer"
	"tabwire/nmhost/internal/wire"
)

// goneCheck paces the question whether a document that a call waits on is still there, which the browser
// does not announce.
const goneCheck = 500 * time.Millisecond

// view is a page whose captures have all arrived, and the part of its tab's buffers that a call covers.
type view struct {
	*wire.SyncResult
	scope buffer.Scope
}

// coversTab applies the contract: a pageId means one document and a tabId the tab. With neither, a
// call that continues or waits follows the tab.
func coversTab(pageID string, window api.Window) bool {
	if pageID == "" || pageID == api.ActiveTab {
		return window.Since != nil || window.WaitMs > 0
	}
	return api.IsTabID(pageID)
}

func (h *Host) sync(ctx context.Context, params wire.SyncParams) (view, error) {
	page, err := wire.Sync.Call(ctx, h.Browser, params)
	scope := buffer.Scope{TabID: page.TabID}
	if !params.WholeTab {
		scope.PageID = page.PageID
	}
	return view{page, scope}, err
}

// read selects a window of a stream, waiting for a first match if asked to.
func read[T any](ctx context.Context, h *Host, stream *buffer.Stream[T], params wire.SyncParams, window api.Window, match func(*T) bool,
) (api.PageRef, []T, api.Progress, error) {
	page, err := h.sync(ctx, params)
	if err != nil {
		return api.PageRef{}, nil, api.Progress{}, err
	}
	query := buffer.Query[T]{Scope: page.scope, After: window.Since, Limit: window.Size(), Match: match}
	found := stream.Select(query)
	for giveUp := time.Now().Add(window.Wait()); len(found.Values) == 0 && !page.Gone && time.Now().Before(giveUp); {
		wait := time.Until(giveUp)
		if !params.WholeTab {
			wait = min(wait, goneCheck)
		}
		awaitMatch(ctx, h.pool, stream, query, found.Next, wait)
		// The tab may hold another document by now, or one that is not allowed.
		params.ID, params.History = page.scope.PageID, false
		if params.WholeTab {
			params.ID = page.TabID
		}
		if page, err = h.sync(ctx, params); err != nil {
			return api.PageRef{}, nil, api.Progress{}, err
		}
		found = stream.Select(query)
	}

	progress := api.Progress{
		Next: found.Next, More: found.More, Earlier: found.Earlier, Dropped: found.Dropped, Gone: page.Gone,
		Capture: api.Capture{Since: api.TimeAt(page.Since), Gaps: boundGaps(page.Gaps)},
	}
	if !found.More {
		progress.Next = max(found.Next, page.Seq)
	}
	if window.Since != nil && *window.Since > progress.Next {
		progress.Capture.Gaps = append(progress.Capture.Gaps,
			fmt.Sprintf("since is %d, but this tab has only reached %d: it may be another tab's", *window.Since, progress.Next))
	}
	return page.PageRef, found.Values, progress, nil
}

// maxGaps keeps a page with many stuck frames from filling a reply with them.
const maxGaps = 10

func boundGaps(gaps []string) []string {
	if len(gaps) <= maxGaps {
		return gaps
	}
	return append(gaps[:maxGaps-1], fmt.Sprintf("and %d more gaps", len(gaps)-maxGaps+1))
}

// awaitMatch returns when something above seen matches, the tab closes or the time is up.
func awaitMatch[T any](ctx context.Context, pool *buffer.Pool, stream *buffer.Stream[T], query buffer.Query[T], seen int64, wait time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if query.After != nil {
		seen = max(seen, *query.After)
	}
	query.After, query.Limit = &seen, 1
	for {
		changed := pool.Changed(query.TabID)
		found := stream.Select(query)
		if len(found.Values) > 0 || pool.Closed(query.TabID) {
			return
		}
		seen = max(seen, found.Next)
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
