package api

// Trail gives what was done in a tab since it was loaded, and the errors that followed.
var Trail = &Op[TrailInput, TrailResult]{Spec: Spec{Name: "trail", ReadOnly: true}}

// TrailInput is the input of Trail.
type TrailInput struct{ Target }

// TrailResult is the result of Trail.
type TrailResult struct {
	PageRef
	Trail Repro    `json:"trail" help:"With the emulation and mocks that are in force"`
	Gaps  []string `json:"gaps,omitempty" help:"What the trail lacks, so that a replay may differ"`
}
