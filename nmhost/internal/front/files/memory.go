package files

import "tabwire/internal/errs"

// Memory implements api.Files for files that are shown or sent, and never reach the disk.
type Memory map[string][]byte

// Writable implements api.Files.
func (Memory) Writable(path string) (string, error) { return path, nil }

// Write implements api.Files.
func (m Memory) Write(path string, data []byte) error {
	m[path] = data
	return nil
}

// Read implements api.Files.
func (m Memory) Read(path string, limit int) ([]byte, error) {
	if data, found := m[path]; found && len(data) <= limit {
		return data, nil
	}
	return nil, errs.Errorf(errs.InvalidInput, "cannot read %s", path)
}
