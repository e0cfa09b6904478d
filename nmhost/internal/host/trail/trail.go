package trail

import (
	"cmp"
	"slices"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

const (
	maxSymptoms = 50
	maxGaps     = 10
	maxIdle     = 20
	// maxTextBytes bounds all that was typed in a trail. Its other parts are short.
	maxTextBytes = 256 << 10
	// An error has to follow a hover or a scroll this soon to be put down to it. A scroll may fetch more first.
	hoverMs  = 50
	scrollMs = 1000
)

// trail runs from a load that no step caused to the next. All in it is masked, and times are in milliseconds.
type trail struct {
	url            string
	started, ended float64
	// late says why it does not begin with its page's load.
	late         string
	pages, sites []string
	steps        []step
	// idle holds the latest hovers and scrolls, any of which becomes a step if an error follows it.
	idle     []step
	symptoms []symptom
	gaps     []gap
	lapses   []lapse
	// What the bounds have taken.
	droppedSteps, droppedSymptoms int
}

type step struct {
	api.Step
	time, end float64
	// secret says that Text stands for one.
	secret bool
	run    string
	aside  bool
	// idle says that it is a step only because an error followed it, which may be chance.
	idle bool
	// ledTo is the last address that the tab went to because of it.
	ledTo string
}

type symptom struct {
	key   string
	entry api.Entry
	time  float64
}

type gap struct {
	text string
	time float64
}

func (t *trail) holds(pageID string) bool { return slices.Contains(t.pages, pageID) }

// place notes where the trail has been. The first address that it learns is its start.
func (t *trail) place(url string, sites ...string) {
	t.url = cmp.Or(t.url, url)
	for _, site := range sites {
		if site = accessKey(site); !slices.Contains(t.sites, site) {
			t.sites = remember(t.sites, site, maxPages)
		}
	}
}

// stepsBy counts the steps that had begun by a time.
func (t *trail) stepsBy(at float64) int {
	count := len(t.steps)
	for count > 0 && t.steps[count-1].time > at {
		count--
	}
	return count
}

func (t *trail) do(deed wire.Deed, mask *redact.Masker) {
	if deed.Kind == wire.MarkGap {
		t.lack(plaintext.Cut(mask.Text(deed.Gap), 200), deed.Time)
		return
	}
	if deed.Kind == wire.MarkLapse {
		t.lapse(lapse{deed.Time, max(deed.Time, deed.End)})
		return
	}
	next, ok := masked(deed, mask)
	switch {
	case !ok && !deed.Idle:
		t.lack("a step is left out, since it would have to quote a secret", deed.Time)
	case ok && deed.Idle:
		t.idle = append(slices.Delete(t.idle, 0, max(0, len(t.idle)+1-maxIdle)), next)
		for _, s := range t.symptoms {
			t.blameIdle(s.time)
		}
	case ok:
		t.insert(next)
	}
}

func (t *trail) insert(next step) {
	to := t.stepsBy(next.time)
	from := to
	// What is left of a secret after a correction may no longer look like one.
	if to > 0 && t.steps[to-1].secret && next.run != "" && next.run == t.steps[to-1].run && next.Text != nil && *next.Text != "" {
		next.secret, next.Text = true, nil
	}
	for ; from > 0 && t.replaces(next, t.steps[from-1]); from-- {
		// The page had time to act on the text so far, which a replay will not give it.
		if last := t.steps[from-1]; last.Action == "fill" && next.time-last.end >= pauseMs {
			t.lapse(lapse{next.time, next.time})
		}
		next.time, next.ledTo = t.steps[from-1].time, cmp.Or(next.ledTo, t.steps[from-1].ledTo)
	}
	t.steps = slices.Replace(t.steps, from, to, next)
	for t.isOverfull() {
		t.url = cmp.Or(t.steps[0].ledTo, t.url)
		t.steps = slices.Delete(t.steps, 0, 1)
		t.droppedSteps++
	}
}

// replaces reports whether a step makes the one before it needless. A text that brought an error stays, even if
// the user went on to correct it, unless it has turned out to be the start of a secret.
func (t *trail) replaces(next, last step) bool {
	sameRun := next.run != "" && next.run == last.run
	if next.Action != "fill" || sameRun && next.secret && last.Action == "fill" {
		return sameRun
	}
	erred := slices.ContainsFunc(t.symptoms, func(s symptom) bool { return s.time >= last.time && s.time < next.time })
	return !erred && (sameRun || last.aside)
}

func (t *trail) isOverfull() bool {
	count, bytes := len(t.steps), 0
	for _, s := range t.steps {
		if s.ledTo != "" {
			count++ // For its wait.
		}
		if s.Text != nil {
			bytes += len(*s.Text)
		}
	}
	return count > api.MaxReproSteps || bytes > maxTextBytes
}

func (t *trail) arrive(url string, at float64) {
	if count := t.stepsBy(at); count > 0 {
		t.steps[count-1].ledTo = url
	}
}

func (t *trail) suffer(entry api.Entry, at float64) {
	key := api.ErrorKey(entry.Text)
	if key == "" || slices.ContainsFunc(t.symptoms, func(s symptom) bool { return s.key == key }) {
		return
	}
	if len(t.symptoms) == maxSymptoms {
		// The first errors are the likeliest causes, and the last are what the user has just met.
		t.symptoms = slices.Delete(t.symptoms, maxSymptoms/2, maxSymptoms/2+1)
		t.droppedSymptoms++
	}
	t.symptoms = append(t.symptoms, symptom{key, entry, at})
	t.blameIdle(at)
}

// blameIdle makes a step of the last hover or scroll before an error, unless a step came between them.
func (t *trail) blameIdle(at float64) {
	for i, idle := range slices.Backward(t.idle) {
		if idle.time > at {
			continue
		}
		since := at - idle.end
		if (since <= hoverMs || since <= scrollMs && idle.Action == "scroll") && t.stepsBy(at) == t.stepsBy(idle.time-1) {
			t.idle = slices.Delete(t.idle, i, i+1)
			t.insert(idle)
		}
		return
	}
}

func (t *trail) lack(text string, at float64) {
	if len(t.gaps) < maxGaps && !slices.ContainsFunc(t.gaps, func(g gap) bool { return g.text == text }) {
		t.gaps = append(t.gaps, gap{text, at})
	}
}

// absorb takes in a trail that has turned out to be its own continuation.
func (t *trail) absorb(rest *trail) {
	t.ended = 0
	t.place("", rest.sites...)
	for _, s := range rest.steps {
		t.insert(s)
	}
	for _, s := range rest.symptoms {
		t.suffer(s.entry, s.time)
	}
	for _, l := range rest.lapses {
		t.lapse(l)
	}
	for _, g := range rest.gaps {
		t.lack(g.text, g.time)
	}
}
