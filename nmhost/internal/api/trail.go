package api

import "tabwire/internal/stamp"

// Trail gives what was done in a tab since it was loaded, and the errors that followed.
var Trail = &Op[TrailInput, TrailResult]{Spec: Spec{Name: "trail", ReadOnly: true}}

// TrailInput is the input of Trail.
type TrailInput struct {
	Target
	Latest bool `json:"latest,omitempty" help:"The trail since the last load, even if only the one before it has steps"`
}

// EvalGap ends the gap that the first eval leaves in a trail.
const EvalGap = "an agent ran eval, which may have changed the page"

// TrailResult is the result of Trail.
type TrailResult struct {
	PageRef
	Trail Repro        `json:"trail" help:"With the emulation and mocks that are in force"`
	Times []stamp.Time `json:"times,omitempty" help:"When the page was loaded, and then when each step was done"`
	Gaps  []string     `json:"gaps,omitempty" help:"What the trail lacks, so that a replay may differ"`
}
