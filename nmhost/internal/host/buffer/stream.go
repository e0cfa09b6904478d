package buffer

import (
	"maps"
	"slices"
	"sort"
)

// maxPagesPerTab bounds the per-document counters of a tab that reloads without end.
const maxPagesPerTab = 2000

// Item is one captured thing.
type Item[T any] struct {
	Seq    int64
	PageID string
	// Site is the address that the access rules judged, for Purge.
	Site  string
	Bytes int
	// Important items outlive the ordinary limit, so that chatter cannot evict them.
	Important bool
	Value     T
	// block is set once the item is packed. It then stands for several rows, and Bytes is the share of each.
	block *block
}

// row is an item's place in a queue.
type row[T any] struct {
	seq int64
	*Item[T]
}

// Scope is a whole tab, or one document of it.
type Scope struct {
	TabID string
	// PageID is empty for the whole tab.
	PageID string
}

func (s Scope) covers(pageID string) bool { return s.PageID == "" || s.PageID == pageID }

// Counts says how many items are held and how many were lost to the limits.
type Counts struct{ Buffered, Dropped int }

// Stream holds one kind of item for every tab.
type Stream[T any] struct {
	pool              *Pool
	limit, extraLimit int
	queues            map[string]*queue[T]
	packer            Packer[T]
}

// queue is ordered by seq: all of extra comes before all of recent.
type queue[T any] struct {
	extra, recent []row[T]
	total         Counts
	pages         map[string]Counts
	lastSeq       int64
	// packedSeq is the last that was offered for packing.
	packedSeq int64
}

// NewStream keeps the last limit items of each tab, and extraLimit older important ones besides.
func NewStream[T any](pool *Pool, limit, extraLimit int) *Stream[T] {
	s := &Stream[T]{pool: pool, limit: limit, extraLimit: extraLimit, queues: map[string]*queue[T]{}}
	pool.streams = append(pool.streams, s)
	return s
}

// NewPackedStream is NewStream for items that come in masses, and are never updated.
func NewPackedStream[T any](pool *Pool, limit, extraLimit int, packer Packer[T]) *Stream[T] {
	s := NewStream[T](pool, limit, extraLimit)
	s.packer = packer
	return s
}

// Append adds items, whose seqs must be above all earlier ones of the tab, and counts those of the
// document that were dropped on their way here.
func (s *Stream[T]) Append(scope Scope, items []*Item[T], dropped int) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.pool.use(scope.TabID).notify()
	q := s.queues[scope.TabID]
	if q == nil {
		q = &queue[T]{pages: map[string]Counts{}}
		s.queues[scope.TabID] = q
	}
	q.count(scope.PageID, len(items), dropped)
	for _, item := range items {
		item.PageID = scope.PageID
		q.recent, q.lastSeq = append(q.recent, row[T]{item.Seq, item}), item.Seq
		s.pool.charge(scope.TabID, item.Bytes)
		if len(q.recent) <= s.limit {
			continue
		}
		if q.recent[0].Important {
			q.extra = append(q.extra, shift(&q.recent))
		} else {
			s.drop(scope.TabID, shift(&q.recent))
		}
		if len(q.extra) > s.extraLimit {
			s.drop(scope.TabID, shift(&q.extra))
		}
	}
	for loose := above(q.recent, q.packedSeq); s.packer != nil && len(loose) >= packEvery; loose = loose[packEvery:] {
		s.pool.charge(scope.TabID, pack(s.packer, loose[:packEvery]))
		q.packedSeq = loose[packEvery-1].seq
	}
	s.pool.shrink()
}

// Update changes an item that is still held, and reports whether it was. `change` may set Value, Bytes
// and Important. Earlier selections share what Value points to, so it must replace that, not edit it.
func (s *Stream[T]) Update(tabID string, seq int64, change func(*Item[T])) bool {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	q := s.queues[tabID]
	if q == nil {
		return false
	}
	for _, rows := range [][]row[T]{q.extra, q.recent} {
		if rows = above(rows, seq-1); len(rows) > 0 && rows[0].seq == seq {
			before := rows[0].Bytes
			change(rows[0].Item)
			s.pool.charge(tabID, rows[0].Bytes-before)
			s.pool.tabs[tabID].notify()
			s.pool.shrink()
			return true
		}
	}
	return false
}

// Query selects items.
type Query[T any] struct {
	Scope
	// After selects the first Limit matches above it. Without it the last Limit are selected.
	After *int64
	Limit int
	Match func(*T) bool
	// ReadsText has a packed stream unpack the texts for Match, which otherwise may find them empty.
	ReadsText bool
}

// Selection is the answer to a Query.
type Selection[T any] struct {
	Values []T
	// Next is the After of the query that continues this one.
	Next    int64
	More    bool
	Earlier int
	Dropped int
}

// Select returns copies of the matching values, oldest first.
func (s *Stream[T]) Select(query Query[T]) Selection[T] {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	out := Selection[T]{Values: []T{}}
	q := s.queues[query.TabID]
	if q == nil {
		return out
	}
	s.pool.use(query.TabID)
	var matches []row[T]
	values := reader[T]{packer: s.packer, withTexts: query.ReadsText}
	for _, rows := range [][]row[T]{q.extra, q.recent} {
		if query.After != nil {
			rows = above(rows, *query.After)
		}
		for _, r := range rows {
			if query.After != nil && len(matches) > query.Limit {
				break
			}
			if !query.covers(r.PageID) || query.Match != nil && !query.Match(values.read(r)) {
				continue
			}
			if matches = append(matches, r); query.After == nil && len(matches)/2 > query.Limit {
				// Only the last ones are wanted, so the room of the others is used again.
				out.Earlier += len(matches) - query.Limit
				matches = slices.Delete(matches, 0, len(matches)-query.Limit)
			}
		}
	}
	out.Next, out.Dropped = q.lastSeq, q.counts(query.Scope).Dropped
	if excess := len(matches) - query.Limit; excess > 0 && query.After == nil {
		matches, out.Earlier = matches[excess:], out.Earlier+excess
	} else if excess > 0 {
		matches, out.More = matches[:query.Limit], true
		out.Next = matches[len(matches)-1].seq
	}
	out.Values, values = make([]T, len(matches)), reader[T]{packer: s.packer, withTexts: true}
	for i, r := range matches {
		out.Values[i] = *values.read(r)
	}
	return out
}

// Each visits the values of a scope, oldest first. visit must not keep or change them, or use the pool.
// In a packed stream, it may find their texts empty.
func (s *Stream[T]) Each(scope Scope, visit func(*T)) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	q := s.queues[scope.TabID]
	if q == nil {
		return
	}
	values := reader[T]{packer: s.packer}
	for _, rows := range [][]row[T]{q.extra, q.recent} {
		for _, r := range rows {
			if scope.covers(r.PageID) {
				visit(values.read(r))
			}
		}
	}
}

// Count returns the counts of a scope.
func (s *Stream[T]) Count(scope Scope) Counts {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if q := s.queues[scope.TabID]; q != nil {
		return q.counts(scope)
	}
	return Counts{}
}

// Clear removes the items of a scope, forgets its drops, and returns how many it removed.
func (s *Stream[T]) Clear(scope Scope) int {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	q := s.queues[scope.TabID]
	if q == nil {
		return 0
	}
	before := q.counts(scope)
	s.remove(scope.TabID, func(item *Item[T]) bool { return scope.covers(item.PageID) })
	q.total.Dropped -= before.Dropped
	maps.DeleteFunc(q.pages, func(pageID string, _ Counts) bool { return scope.covers(pageID) })
	return before.Buffered
}

// Purge removes, from every tab, the items of sites that are no longer allowed.
func (s *Stream[T]) Purge(allowed func(site string) bool) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	verdicts := map[string]bool{}
	for tabID := range s.queues {
		s.remove(tabID, func(item *Item[T]) bool {
			if _, known := verdicts[item.Site]; !known {
				verdicts[item.Site] = allowed(item.Site)
			}
			return !verdicts[item.Site]
		})
	}
}

func (s *Stream[T]) remove(tabID string, doomed func(*Item[T]) bool) {
	q := s.queues[tabID]
	release := func(item row[T]) bool {
		if !doomed(item.Item) {
			return false
		}
		s.pool.charge(tabID, -item.Bytes)
		q.count(item.PageID, -1, 0)
		return true
	}
	q.extra, q.recent = slices.DeleteFunc(q.extra, release), slices.DeleteFunc(q.recent, release)
}

func (s *Stream[T]) drop(tabID string, item row[T]) {
	s.pool.charge(tabID, -item.Bytes)
	s.queues[tabID].count(item.PageID, -1, 1)
}

func (s *Stream[T]) dropOldest(tabID string) {
	switch q := s.queues[tabID]; {
	case q == nil:
	case len(q.extra) > 0:
		s.drop(tabID, shift(&q.extra))
	case len(q.recent) > 0:
		s.drop(tabID, shift(&q.recent))
	}
}

func (s *Stream[T]) forget(tabID string) { delete(s.queues, tabID) }

func (q *queue[T]) count(pageID string, buffered, dropped int) {
	page, known := q.pages[pageID]
	if !known && len(q.pages) >= maxPagesPerTab {
		maps.DeleteFunc(q.pages, func(_ string, c Counts) bool { return c.Buffered == 0 })
	}
	q.pages[pageID] = Counts{page.Buffered + buffered, page.Dropped + dropped}
	q.total = Counts{q.total.Buffered + buffered, q.total.Dropped + dropped}
}

func (q *queue[T]) counts(scope Scope) Counts {
	if scope.PageID == "" {
		return q.total
	}
	return q.pages[scope.PageID]
}

// above returns the rows after a seq.
func above[T any](rows []row[T], seq int64) []row[T] {
	return rows[sort.Search(len(rows), func(i int) bool { return rows[i].seq > seq }):]
}

// shift removes the first row, and lets go of it.
func shift[T any](rows *[]row[T]) row[T] {
	first := (*rows)[0]
	(*rows)[0] = row[T]{}
	*rows = (*rows)[1:]
	return first
}
