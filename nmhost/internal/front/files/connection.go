package files

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"tabwire/internal/errs"
)

// maxRemembered bounds a connection's list of its files. One that falls off it counts as someone else's.
const maxRemembered = 4096

// Connection is Roots for one MCP connection, whose calls a client may approve without asking the user. It replaces
// a file only while that holds what the connection itself wrote there.
type Connection struct {
	Roots
	// writing keeps two calls that name one file from taking each other's write for a stranger's.
	writing sync.Mutex
	// written is keyed by a file's path with its links followed.
	written *lru.Cache[string, content]
}

type content struct {
	size   int64
	digest [sha256.Size]byte
}

// NewConnection returns a Connection that has written nothing.
func NewConnection(roots Roots) *Connection {
	written, _ := lru.New[string, content](maxRemembered)
	return &Connection{Roots: roots, written: written}
}

// Writable implements api.Files.
func (c *Connection) Writable(path string) (string, error) {
	full, err := c.Roots.Writable(path)
	if err != nil {
		return "", err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := os.Lstat(full); err != nil {
		return full, nil
	}
	return full, c.checkOwn(full)
}

// Write implements api.Files. It checks again, since the call took place after Writable.
func (c *Connection) Write(path string, data []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.write(path, data, func(folder *os.Root, draft, name string) error {
		full := filepath.Join(folder.Name(), name)
		err := placeNew(folder, draft, name)
		if errors.Is(err, fs.ErrExist) {
			if err = c.checkOwn(full); err == nil {
				err = folder.Rename(draft, name)
			}
		}
		if err == nil {
			c.written.Add(full, content{int64(len(data)), sha256.Sum256(data)})
		}
		return err
	})
}

// placeNew fails with fs.ErrExist if the name is taken, where a rename would replace even a file made a moment ago.
func placeNew(folder *os.Root, draft, name string) error {
	err := folder.Link(draft, name)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// The file system has no hard links, so an empty file claims the name.
	claim, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(claim.Close(), folder.Rename(draft, name))
}

func (c *Connection) checkOwn(path string) error {
	const hint = "Use a new name. Over MCP only what this connection saved is replaced."
	wrote, ok := c.written.Get(path)
	switch {
	case !ok:
		return errs.Errorf(errs.NotAllowed, "%s exists, and was left as it is", path).WithHint(hint)
	case !wrote.isIn(path):
		return errs.Errorf(errs.NotAllowed, "%s has changed since it was saved, and was left as it is", path).WithHint(hint)
	}
	return nil
}

// isIn reads the file, since an edit may keep its size and its time.
func (c content) isIn(path string) bool {
	before, err := os.Lstat(path)
	if err != nil || !before.Mode().IsRegular() || before.Size() != c.size {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil || [sha256.Size]byte(digest.Sum(nil)) != c.digest {
		return false
	}
	// A large file takes long enough to read for an editor to save it meanwhile.
	after, err := os.Lstat(path)
	return err == nil && os.SameFile(before, after) && after.ModTime().Equal(before.ModTime())
}
