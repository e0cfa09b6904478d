package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/wire"
)

// trial is the conditions of one call. It is their owner, so they end even if the caller or the host dies.
type trial struct {
	*Host
	wire.Ownership
	emulation []string
	// matches has each mock's, by its id.
	matches map[int]string
	// probes has the state of each at the start, since an equal one may have been in force already.
	probes []api.ProbeState
	notes  []string
}

const (
	pastDialog = "what follows the dialog will run without these: dismiss it, and repeat the call with a dialog step"
	dismissed  = "a dialog was dismissed, since what follows it would reach the real server: add a dialog step to accept it"
	// maxDismissals bounds the dialogs of a page that opens one after the other.
	maxDismissals = 3
)

// trialKey marks the context of the calls that set up a trial.
type trialKey struct{}

// under runs a call with conditions in force, and adds to its result or its error how they fared.
func (h *Host) under(ctx context.Context, id string, conditions *api.Conditions, call func(id string) (any, error)) (any, error) {
	page, err := h.pageToAlter(ctx, setUpTarget(id), conditions)
	if err != nil {
		return nil, notSetUp(err)
	}
	if id == api.ActiveTab {
		id = page.TabID
	}
	done, err := h.trials.await(ctx, page.TabID)
	if err != nil {
		return nil, page.Failure(err)
	}
	defer done()

	t := &trial{Host: h, matches: map[int]string{}, Ownership: wire.Ownership{TabID: page.TabID, Owner: "call-" + rand.Text()[:8]}}
	if err := t.setUp(ctx, id, conditions); err != nil {
		t.end(ctx)
		return nil, notSetUp(err)
	}
	out, err := call(id)
	if err != nil {
		failure := api.AsError(err)
		if failure.Code == errs.DialogOpen {
			caused := &api.ActResult{Effects: *cmp.Or(failure.Details.Caused, &api.Effects{}), Logs: failure.Details.Logs}
			if t.dismissDialogs(ctx, caused) {
				failure.Details.Caused, failure.Details.Logs = &caused.Effects, caused.Logs
				failure.Hint = "It is closed now. To accept it, put a dialog step after the step of an act that opens it."
			}
		}
		failure.Details.During = t.end(ctx)
		return nil, failure
	}
	if acted, ok := out.(*api.ActResult); ok && acted.Dialog != nil {
		t.dismissDialogs(ctx, acted)
	}
	out.(api.AboutPage).Page().During = t.end(ctx)
	return out, nil
}

// dismissDialogs keeps an order or a deletion that a later call confirms from reaching the real server unawares.
// It adds what follows to caused, and reports whether the page is free.
func (t *trial) dismissDialogs(ctx context.Context, caused *api.ActResult) bool {
	for i := 0; len(t.matches) > 0 && i < maxDismissals; i++ {
		next, err := t.act(ctx, setUpTarget(t.TabID), &api.ActInput{Steps: []api.Step{{Action: "dialog", Accept: new(false)}}})
		if err != nil {
			break
		}
		caused.Changes, caused.Dialog = next.Changes, next.Dialog
		caused.Requests, caused.Logs = append(caused.Requests, next.Requests...), append(caused.Logs, next.Logs...)
		for _, note := range next.Notes {
			caused.Notes = append(caused.Notes, strings.Replace(note, "Step 1: ", "Then: ", 1))
		}
		if next.Dialog == nil {
			t.notes = append(t.notes, dismissed)
			return true
		}
	}
	t.notes = append(t.notes, pastDialog)
	return false
}

// pageToAlter asks an operation that the conditions need for nothing, so that a refusal names that one.
func (h *Host) pageToAlter(ctx context.Context, target wire.Target, conditions *api.Conditions) (api.PageRef, error) {
	switch {
	case conditions.Emulates():
		out, err := h.emulate(ctx, target, &api.EmulateInput{})
		return out.PageRef, err
	case len(conditions.Mocks) > 0:
		out, err := h.mock(ctx, target, &api.MockInput{})
		return out.PageRef, err
	}
	out, err := h.probe(ctx, target, &api.ProbeInput{})
	return out.PageRef, err
}

func notSetUp(err error) error {
	failure := api.AsError(err)
	failure.Message = "with could not be set up, so nothing was done: " + failure.Message
	if failure.Code == errs.DialogOpen {
		failure.Hint = "Dismiss it in a call without with. Then send the steps that open it and the dialog step in one call."
	}
	return failure
}

func setUpTarget(id string) wire.Target {
	return wire.Target{ID: id, Deadline: time.Now().Add(api.SetUpTime).UnixMilli()}
}

func (t *trial) setUp(ctx context.Context, id string, conditions *api.Conditions) error {
	target, own := setUpTarget(id), context.WithValue(ctx, trialKey{}, t.Owner)
	// An owner can be held only once it has something in force.
	hold := func() {
		until, _ := ctx.Deadline()
		go t.altered.Hold(ctx, t.Ownership, until)
	}
	if conditions.Emulates() {
		out, err := t.emulate(own, target, &api.EmulateInput{Emulation: *conditions.Emulate})
		if err != nil {
			return err
		}
		hold()
		settings, _ := codec.Marshal(conditions.Emulate)
		t.emulation, t.notes = []string{"emulate " + string(settings)}, out.Notes
	}
	for _, in := range conditions.Mocks {
		out, err := t.mock(own, target, &in)
		if err != nil {
			return err
		}
		hold()
		t.matches[out.ID], t.notes = in.Match, append(t.notes, out.Notes...)
	}
	for _, in := range conditions.Probes {
		out, err := t.probe(own, target, &in)
		if err != nil {
			return err
		}
		hold()
		t.probes = append(t.probes, slices.DeleteFunc(out.Probes, func(state api.ProbeState) bool {
			return state.ID != out.ID && (!in.Errors || state.At != "errors")
		})...)
	}
	return nil
}

// end reports how the conditions fared, so that none passes for one that took effect and held throughout.
func (t *trial) end(ctx context.Context) []string {
	probes := t.probeLines(ctx)
	// Also when the caller has left.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), api.SetUpTime)
	defer cancel()
	fate, err := wire.EndTrial.Call(ctx, t.Browser, t.Ownership)
	if err != nil {
		return []string{"the browser did not say whether the conditions held"}
	}
	return slices.Concat(fate.Ended, t.emulation, t.mockLines(fate.Mocks), probes, t.notes)
}

func (t *trial) mockLines(ends []wire.MockEnd) (lines []string) {
	for _, end := range ends {
		match := plaintext.OneLine(t.Mask().Text(t.matches[end.ID]), 60)
		line := fmt.Sprintf("mock %d %s: %s", end.ID, match, plaintext.Count(end.Hits, "hit", "hits"))
		if end.Held > 0 {
			line += ", whose delay ended with the call"
		}
		lines = append(lines, line)
	}
	if slices.ContainsFunc(ends, func(end wire.MockEnd) bool { return end.Hits > 0 }) {
		lines = append(lines, "the page keeps what it got until a reload")
	}
	return lines
}

func (t *trial) probeLines(ctx context.Context) (lines []string) {
	if len(t.probes) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, browserGrace)
	defer cancel()
	now, _ := t.probe(ctx, setUpTarget(t.TabID), &api.ProbeInput{})
	for _, first := range t.probes {
		line := fmt.Sprintf("probe %d %s: hits not known", first.ID, plaintext.OneLine(first.At, 160))
		if i := slices.IndexFunc(now.Probes, func(state api.ProbeState) bool { return state.ID == first.ID }); i >= 0 {
			state := now.Probes[i]
			state.Hits, state.Skipped, state.Note = state.Hits-first.Hits, state.Skipped-first.Skipped, ""
			if !state.Bound {
				state.Note = "Set it with probe to learn why" // The browser's own words may quote the page.
			}
			line = state.Words()
		}
		lines = append(lines, line)
	}
	return lines
}

// turns lets each tab have one trial at a time, or calls made side by side would get each other's conditions.
type turns struct {
	// running holds, by tab, a channel that is closed when the trial ends.
	running sync.Map
}

func (t *turns) await(ctx context.Context, tabID string) (done func(), err error) {
	giveUp := time.After(api.SetUpTime)
	for mine := make(chan struct{}); ; {
		other, taken := t.running.LoadOrStore(tabID, mine)
		if !taken {
			return func() { t.running.Delete(tabID); close(mine) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-giveUp:
			return nil, errs.Errorf(errs.Timeout, "another call had its conditions in force in this tab all the while, so this one did not run").
				WithHint("Send it again once that call has answered.")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
