package install

import (
	"fmt"
	"path/filepath"
	"regexp"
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

// admit adds to the list. It fails on a list that is damaged, also with nothing to add.
func admit(home string, ids []string) error {
	if _, err := admitted(home, Chromium); err != nil || len(ids) == 0 {
		return err
	}
	return addToList(admittedFile(home), ids...)
}

// admitted lists the extensions of a family that may start the host, Tabwire's own id first.
func admitted(home string, family Family) ([]string, error) {
	ids := []string{ExtensionID()}
	if family == Firefox {
		ids = []string{AddonID}
	}
	listed, err := readList(admittedFile(home))
	for _, id := range listed {
		if of, err := FamilyOfID(id); err != nil {
			return nil, fmt.Errorf("correct %s: %w", admittedFile(home), err)
		} else if of == family {
			ids = appendNew(ids, id)
		}
	}
	return ids, err
}
