package files

import (
	"os"
	"path/filepath"

	"tabwire/internal/errs"
)

// Named implements api.Files for the paths on a command line, which may be in any folder.
type Named struct{}

func folderOf(path string) Roots {
	return func() ([]string, error) {
		full, err := resolve(path)
		return []string{filepath.Dir(full)}, err
	}
}

// Read implements api.Files.
func (Named) Read(path string, limit int) ([]byte, error) { return folderOf(path).Read(path, limit) }

// Writable implements api.Files.
func (Named) Writable(path string) (string, error) { return folderOf(path).Writable(path) }

// Write implements api.Files.
func (n Named) Write(path string, data []byte) error {
	full, err := n.Writable(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		return errs.Errorf(errs.InvalidInput, "cannot write %s: %v", path, err)
	}
	return folderOf(full).Write(full, data)
}
