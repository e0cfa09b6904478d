package agent

import "tabwire/nmhost/internal/api"

const (
	maxRepeats = 5
	// maxWaits is higher, since waiting for a slow page is no mistake.
	maxWaits = 12
)

// repeats counts how often each step was taken, with the same result, on a page that looked the same.
// That also catches a model that goes round in a circle.
type repeats struct {
	counts map[attempt]int
	// last is the count of the latest step.
	last int
}

type attempt struct {
	state                     [32]byte
	action, arguments, result string
}

func (r *repeats) stuckAfter(step api.TaskStep, state [32]byte) bool {
	if r.counts == nil {
		r.counts = map[attempt]int{}
	}
	key := attempt{state, step.Action, step.Arguments, ""}
	if step.Action == executeScript || step.Action == "ask_user" {
		key.result = step.Result // These two can get somewhere while the page stays as it is.
	}
	r.counts[key]++
	r.last = r.counts[key]
	return r.last >= maxWaits || r.last >= maxRepeats && step.Action != "wait"
}
