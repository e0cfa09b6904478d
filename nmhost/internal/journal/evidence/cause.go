package evidence

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"tabwire/nmhost/internal/api"
)

// evalReach is how long before an error evaluated code may have caused it.
const evalReach = 10 * time.Second

// cause is what led up to an error: the trail so far, the code that the agent had just run, and the time since.
type cause struct {
	api.Repro
	evals []string
	delay time.Duration
	// file is the name of the one that the error came from.
	file string
}

// causeOf is nil unless the trail is whole and reaches back to the error.
func causeOf(entry api.Entry, trail *api.TrailResult, evals []visit) *cause {
	at := timeOf(entry.Time)
	if trail == nil || at.Before(timeOf(trail.Times[0])) {
		return nil
	}
	c := &cause{Repro: trail.Trail}
	step := len(c.Steps)
	for step > 0 && trail.Times[step] > entry.Time {
		step--
	}
	c.delay = at.Sub(timeOf(trail.Times[step]))
	// Whoever hits a bug tries again a few times, and the first time was enough. A server's error is no symptom.
	if i := slices.IndexFunc(c.Symptoms, func(s api.Symptom) bool { return api.ErrorKey(s.Text) == api.ErrorKey(entry.Text) }); i >= 0 {
		step, c.delay = c.Symptoms[i].Step, api.Millis(c.Symptoms[i].AfterMs)
	}
	for _, eval := range evals {
		if since := at.Sub(eval.started.Truncate(time.Millisecond)); eval.page.PageID == entry.PageID && since >= 0 && since < evalReach {
			c.evals = append(c.evals, eval.code)
		}
	}
	if c.Steps = c.Steps[:step]; entry.Source != nil {
		c.file, _, _ = strings.Cut(path.Base(entry.Source.URL), "?")
	}
	return c
}

// repeated gives the time at which the cause was complete again, on code that was loaded after the error. The steps
// must be the first since then, and under the same conditions: anything else may be why the error stayed away.
func (c *cause) repeated(l *load, after time.Time, evals []visit) (done time.Time, hot bool) {
	now, times := l.trail.Trail, l.trail.Times
	if !reflect.DeepEqual(now.Emulate, c.Emulate) || !reflect.DeepEqual(now.Mocks, c.Mocks) {
		return done, false
	}
	for i, start := range slices.Concat([]api.Entry{{Time: times[0]}}, l.hotUpdates) {
		first := 0
		for i > 0 && first < len(now.Steps) && times[first+1] < start.Time {
			first++
		}
		end := first + len(c.Steps)
		// With no step to take, only an update of the error's own file runs its code again.
		idle := i > 0 && len(c.Steps)+len(c.evals) == 0 && (c.file == "" || !strings.Contains(start.Text, "/"+c.file))
		if idle || !timeOf(start.Time).After(after) || end > len(now.Steps) || !slices.EqualFunc(now.Steps[first:end], c.Steps, sameStep) {
			continue
		}
		done = timeOf(max(start.Time, times[end]))
		// A further step may have called off what the last one started.
		cutShort := len(c.Steps) > 0 && end < len(now.Steps) && timeOf(times[end+1]).Sub(done) < c.delay
		if done = c.evaluated(evals, l.page, timeOf(start.Time), done); !done.IsZero() && !cutShort {
			return done, i > 0
		}
	}
	return time.Time{}, false
}

// evaluated moves done on to when the cause's code was run again, or gives no time if some was not.
func (c *cause) evaluated(evals []visit, page api.PageRef, start, done time.Time) time.Time {
	for _, code := range c.evals {
		i := slices.IndexFunc(evals, func(v visit) bool { return v.code == code && v.page.PageID == page.PageID && v.started.After(start) })
		if i < 0 {
			return time.Time{}
		} else if evals[i].started.After(done) {
			done = evals[i].started
		}
	}
	return done
}

// sameStep does not tell secrets apart, whose numbers go on counting.
func sameStep(a, b api.Step) bool {
	if a.Text != nil && b.Text != nil && api.SecretReference().MatchString(*a.Text) && api.SecretReference().MatchString(*b.Text) {
		a.Text = b.Text
	}
	return reflect.DeepEqual(a, b)
}
