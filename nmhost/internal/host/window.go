package host

import (
	"context"
	"fmt"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/buffer"
	"tabwire/nmhost/internal/wire"
)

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
	if len(found.Values) == 0 && !page.Gone && window.WaitMs > 0 {
		err = awaitOnPage(ctx, h.pool, stream, query, window.Wait(), func(id string) (gone bool, err error) {
			params.ID, params.History = id, false
			page, err = h.sync(ctx, params)
			return page.Gone, err
		})
		if err != nil {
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
