package launch

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"tabwire/internal/address"
)

// ParseURL takes what people type into an address bar: a URL, host:port/path, or the path of a file.
func ParseURL(typed string) (string, error) {
	if info, err := os.Stat(typed); err == nil && !info.IsDir() {
		path, err := filepath.Abs(typed)
		file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
		return file.String(), err
	}
	full, err := address.Complete(typed)
	if err != nil {
		return "", fmt.Errorf("%q is neither a URL nor a file; write it like http://localhost:3000/", typed)
	}
	return full, nil
}
