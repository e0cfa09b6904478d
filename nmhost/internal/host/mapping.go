package host

import (
	"context"

	"tabwire/nmhost/internal/api"
)

type mapping struct{}

func (h *Host) addMapping() {}

// mapFrames returns the frames, one for one, at their original positions where those are known.
func (h *Host) mapFrames(_ context.Context, _ api.PageRef, _ int, frames []api.StackFrame) []api.StackFrame {
	return frames
}
