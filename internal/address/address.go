// Package address reads addresses as people type them into a browser.
package address

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
)

// opaqueSchemes have no "//", so they would otherwise pass for a host and its port.
var opaqueSchemes = []string{"about", "blob", "data", "file", "javascript", "mailto", "tel", "view-source"}

// localSuffixes end the names that seldom have a certificate.
var localSuffixes = []string{"localhost", "test", "local", "internal", "lan"}

// Complete gives a URL for a URL or for host:port/path. It does not judge the scheme.
func Complete(typed string) (string, error) {
	full := strings.TrimSpace(typed)
	scheme, rest, hasColon := strings.Cut(full, ":")
	if hasColon && slices.Contains(opaqueSchemes, strings.ToLower(scheme)) {
		return full, nil
	}
	hasScheme := strings.HasPrefix(rest, "//") && !strings.ContainsAny(scheme, "/?#")
	if hasScheme {
		rest = rest[len("//"):]
	} else {
		scheme, rest = "http", full
	}
	// Only the host is checked, since browsers take paths that net/url refuses, such as /100%.
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	switch {
	case err != nil || strings.Trim(parsed.Hostname(), ".") == "":
		return "", fmt.Errorf("%.200q is not an address; write it like http://localhost:3000/", typed)
	case hasScheme:
		return full, nil
	case isPublic(parsed):
		return "https://" + full, nil
	}
	return "http://" + full, nil
}

func isPublic(parsed *url.URL) bool {
	labels := strings.Split(strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."), ".")
	return parsed.Port() == "443" || parsed.Port() == "" && len(labels) > 1 && net.ParseIP(parsed.Hostname()) == nil &&
		!slices.Contains(localSuffixes, labels[len(labels)-1])
}

// Parts are the pieces of an address as it is written. Query and Fragment have their "?" and "#".
type Parts struct{ Scheme, Host, Path, Query, Fragment string }

var pieces = plaintext.Pattern(`(?s)^(?:(\w+)://([^/?#]*))?([^?#]*)([^#]*)(.*)$`)

// Split takes any text, also a path alone or one that net/url refuses and browsers take. Host includes the port.
func Split(address string) Parts {
	found := pieces().FindStringSubmatch(address)
	return Parts{found[1], found[2], found[3], found[4], found[5]}
}

// Origin is empty for an address without "://".
func (p Parts) Origin() string {
	if p.Scheme == "" {
		return ""
	}
	return p.Scheme + "://" + p.Host
}

// Rest is all that follows the origin.
func (p Parts) Rest() string { return p.Path + p.Query + p.Fragment }
