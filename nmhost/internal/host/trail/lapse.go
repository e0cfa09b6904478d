package trail

import "slices"

const (
	maxLapses = 200
	// pauseMs is a break in typing that lets a debounce run.
	pauseMs   = 400
	lapseText = "an error followed input that a replay does not repeat exactly (a swipe, or in typing a correction, a pause, a paste, an input method, or keys that the field changed)"
)

// lapse is input that no step gives again.
type lapse struct{ time, end float64 }

func (t *trail) lapse(next lapse) {
	if len(t.lapses) == maxLapses {
		if oldest := t.lapses[0]; t.mayHaveErred(oldest) {
			t.lack(lapseText, oldest.end)
		}
		t.lapses = slices.Delete(t.lapses, 0, 1)
	}
	t.lapses = append(t.lapses, next)
}

// mayHaveErred reports whether a symptom came during a lapse, or soon after it with nothing but typing between.
func (t *trail) mayHaveErred(l lapse) bool {
	return slices.ContainsFunc(t.symptoms, func(s symptom) bool {
		return s.time >= l.time && s.time <= l.end+causeMs &&
			!slices.ContainsFunc(t.steps[t.stepsBy(l.time):t.stepsBy(s.time)], func(s step) bool { return s.Action != "fill" })
	})
}

// allGaps judges the lapses only now, since a step may be told of after its error.
func (t *trail) allGaps() []gap {
	i := slices.IndexFunc(t.lapses, t.mayHaveErred)
	if i < 0 || slices.ContainsFunc(t.gaps, func(g gap) bool { return g.text == lapseText }) {
		return t.gaps
	}
	return append(slices.Clone(t.gaps), gap{lapseText, t.lapses[i].end})
}
