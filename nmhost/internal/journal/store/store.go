// Package store stores what agents were asked, saw and did, and the commits that came of it.
// Every front end opens the SQLite file directly; SQLite's locks order them.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"tabwire/nmhost/internal/redact"
)

const (
	defaultWait    = 2 * time.Second
	maxConnections = 4
)

// Options say where a journal is and how it is guarded.
type Options struct {
	Path string
	// Guard is asked at the first use. Without it the file is plain.
	Guard func(context.Context) (Guard, error)
	// Masker is asked at every use, since a server outlives its settings. Without it the built-in kinds of secret are masked.
	Masker func() *redact.Masker
	// Wait is how long a write waits for another program's. The default is two seconds.
	Wait time.Duration
}

// Guard is what protects the stored text.
type Guard struct {
	// Key is nil for a plain file. See DeriveKey.
	Key []byte
	// Masker is set by the Store.
	Masker *redact.Masker
}

// Store is a journal. It is safe for concurrent use.
type Store struct {
	options Options

	mu      sync.Mutex
	guarded *Guard
	db      *sql.DB
}

// New returns a journal without touching the disk: the file is opened, or made, at the first use.
func New(options Options) *Store {
	options.Wait = cmp.Or(options.Wait, defaultWait)
	return &Store{options: options}
}

// Path is the database file.
func (s *Store) Path() string { return s.options.Path }

func (s *Store) file(guard Guard) database { return database{s.Path(), guard.Key} }

// Exists reports whether anything was ever written, at the cost of a stat.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.Path())
	return !errors.Is(err, fs.ErrNotExist)
}

// Close releases the file. A later use opens it again.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db == nil {
		return nil
	}
	db := s.db
	s.db = nil
	return db.Close()
}

func (s *Store) guard(ctx context.Context) (Guard, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.guarded == nil {
		var guard Guard
		if s.options.Guard != nil {
			var err error
			if guard, err = s.options.Guard(ctx); err != nil {
				return Guard{}, err
			}
		}
		s.guarded = &guard
	}
	guard := Guard{Key: s.guarded.Key, Masker: &redact.Masker{}}
	if s.options.Masker != nil {
		guard.Masker = s.options.Masker()
	}
	return guard, nil
}

func (s *Store) open(ctx context.Context) (*sql.DB, Guard, error) {
	guard, err := s.guard(ctx)
	if err != nil {
		return nil, guard, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		return s.db, guard, nil
	}
	file := s.file(guard)
	if err := file.create(); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, guard, storageFailure(file.path, err)
	}
	db, err := file.connect(s.options.Wait)
	if err != nil {
		return nil, guard, file.explain(err)
	}
	if err := s.migrate(ctx, db, file, migrations()); err != nil {
		_ = db.Close()
		return nil, guard, file.explain(err)
	}
	_ = os.Chmod(file.path+"-shm", 0o600) // The one file that `modeof` doesn't reach. It holds no text.
	s.db = db
	return db, guard, nil
}
