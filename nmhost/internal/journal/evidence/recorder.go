// Package evidence adds to an agent's session what it saw and did in the browser.
package evidence

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal/store"
)

const (
	maxQueuedCalls   = 256
	maxErrorsPerCall = 20
	lookupWait       = 250 * time.Millisecond
	// closingWait lets a write that finds the journal held reach the spool.
	closingWait = 3 * time.Second
)

// Call is a browser call that has been answered.
type Call struct {
	Operation string
	Input     json.RawMessage
	// Result is what the agent was shown: the operation's result, or an api.ErrorBody.
	Result  any
	Started time.Time
	// Session has the id, the source and the workspace of the session to add to.
	Session store.Entry
}

func (c Call) failure() *api.Error {
	body, _ := c.Result.(api.ErrorBody)
	return body.Error
}

func (c Call) page() api.PageRef {
	if failure := c.failure(); failure != nil {
		return api.PageRef{PageID: failure.Details.PageID, TabID: failure.Details.TabID, URL: failure.Details.URL, Alterations: failure.Details.Alterations}
	}
	if result, ok := c.Result.(api.AboutPage); ok {
		return *result.Page()
	}
	return api.PageRef{}
}

// visit is the bounded part of a Call that waits in the queue.
type visit struct {
	entry   store.Entry
	page    api.PageRef
	started time.Time
	// code is a digest of what an eval ran and under which conditions, and replay the verdict of a repro.
	code   string
	replay store.Verdict
	// trail waits for the tab's, as it was at the call.
	trail  func() *api.TrailResult
	errors []api.Entry
}

// Recorder records one connection's calls in the background, so that none waits for the disk or fails with it.
type Recorder struct {
	store   *store.Store
	browser api.Caller

	start    sync.Once
	queue    chan visit
	closing  chan struct{}
	finished chan struct{}
	looking  atomic.Bool
}

// NewRecorder touches nothing until a call is recorded.
func NewRecorder(db *store.Store, browser api.Caller) *Recorder {
	return &Recorder{store: db, browser: browser, closing: make(chan struct{}), finished: make(chan struct{})}
}

// Record queues a call, if it reached a page.
func (r *Recorder) Record(call Call) {
	v := visit{entry: call.Session, page: call.page(), started: call.Started}
	if failure := call.failure(); v.page.PageID == "" || failure != nil && (failure.Code == errs.NotAllowed || failure.Code == errs.Unsupported) {
		return
	}
	if item := describe(call); item.Kind != "" {
		item.URL = v.page.URL
		if v.entry.Evidence = []store.Evidence{item}; item.Kind == KindEval {
			v.code = evalDigest(call.Input)
		}
	}
	if v.errors = Errors(call.Result); len(v.errors) > 0 {
		// At once, since the agent's next call may be the reload that ends this trail.
		v.trail = sync.OnceValue(func() *api.TrailResult { return readTrail(watching(), r.browser, v.page) })
		go v.trail()
	}
	r.enqueue(v)
}

// RecordReplay queues a repro's verdict, and the errors that decided it.
func (r *Recorder) RecordReplay(session store.Entry, file string, verdict store.Verdict, errors []api.Entry) {
	v := visit{entry: session, replay: verdict, errors: errors[:min(len(errors), maxErrorsPerCall)]}
	// The repro's own session has the verdict that counts, and follows it into a commit.
	told, _, _ := strings.Cut(verdict.Evidence().Text, "\n")
	v.entry.Evidence = []store.Evidence{{Kind: verdict.Kind, Text: file + " " + told, URL: verdict.URL}}
	r.enqueue(v)
}

func watching() context.Context {
	return api.WithSession(context.Background(), api.Session{Client: "mcp:journal", Watching: true})
}

func (r *Recorder) enqueue(v visit) {
	v.entry.Time = stamp.Now()
	r.start.Do(func() {
		r.queue = make(chan visit, maxQueuedCalls)
		go r.work()
	})
	select {
	case r.queue <- v:
	default:
		slog.Warn("the journal is too slow, so a browser call is left out of it")
	}
}

// Errors lists the first distinct errors in a result, each as it occurred last.
func Errors(result any) (found []api.Entry) {
	places := map[string]int{}
	for _, entry := range api.EntriesIn(result) {
		if entry.Level != api.LevelError {
			continue
		}
		fingerprint := Fingerprint(entry)
		if place, known := places[fingerprint]; known {
			found[place] = entry
		} else if len(found) < maxErrorsPerCall {
			places[fingerprint], found = len(found), append(found, entry)
		}
	}
	return found
}

// Close gives what is queued a short time to reach the disk.
func (r *Recorder) Close() {
	r.start.Do(func() { close(r.finished) })
	close(r.closing)
	select {
	case <-r.finished:
	case <-time.After(closingWait):
	}
}

func (r *Recorder) work() {
	defer close(r.finished)
	ctx, watch := watching(), newWatch(r.browser)
	look := func() time.Duration {
		verdicts, wait := watch.look(ctx)
		r.submit(ctx, verdicts)
		return wait
	}
	for again := (<-chan time.Time)(nil); ; {
		select {
		case v := <-r.queue:
			r.write(ctx, watch, v)
		case <-again:
		case <-r.closing:
			r.write(ctx, watch)
			if wait := look(); wait > 0 && wait < time.Second {
				time.Sleep(wait)
				look()
			}
			return
		}
		again = nil
		if wait := look(); wait > 0 {
			again = time.After(wait)
		}
	}
}

// write stores the visits, and all others that wait, in one transaction.
func (r *Recorder) write(ctx context.Context, watch *watch, visits ...visit) {
	for len(r.queue) > 0 {
		visits = append(visits, <-r.queue)
	}
	var changes []store.Change
	for _, v := range visits {
		entry := v.entry
		if entry.Evidence = append(entry.Evidence, watch.note(v)...); len(entry.Evidence) > 0 {
			changes = append(changes, &entry)
		}
	}
	r.submit(ctx, changes)
}

// urlOf is empty for an entry of an earlier document of the tab. A replay's is where it started.
func (v visit) urlOf(entry api.Entry) string {
	if entry.PageID != v.page.PageID {
		return v.replay.URL
	}
	return v.page.URL
}

func (r *Recorder) submit(ctx context.Context, changes []store.Change) {
	if len(changes) == 0 {
		return
	}
	if _, err := r.store.Submit(ctx, changes...); err != nil {
		slog.Warn("browser evidence was not recorded; `nmhost journal check` examines the journal", "error", err)
	}
}

// Sightings says, by seq, which errors the journal has seen before. A journal that is slow or broken gives none,
// and is not asked again until it has answered.
func (r *Recorder) Sightings(w store.Worktree, session string, errors []api.Entry) map[int64]store.Sighting {
	if len(errors) == 0 || !r.store.Exists() || !r.looking.CompareAndSwap(false, true) {
		return nil
	}
	answer := make(chan map[int64]store.Sighting, 1)
	go func() {
		var fingerprints []string
		for _, entry := range errors {
			fingerprints = append(fingerprints, Fingerprint(entry))
		}
		found, _ := r.store.Sightings(context.Background(), w, session, fingerprints)
		bySeq := map[int64]store.Sighting{}
		for i, entry := range errors {
			if sighting, ok := found[fingerprints[i]]; ok {
				bySeq[entry.Seq] = sighting
			}
		}
		r.looking.Store(false)
		answer <- bySeq
	}()
	select {
	case bySeq := <-answer:
		return bySeq
	case <-time.After(lookupWait):
		return nil
	}
}
