package host

import (
	"sync"
	"time"
)

const (
	repeatWindow = time.Minute
	// maxRemembered bounds the memory, since clients choose their own names.
	maxRemembered = 1024
)

// callKind is all that the log says of a call, but its duration.
type callKind struct{ operation, origin, outcome, client string }

// repeats remembers the kinds of calls of the present minute. Its zero value is ready.
type repeats struct {
	mu    sync.Mutex
	since time.Time
	kinds map[callKind]bool
}

// seen notes a call, and reports whether the minute has had one like it.
func (r *repeats) seen(kind callKind) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.since) >= repeatWindow || len(r.kinds) >= maxRemembered {
		r.since, r.kinds = time.Now(), map[callKind]bool{}
	}
	known := r.kinds[kind]
	r.kinds[kind] = true
	return known
}
