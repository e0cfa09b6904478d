package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwire/nmhost/internal/wire"
)

// maxGaps keeps a page with many stuck frames from filling a reply with them.
const maxGaps = 10

func boundGaps(gaps []string) []string {
	if len(gaps) <= maxGaps {
		return gaps
	}
	return append(gaps[:maxGaps-1], fmt.Sprintf("and %d more gaps", len(gaps)-maxGaps+1))
}

var blindSpotNames = map[wire.BlindSpot]string{
	"workers":  "its workers",
	"scripts":  "scripts of another origin that lack crossorigin",
	"parsing":  "a response that is not JSON, if parsed as such",
	"requests": "an event stream or a header that the browser refused",
	"forms":    "a form field that is hidden or has a bad pattern",
	"svg":      "bad SVG attributes",
	"sandbox":  "a sandboxed frame",
	"policies": "the browser's policies",
	"manifest": "its manifest",
}

// blindGap names, in one gap, the errors that the page may have and capture cannot see.
func blindGap(page *wire.SyncResult) []string {
	var names []string
	for _, spot := range wire.BlindSpot("").Enum() {
		if slices.Contains(page.BlindSpots, wire.BlindSpot(spot)) {
			names = append(names, blindSpotNames[wire.BlindSpot(spot)])
		}
	}
	if len(names) == 0 {
		return nil
	}
	remedy := "only DevTools shows"
	if page.HasHistory {
		remedy = "only logs with `history` fetches"
	}
	return []string{remedy + " errors that the page may have from " + strings.Join(names, ", ")}
}

// blindGapOf is for the reply of an operation whose silence about errors would pass for their absence.
func (h *Host) blindGapOf(ctx context.Context, target wire.Target, pageID string) []string {
	target.ID = pageID
	page, err := h.sync(ctx, wire.SyncParams{Target: target})
	if err != nil {
		return nil // The operation itself has succeeded, and the next call will meet the same error.
	}
	return blindGap(page.SyncResult)
}
