package agents

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire"
)

func TestOnlyAnUneditedSkillIsUpdatedOrRemoved(t *testing.T) {
	current := sealed(tabwire.Skill)
	for name, c := range map[string]struct {
		text          string
		ours, updated bool
	}{
		"current":           {current, true, false},
		"with BOM and CRLF": {"\ufeff" + strings.ReplaceAll(current, "\n", "\r\n"), true, false},
		"an older version":  {sealed("# Older\n"), true, true},
		"edited":            {strings.Replace(current, "name: tabwire", "name: mine", 1), false, false},
		"added to":          {current + "Our app is on port 3000.\n", false, false},
		"the user's own":    {"# Mine\n", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			file := write(t, filepath.Join(t.TempDir(), "tabwire", "SKILL.md"), c.text)
			changed, err := InstallSkill(file)
			if got := read(t, file); errors.Is(err, ErrEdited) == c.ours || changed != c.updated || changed && got != current || !changed && got != c.text {
				t.Errorf("changed %v, %v:\n%s", changed, err, got)
			}
			removed, err := RemoveSkill(file)
			if _, gone := os.Stat(filepath.Dir(file)); err != nil || removed != c.ours || (gone != nil) != c.ours {
				t.Errorf("removed %v, %v; the folder: %v", removed, err, gone)
			}
		})
	}
}
