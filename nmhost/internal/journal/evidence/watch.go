package evidence

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal/store"
)

const (
	maxSuspects   = 50
	maxEvals      = 100
	maxRemembered = 2000
	// margin is how much longer than the error once took a load is watched, and the pace of looking again.
	margin = 100 * time.Millisecond
	// afterwatch is how long after a verdict the load is examined once more.
	afterwatch = 3 * time.Second
)

// watch finds out whether the errors that an agent read are gone. An answer that happens not to show an error
// proves nothing, so it reads the trail and the buffers itself whenever the agent comes to a page.
type watch struct {
	browser  api.Caller
	recorded *simplelru.LRU[string, bool]
	suspects []*suspect
	// evals are the visits that ran code, which no trail has.
	evals  []visit
	latest visit
}

// suspect is an error.
type suspect struct {
	session store.Entry
	item    store.Evidence
	// key is looser than a fingerprint: an error that has moved, or names another number, is not gone.
	key string
	// at is its latest occurrence, and goneAt when it was found gone since then.
	at, goneAt time.Time
	// cause is nil where no trail tells it, and repro names the one whose replay met the error.
	cause *cause
	repro string
}

func newWatch(browser api.Caller) *watch {
	recorded, _ := simplelru.NewLRU[string, bool](maxRemembered, nil)
	return &watch{browser: browser, recorded: recorded}
}

// note takes in a visit. It returns its errors, each once for a document, and those that its replay found gone.
func (w *watch) note(v visit) (fresh []store.Evidence) {
	if v.replay.Repro == "" {
		w.latest = v
	}
	if v.code != "" {
		w.evals = append(w.evals[max(0, len(w.evals)+1-maxEvals):], visit{page: v.page, started: v.started, code: v.code})
	}
	for _, entry := range v.errors {
		item, at := errorEvidence(entry, v.urlOf(entry)), timeOf(entry.Time)
		s := &suspect{key: api.ErrorKey(entry.Text)}
		if i := slices.IndexFunc(w.suspects, func(s *suspect) bool { return s.item.Fingerprint == item.Fingerprint }); i >= 0 {
			s = w.suspects[i]
		} else {
			w.suspects = append(w.suspects[max(0, len(w.suspects)+1-maxSuspects):], s)
		}
		key := v.entry.SessionID + entry.PageID + item.Fingerprint
		if at.Before(s.goneAt) || s.goneAt.IsZero() && s.item.Kind != "" && w.recorded.Contains(key) {
			continue
		}
		w.recorded.Add(key, true)
		if s.session, s.item, s.goneAt = v.entry, item, (time.Time{}); at.After(s.at) {
			s.at = at
		}
		if v.replay.Repro != "" {
			s.repro = v.replay.Repro
		} else if cause := causeOf(entry, v.trail(), w.evals); cause != nil {
			s.cause = cause
		}
		fresh = append(fresh, item)
	}
	for _, s := range w.suspects {
		if v.replay.Kind == store.KindPass && s.repro == v.replay.Repro && s.goneAt.IsZero() {
			s.goneAt, fresh = time.Now(), append(fresh, s.gone("Gone in a replay of the repro that showed it", v.replay.URL))
		}
	}
	return fresh
}

func (s *suspect) gone(verdict, url string) store.Evidence {
	return store.Evidence{Kind: KindGone, Text: verdict + "\n" + s.item.Text, URL: url, Fingerprint: s.item.Fingerprint}
}

// look judges the suspects by the document that the agent was on last. It also says when to look again, if at all.
func (w *watch) look(ctx context.Context) (verdicts []store.Change, wait time.Duration) {
	current := sync.OnceValue(func() *load { return readLoad(ctx, w.browser, w.latest.page) })
	for _, s := range w.suspects {
		if s.cause == nil {
			continue
		}
		verdict, later := w.judge(s, current())
		if later > 0 && (wait == 0 || later < wait) {
			wait = later
		}
		if verdict.Kind != "" {
			// The time is that of the agent's call: looking is not the session's own activity.
			entry := s.session
			verdict.Time = stamp.Now()
			if entry.Evidence = []store.Evidence{verdict}; entry.SessionID == w.latest.entry.SessionID {
				entry.Time = w.latest.entry.Time
			}
			verdicts = append(verdicts, &entry)
		}
	}
	return verdicts, wait
}

func (w *watch) judge(s *suspect, l *load) (verdict store.Evidence, wait time.Duration) {
	if l.trail == nil || l.trail.Trail.URL != s.cause.URL {
		return verdict, 0
	}
	if at := l.lastSeen(s.key); at.After(s.at) {
		if s.at = at; !s.goneAt.IsZero() {
			verdict = store.Evidence{Kind: KindError, Text: s.item.Text, URL: l.page.URL, Fingerprint: s.item.Fingerprint}
		}
		s.goneAt = time.Time{}
	}
	if !s.goneAt.IsZero() {
		return verdict, s.goneAt.Add(afterwatch).Sub(l.readAt)
	}
	done, hot := s.cause.repeated(l, s.at, w.evals)
	switch early := s.cause.delay + margin - l.readAt.Sub(done); {
	case done.IsZero() || verdict.Kind != "":
		return verdict, 0
	case l.loading:
		return verdict, margin
	case !l.whole:
		return verdict, 0
	case early > 0:
		return verdict, early
	}
	text := "Gone on the next load"
	if hot {
		text = "Gone after a hot update"
	}
	if len(s.cause.Steps)+len(s.cause.evals) > 0 {
		text += ", with the same steps"
	}
	text += fmt.Sprintf(" (watched for %.1f s", l.readAt.Sub(done).Seconds())
	if others := len(slices.DeleteFunc(slices.Clone(l.errors), func(e api.Entry) bool { return !timeOf(e.Time).After(s.at) })); others > 0 {
		text += "; it had " + plaintext.Count(others, "other error", "other errors")
	}
	s.goneAt = l.readAt
	return s.gone(text+")", l.page.URL), afterwatch
}

func timeOf(at stamp.Time) time.Time {
	parsed, _ := store.ParseTime(string(at))
	return parsed
}
