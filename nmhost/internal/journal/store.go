// Package journal stores what agents were asked, saw and did, and the commits that came of it.
// Every front end opens the SQLite file directly; SQLite's locks order them.
package journal

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	_ "github.com/ncruces/go-sqlite3/vfs/adiantum" // Registers the encrypting VFS.

	"tabwire/nmhost/internal/redact"
)

const (
	defaultWait    = 2 * time.Second
	maxConnections = 4
)

// Options say where a journal is and how it is guarded.
type Options struct {
	Path string
	// Guard is asked at the first use. Without it the file is plain and the built-in kinds of secret are masked.
	Guard func(context.Context) (Guard, error)
	// Wait is how long a write waits for another program's. The default is two seconds.
	Wait time.Duration
}

// Guard is what protects the stored text.
type Guard struct {
	// Key is nil for a plain file. See DeriveKey.
	Key    []byte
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
		guard.Masker = cmp.Or(guard.Masker, &redact.Masker{})
		s.guarded = &guard
	}
	return *s.guarded, nil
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
	file := database{path: s.Path(), key: guard.Key}
	if err := file.create(); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, guard, err
	}
	db, err := file.connect(s.options.Wait)
	if err != nil {
		return nil, guard, err
	}
	if err := s.migrate(ctx, db, file, migrations()); err != nil {
		_ = db.Close()
		return nil, guard, file.explain(err)
	}
	_ = os.Chmod(file.path+"-shm", 0o600) // The one file that `modeof` doesn't reach. It holds no text.
	s.db = db
	return db, guard, nil
}

// database names an SQLite file and its key.
type database struct {
	path string
	key  []byte
}

// create makes an empty file for its owner alone, which SQLite would leave to the umask.
func (d database) create() error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(d.path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func (d database) uri() string {
	query := url.Values{"modeof": {d.path}}
	if d.key != nil {
		query.Set("vfs", "adiantum")
		query.Set("hexkey", hex.EncodeToString(d.key))
	}
	// SQLite doesn't read "+" as a space.
	parameters := strings.ReplaceAll(query.Encode(), "+", "%20")
	return (&url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(d.path), RawQuery: parameters}).String()
}

func (d database) connect(wait time.Duration) (*sql.DB, error) {
	db, err := driver.Open(d.uri(), func(conn *sqlite3.Conn) error {
		if err := errors.Join(conn.BusyTimeout(wait), fts5.Register(conn)); err != nil {
			return err
		}
		if _, err := readVersion(conn, d.path); err != nil {
			// Even a checkpoint would change a file that isn't ours to change.
			_, _ = conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
			return err
		}
		return conn.Exec(`PRAGMA secure_delete = on; PRAGMA journal_size_limit = 8388608`)
	})
	if err == nil {
		db.SetMaxOpenConns(maxConnections)
	}
	return db, err
}

// withConn lends the SQLite connection itself, for what database/sql has no words for.
func withConn(ctx context.Context, db *sql.DB, use func(*sqlite3.Conn) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(inner any) error {
		raw := inner.(driver.Conn).Raw()
		defer raw.SetInterrupt(raw.SetInterrupt(ctx))
		return use(raw)
	})
}
