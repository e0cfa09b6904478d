package api

import (
	"slices"
	"strings"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

// SetExperiment groups the operations that change a page's conditions.
const SetExperiment = "experiment"

// Alterations is part of every result and error about a tab whose conditions were changed.
type Alterations struct {
	Altered []string `json:"altered,omitempty" help:"The emulation, mocks and probes in force in the tab"`
	Ended   []string `json:"ended,omitempty" help:"Those that have ended by themselves since the last reply, and why"`
	During  []string `json:"during,omitempty" help:"What with had in force for this call, and how it fared"`
}

// maxAlteredChars keeps fifty mocks from crowding out the reply.
const maxAlteredChars = 600

func (a Alterations) lines() (lines []string) {
	if len(a.Altered) > 0 {
		lines = append(lines, "Altered: "+inBrief(a.Altered))
	}
	if len(a.During) > 0 {
		lines = append(lines, "For this call only: "+plaintext.OneLine(strings.Join(a.During, "; "), 2*maxAlteredChars))
	}
	if len(a.Ended) > 0 {
		lines = append(lines, "No longer altered: "+plaintext.OneLine(strings.Join(a.Ended, "; "), maxAlteredChars)+". "+keepsLoaded)
	}
	return lines
}

// keepsLoaded goes with every end, after which nothing else marks a page that shows a mock's data.
const keepsLoaded = "The page keeps what it got meanwhile, until a reload."

// inBrief leaves the oldest only their names, such as "mock 2", so that none drops off the end.
func inBrief(texts []string) string {
	texts = slices.Clone(texts)
	for i := 0; i < len(texts) && len(strings.Join(texts, "; ")) > maxAlteredChars; i++ {
		texts[i], _, _ = strings.Cut(texts[i], ": ")
	}
	return plaintext.OneLine(strings.Join(texts, "; "), 2*maxAlteredChars)
}

// caution has the lines follow the header.
func (a Alterations) caution(text *render.Text) { text.Cautions = a.lines() }

// Render writes the lines, for a result that has no PageRef.
func (a Alterations) Render(text *render.Text) {
	a.caution(text)
	text.WriteCautions()
}

// Restore ends all that alters a tab, on the user's behalf.
var Restore = &Op[RestoreInput, RestoreResult]{Spec: Spec{Name: "restore"}}

// RestoreInput is the input of Restore.
type RestoreInput struct{ Target }

// RestoreResult is the result of Restore.
type RestoreResult struct{ PageRef }

// Hold is the sign of life of a Session's Owner. It answers at its time limit, or once the owner has nothing in force
// in the tab. What an owner stops holding ends, so a process that is killed leaves nothing behind.
var Hold = &Op[HoldInput, HoldResult]{Spec: Spec{Name: "hold", ReadOnly: true, Timeout: time.Minute}}

// HoldInput is the input of Hold. Its pageId is a tabId.
type HoldInput struct{ Target }

// HoldResult is the result of Hold.
type HoldResult struct {
	Held bool `json:"held" help:"Something is still in force, so call again"`
}
