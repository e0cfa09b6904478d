package host

import (
	"context"
	"time"

	"tabwire/nmhost/internal/buffer"
)

// awaitOnPage waits until a stream has a match, what the query covers is gone, or the time is up. resync
// brings the buffer up to date after each wait, since the tab may hold another document by then, or one that
// is not allowed.
func awaitOnPage[T any](ctx context.Context, pool *buffer.Pool, stream *buffer.Stream[T], query buffer.Query[T],
	wait time.Duration, resync func(id string) (gone bool, err error),
) error {
	id, pace := query.PageID, goneCheck
	if id == "" {
		id, pace = query.TabID, wait
	}
	for giveUp := time.Now().Add(wait); time.Now().Before(giveUp); {
		awaitMatch(ctx, pool, stream, query, 0, min(pace, time.Until(giveUp)))
		matched := len(stream.Select(query).Values) > 0
		if gone, err := resync(id); matched || gone || err != nil {
			return err
		}
	}
	return nil
}
