// Package mapper moves stack frames to their original positions. It loads each script's source map once per
// document, in the background, and keeps the maps within a bound.
package mapper

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/sourcemap"
)

const (
	maxDocuments = 2000
	maxScripts   = 5000
	maxBytes     = sourcemap.MaxBytes
	maxFetching  = 16
	// maxLoading includes those that wait for their turn.
	maxLoading  = 500
	loadTimeout = 15 * time.Second
)

// Frame names a frame of a page.
type Frame struct {
	PageID string
	ID     int
}

// Fetch gets the map of a script that the frame runs, and the URL that its sources are relative to.
// The text is empty if there is none.
type Fetch func(ctx context.Context, frame Frame, scriptURL string) (url, text string, err error)

// Mapper is safe for concurrent use.
type Mapper struct {
	fetch Fetch
	mask  func() *redact.Masker
	log   *slog.Logger
	turns chan struct{}

	mu        sync.Mutex
	documents *simplelru.LRU[Frame, *document]
	scripts   *simplelru.LRU[scriptKey, *script]
	bytes     int
	loading   int
}

// document is a frame for as long as each of its script URLs stands for the same code.
type document struct {
	Frame
	outdated bool
}

type scriptKey struct {
	document *document
	url      string
}

type script struct {
	askedAt time.Time
	loaded  chan struct{}
	// sourceMap is set before loaded is closed, if there is one.
	sourceMap *sourcemap.Map
	bytes     int
}

// New returns a Mapper whose results have passed through mask.
func New(fetch Fetch, mask func() *redact.Masker, log *slog.Logger) *Mapper {
	m := &Mapper{fetch: fetch, mask: mask, log: log, turns: make(chan struct{}, maxFetching)}
	// NewLRU fails only for a size below 1.
	m.documents, _ = simplelru.NewLRU(maxDocuments, func(_ Frame, d *document) { d.outdated = true })
	m.scripts, _ = simplelru.NewLRU(maxScripts, func(_ scriptKey, s *script) { m.bytes -= s.bytes })
	return m
}

// Outdate says that the frame may now run other code under the same URLs. Earlier traces keep the maps that
// have arrived and get no others, and later traces start afresh.
func (m *Mapper) Outdate(frame Frame) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.documents.Remove(frame)
}

func (m *Mapper) document(frame Frame) *document {
	m.mu.Lock()
	defer m.mu.Unlock()
	doc, known := m.documents.Get(frame)
	if !known {
		doc = &document{Frame: frame}
		m.documents.Add(frame, doc)
	}
	return doc
}

// script starts a load unless there has been one. It gives nil while too many are under way.
func (m *Mapper) script(key scriptKey) *script {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s, known := m.scripts.Get(key); known || m.loading >= maxLoading {
		return s
	}
	s := &script{askedAt: time.Now(), loaded: make(chan struct{})}
	if key.document.outdated {
		close(s.loaded)
		return s
	}
	m.loading++
	m.scripts.Add(key, s)
	go m.load(key, s)
	return s
}

func (m *Mapper) load(key scriptKey, s *script) {
	defer close(s.loaded)
	sourceMap, err := m.fetchMap(key)
	if err != nil {
		// The error's text may quote the page, which stays out of the log.
		m.log.Debug("no source map", "page", key.document.PageID, "code", api.AsError(err).Code)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.loading--
	if api.HasCode(err, api.PageGone) {
		m.scripts.Remove(key) // The back/forward cache may revive the document.
	}
	if sourceMap == nil || key.document.outdated {
		return
	}
	s.sourceMap = sourceMap
	if held, _ := m.scripts.Get(key); held == s {
		s.bytes = sourceMap.Bytes()
		for m.bytes += s.bytes; m.bytes > maxBytes; {
			m.scripts.RemoveOldest()
		}
	}
}

func (m *Mapper) fetchMap(key scriptKey) (*sourcemap.Map, error) {
	m.turns <- struct{}{}
	defer func() { <-m.turns }()
	ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
	defer cancel()
	url, text, err := m.fetch(ctx, key.document.Frame, key.url)
	if err != nil || text == "" {
		return nil, err
	}
	return sourcemap.Parse(url, text)
}
