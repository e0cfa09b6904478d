package journal

import (
	"errors"
	"io"
	"os"

	"github.com/ncruces/go-sqlite3"

	"tabwire/nmhost/internal/api"
)

// Kinds of failure that a caller may test for with errors.Is. Each such error also holds an *api.Error.
var (
	ErrNotFound   = errors.New("not in the journal")
	ErrRefused    = errors.New("the change is not fit to be stored")
	ErrBusy       = errors.New("the journal is busy")
	ErrNewer      = errors.New("the journal is of a newer version")
	ErrUnreadable = errors.New("the journal is damaged, or has another key")
)

type failure struct {
	kind   error
	detail *api.Error
}

func (f failure) Error() string   { return f.detail.Message }
func (f failure) Unwrap() []error { return []error{f.kind, f.detail} }

func invalid(format string, args ...any) *api.Error {
	return api.Errorf(api.InvalidInput, format, args...)
}

func noSession(id string) error {
	return failure{ErrNotFound, invalid("there is no session %q", api.Cut(id, 100)).
		WithHint("`nmhost journal list` shows the sessions.")}
}

// explain turns SQLite's errors into ones that name the next step.
func (d database) explain(err error) error {
	switch {
	case err == nil, errors.As(err, new(*api.Error)):
		return err
	case errors.Is(err, sqlite3.BUSY), errors.Is(err, sqlite3.PROTOCOL):
		return failure{ErrBusy, api.Errorf(api.Timeout, "another program is holding %s", d.path).WithHint("Try again in a moment.")}
	case errors.Is(err, sqlite3.NOTADB):
		return failure{ErrUnreadable, d.explainKey()}
	case errors.Is(err, sqlite3.CORRUPT):
		return failure{ErrUnreadable, invalid("%s is damaged: %v", d.path, err).WithHint(hintRestore)}
	}
	return err
}

const hintRestore = "`nmhost journal restore FILE` puts a backup in its place, and keeps this file."

func (d database) explainKey() *api.Error {
	switch {
	case d.key == nil:
		return invalid("%s is encrypted, or is not a journal", d.path).
			WithHint("Set " + KeyVariable + " or journal.key_command. If it is damaged, " + hintRestore)
	case isPlain(d.path):
		return invalid("%s is not encrypted, but a key is set", d.path).
			WithHint("Unset the key, or encrypt the journal: run `nmhost journal backup FILE` without the key, " +
				"then `nmhost journal restore FILE` with it.")
	default:
		return invalid("the key does not open %s", d.path).WithHint("Check " + KeyVariable + " and journal.key_command.")
	}
}

func isPlain(path string) bool {
	const magic = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, len(magic))
	_, err = io.ReadFull(file, header)
	return err == nil && string(header) == magic
}
