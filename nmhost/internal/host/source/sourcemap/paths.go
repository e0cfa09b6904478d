package sourcemap

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// IsLibrary reports whether a path or a URL alone shows that its code is not the developer's own.
func IsLibrary(file string) bool {
	file, _, _ = strings.Cut("/"+file, "?")
	marks := []string{
		"/node_modules/", "/@vite/", "/@react-refresh", "/webpack/bootstrap", "/webpack/runtime/", "/chrome-extension://",
		"/[turbopack]/", "/chunks/turbopack-", "/chunks/node_modules_",
		"/_next/static/chunks/main-app.js", "/_next/static/chunks/webpack.js",
	}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(file, mark) })
}

// pathOf turns a map's name for a source into the file that a developer would open.
func pathOf(mapURL, root, name string) string {
	if name == "" {
		return ""
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if root != "" && !strings.Contains(name, "://") && !hasDrive(name) {
		name = strings.TrimSuffix(root, "/") + "/" + strings.TrimPrefix(name, "/")
	}
	scheme, rest, isURL := strings.Cut(name, "://")
	switch {
	case !isURL && (path.IsAbs(name) || hasDrive(name)):
		return path.Clean(name)
	case !isURL:
		return servedPath(mapURL, name)
	case scheme == "webpack" || scheme == "webpack-internal" || scheme == "turbopack":
		return bundlerPath(rest)
	case scheme == "file":
		return diskPath(unescape(rest))
	}
	return name
}

// bundlerPath reads "namespace/./src/a.js?1f3c". The namespace may be empty, or a scoped package.
func bundlerPath(name string) string {
	name, _, _ = strings.Cut(name, "?")
	if _, file, ok := strings.Cut(name, "/./"); ok {
		return path.Clean(file)
	}
	if strings.HasPrefix(name, "@") {
		_, name, _ = strings.Cut(name, "/")
	}
	if _, file, ok := strings.Cut(name, "/"); ok {
		name = file
	}
	return path.Clean(strings.TrimPrefix(name, "[project]/"))
}

// servedPath takes the site's root for the project's. A build's sources climb out of its output folder, and
// so above that root, where the climb ends.
func servedPath(mapURL, name string) string {
	folder := "/"
	if base, err := url.Parse(mapURL); err == nil && base.Path != "" {
		folder = path.Dir(base.Path)
	}
	name, _, _ = strings.Cut(name, "?")
	if inner, ok := strings.CutPrefix(folder+"/", "/_nuxt/"); ok { // Where Nuxt has Vite serve the app's folder.
		folder = "/" + inner
	}
	file := path.Join(folder, unescape(name))
	if _, outside, ok := strings.Cut(file, "/@fs/"); ok { // Vite's way to files outside the project.
		return diskPath("/" + outside)
	}
	// Where packages lie above the root, the folders on the way to them are not the project's.
	if at := strings.Index(file, "/node_modules/"); at > 0 && strings.HasPrefix(folder, "/node_modules/") {
		file = file[at:]
	}
	return strings.TrimPrefix(file, "/")
}

func diskPath(file string) string {
	if windows := strings.TrimPrefix(file, "/"); hasDrive(windows) {
		return windows
	}
	return file
}

func hasDrive(file string) bool { return len(file) > 2 && file[1:3] == ":/" }

// unescape leaves alone a name that was never escaped, as most bundlers write them.
func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
