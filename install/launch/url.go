package launch

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// ParseURL takes what people type into an address bar: a URL, host:port/path, or the path of a file.
func ParseURL(typed string) (string, error) {
	if info, err := os.Stat(typed); err == nil && !info.IsDir() {
		path, err := filepath.Abs(typed)
		file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
		return file.String(), err
	}
	full := typed
	scheme, rest, _ := strings.Cut(typed, ":")
	if scheme == "about" || scheme == "data" {
		return typed, nil
	}
	if !strings.HasPrefix(rest, "//") || strings.ContainsAny(scheme, "/?#") {
		full = "http://" + typed
	}
	parsed, err := url.Parse(full)
	if err != nil || parsed.Scheme != "file" && strings.Trim(parsed.Hostname(), ".") == "" {
		return "", fmt.Errorf("%q is neither a URL nor a file; write it like http://localhost:3000/", typed)
	}
	return full, nil
}
