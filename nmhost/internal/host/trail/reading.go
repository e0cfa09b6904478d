package trail

import (
	"fmt"
	"slices"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
)

const (
	// atOnceMs is how soon after a step an error is surely that step's.
	atOnceMs = 100
	// causeMs is how long before an error any step may be its cause.
	causeMs = 5000
)

// Reading is a trail as of one moment.
type Reading struct {
	// Repro's symptoms lack their sources, which Entries, one for each, lead to.
	Repro   api.Repro
	Entries []api.Entry
	Gaps    []string
	PageIDs []string
	// Times are those at which the tab's conditions mattered.
	Times []float64
	// Done has the time of the load, and of the end of each of Repro's steps.
	Done []stamp.Time
}

// Read gives the trail for a page, whose address is masked. It reports false if that is no longer kept.
// shown says that the tab holds the page now, and latest that no earlier trail may stand in.
func (s *Store) Read(page api.PageRef, site string, shown, latest bool) (reading Reading, found bool) {
	s.change(page.TabID, func(t *tab) {
		if shown {
			t.noteShown(page.PageID, now())
		}
		chosen := t.trailOf(page.PageID, now())
		if found = chosen != nil; !found {
			return
		}
		chosen.place(page.URL, site)
		if latest || chosen != t.current || !t.prefersEarlier() {
			reading = chosen.read()
			return
		}
		reading = t.earlier.read()
		since := "nothing was done since"
		if count := len(chosen.symptoms); count > 0 {
			since += ", though " + plaintext.Count(count, "error", "errors") + " came"
		}
		note := "this is the trail from before the tab's last load: " + since + ". `clear` drops it"
		reading.Gaps = slices.Insert(reading.Gaps, 0, note)
	})
	return reading, found
}

// prefersEarlier is for a user who met a bug, and then a reload. One who went elsewhere means that page, unless only
// the earlier trail has an error.
func (t *tab) prefersEarlier() bool {
	if t.earlier == nil || len(t.current.steps) > 0 {
		return false
	}
	wasThere := t.earlier.url == t.current.url || slices.ContainsFunc(t.earlier.steps, func(s step) bool { return s.ledTo == t.current.url })
	return wasThere || len(t.earlier.symptoms) > 0 && len(t.current.symptoms) == 0
}

func (t *trail) read() Reading {
	secrets := 0
	nextSecret := func(string) string {
		secrets++
		return fmt.Sprintf("${REPRO_SECRET_%d}", secrets)
	}
	r := Reading{PageIDs: slices.Clone(t.pages), Repro: api.Repro{
		Version: api.ReproVersion, URL: api.MaskedPart().ReplaceAllStringFunc(t.url, nextSecret), Steps: []api.Step{}, Symptoms: []api.Symptom{},
	}}
	// numbers has, for each count of the trail's steps, the number of the last one among the repro's.
	numbers := make([]int, 1, len(t.steps)+1)
	url, at := t.url, func(ms float64) stamp.Time { return stamp.Of(time.UnixMilli(int64(ms))) }
	r.Done = []stamp.Time{at(t.started)}
	for i, s := range t.steps {
		if s.secret {
			s.Text = new(nextSecret(""))
		}
		r.Repro.Steps, r.Times = append(r.Repro.Steps, s.Step), append(r.Times, s.time)
		numbers, r.Done = append(numbers, len(r.Repro.Steps)), append(r.Done, at(s.end))
		if s.ledTo == "" {
			continue
		}
		// A fix may change where the last step leads, and nothing can wait while a dialog is open.
		if part := stablePart(url, s.ledTo); part != "" && i+1 < len(t.steps) && t.steps[i+1].Action != "dialog" {
			r.Repro.Steps, r.Done = append(r.Repro.Steps, api.Step{Action: "wait", URL: part}), append(r.Done, at(s.end))
		}
		url = s.ledTo
	}
	for _, s := range t.symptoms {
		r.Repro.Symptoms = append(r.Repro.Symptoms, api.Symptom{
			Kind: s.entry.Kind, Text: s.entry.Text, Step: numbers[t.stepsBy(s.time)], AfterMs: t.afterMs(s.time),
		})
		r.Entries, r.Times = append(r.Entries, s.entry), append(r.Times, s.time)
	}
	if len(t.steps) == 0 {
		r.Times = append(r.Times, now())
	}
	t.addGaps(&r, numbers)
	return r
}

// afterMs allows for a replay, which takes its steps faster than a person, when an earlier step may be the cause.
func (t *trail) afterMs(at float64) int {
	inputs, isGuess := []float64{t.started}, false
	for _, s := range t.steps[:t.stepsBy(at)] {
		inputs, isGuess = append(inputs, s.end), s.idle
	}
	from := inputs[len(inputs)-1]
	if first := slices.IndexFunc(inputs, func(input float64) bool { return at-input <= causeMs }); first >= 0 && (isGuess || at-from > atOnceMs) {
		from = inputs[first]
	}
	return int(max(0, at-from))
}

// addGaps gives the repro those that may keep its bug from coming back, and the reading all.
func (t *trail) addGaps(r *Reading, numbers []int) {
	add := func(text string, hidesBug bool) {
		if r.Gaps = append(r.Gaps, text); hidesBug {
			r.Repro.Gaps = append(r.Repro.Gaps, text)
		}
	}
	if t.late != "" {
		add(t.late, true)
	}
	if t.droppedSteps > 0 {
		add(fmt.Sprintf("it is full, and has dropped its first %s; a reload begins a new one", plaintext.Count(t.droppedSteps, "step", "steps")), true)
	}
	if t.droppedSymptoms > 0 {
		add(fmt.Sprintf("it has only the first and the last of its errors, %d in all", maxSymptoms), false)
	}
	for _, g := range t.allGaps() {
		when := "after the load"
		if number := numbers[t.stepsBy(g.time)]; number > 0 {
			when = fmt.Sprintf("after step %d", number)
		}
		add(when+", "+g.text, g.text != api.EvalGap || !t.isOver(g.time))
	}
}

// isOver reports whether the bug had been met by a time, so that an eval then is an agent's look at it.
func (t *trail) isOver(at float64) bool {
	return len(t.symptoms) > 0 && t.stepsBy(at) == len(t.steps) && !slices.ContainsFunc(t.symptoms, func(s symptom) bool { return s.time >= at })
}
