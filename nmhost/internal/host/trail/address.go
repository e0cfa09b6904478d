package trail

import (
	"slices"
	"strings"

	"tabwire/internal/address"
	"tabwire/internal/plaintext"
)

// changing matches a segment of a path that may be another in the next run: a number, an id or a secret.
var changing = plaintext.Pattern(`^\d|\d\d|\d.*\d|[-_]\d|\*\*\*|[a-z][A-Z].*[a-z][A-Z]|^\w{20,}$`)

// accessKey keeps as much of a site as the access rules look at, and so no secret of its query.
func accessKey(site string) string {
	parts := address.Split(site)
	if origin := parts.Origin(); origin == "file://" || origin == "" {
		return origin + parts.Path
	}
	return parts.Origin()
}

// routeOf gives an address's path, with the fragment if that is a path too.
func routeOf(page string) string {
	parts := address.Split(page)
	if route, _, _ := strings.Cut(parts.Fragment, "?"); strings.HasPrefix(route, "#/") || strings.HasPrefix(route, "#!/") {
		return parts.Path + route
	}
	return parts.Path
}

// stablePart finds a part of an address that has no id in it, and that the address before lacks.
func stablePart(from, to string) string {
	parts := []string{""}
	for segment := range strings.SplitAfterSeq(routeOf(to), "/") {
		if changing().MatchString(strings.TrimSuffix(segment, "/")) {
			parts = append(parts, "/")
		} else {
			parts[len(parts)-1] += segment
		}
	}
	for _, part := range slices.Backward(parts) {
		if !strings.Contains(strings.ToLower(from), strings.ToLower(part)) {
			return part
		}
	}
	return ""
}
