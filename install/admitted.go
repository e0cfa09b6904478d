package install

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
)

// FamilyOfID tells whose extension an id names, by its shape.
func FamilyOfID(id string) (Family, error) {
	const longestAddonID = 80
	if is, _ := regexp.MatchString(`^[a-p]{32}$`, id); is {
		return Chromium, nil
	}
	is, _ := regexp.MatchString(`(?i)^(\{[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}|[\w.-]*@[\w.-]+)$`, id)
	if is && len(id) <= longestAddonID {
		return Firefox, nil
	}
	return "", fmt.Errorf("%q is not an extension's id: chrome://extensions shows 32 letters from a to p, "+
		"and about:debugging name@domain or {UUID}", id)
}

// admittedFile lists the ids that were given to Install, so that a later one admits them too.
func admittedFile(home string) string { return filepath.Join(home, "bin", "extension-ids.json") }

func admit(home string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return addToList(admittedFile(home), ids...)
}

// admitted lists the extensions of a family that may start the host, Tabwire's own id first.
func admitted(home string, family Family) []string {
	ids := []string{ExtensionID()}
	if family == Firefox {
		ids = []string{AddonID}
	}
	for _, id := range readList(admittedFile(home)) {
		if of, _ := FamilyOfID(id); of == family && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}
