package host

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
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
	emulation string
	mocks     []trialMock
	// probes has the state of each at the start, since an equal one may have been in force already.
	probes []api.ProbeState
	notes  []string
}

type trialMock struct {
	id   int
	rule api.MockRule
}

// trialKey marks the context of the calls that set up a trial.
type trialKey struct{}

// under runs a call with conditions in force, and adds to its result or its error how they fared.
func (h *Host) under(ctx context.Context, id string, conditions *api.Conditions, call func(id string) (any, error)) (any, error) {
	page, err := h.mock(ctx, setUpTarget(id), &api.MockInput{}) // It changes nothing, and finds the tab.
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

	t := &trial{Host: h, Ownership: wire.Ownership{TabID: page.TabID, Owner: "call-" + rand.Text()[:8]}}
	defer notify(h, wire.EndTrial, t.Ownership)
	if err := t.setUp(ctx, id, conditions); err != nil {
		return nil, notSetUp(err)
	}
	out, err := call(id)
	if err != nil {
		failure := api.AsError(err)
		failure.Details.During = t.report(ctx)
		return nil, failure
	}
	out.(api.AboutPage).Page().During = t.report(ctx)
	return out, nil
}

func notSetUp(err error) error {
	failure := api.AsError(err)
	failure.Message = "with could not be set up, so nothing was done: " + failure.Message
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
		t.emulation, t.notes = "emulate "+string(settings), out.Notes
	}
	for _, in := range conditions.Mocks {
		out, err := t.mock(own, target, &in)
		if err != nil {
			return err
		}
		hold()
		t.mocks, t.notes = append(t.mocks, trialMock{out.ID, in.MockRule}), append(t.notes, out.Notes...)
	}
	for _, in := range conditions.Probes {
		out, err := t.probe(own, target, &in)
		if err != nil {
			return err
		}
		hold()
		t.probes = append(t.probes, slices.DeleteFunc(out.Probes, func(state api.ProbeState) bool { return state.ID != out.ID })...)
	}
	return nil
}

// report keeps a mock that never matched, or a probe that never bound, from passing for one that did.
func (t *trial) report(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, browserGrace)
	defer cancel()
	var lines []string
	if t.emulation != "" {
		lines = append(lines, t.emulation)
	}
	return slices.Concat(lines, t.mockLines(ctx), t.probeLines(ctx), t.notes)
}

// mockLines gives no count for one that has ended by itself, which the reply tells with its cause.
func (t *trial) mockLines(ctx context.Context) (lines []string) {
	if len(t.mocks) == 0 {
		return nil
	}
	now, _ := t.mock(ctx, setUpTarget(t.TabID), &api.MockInput{})
	for _, own := range t.mocks {
		line := fmt.Sprintf("mock %d %s", own.id, plaintext.OneLine(t.Mask().Text(own.rule.Match), 60))
		if i := slices.IndexFunc(now.Mocks, func(state api.MockState) bool { return state.ID == own.id }); i >= 0 {
			line += ": " + plaintext.Count(now.Mocks[i].Hits, "hit", "hits")
		}
		lines = append(lines, line)
	}
	return append(lines, "the page keeps what it got until a reload")
}

func (t *trial) probeLines(ctx context.Context) (lines []string) {
	if len(t.probes) == 0 {
		return nil
	}
	now, _ := t.probe(ctx, setUpTarget(t.TabID), &api.ProbeInput{})
	for _, first := range t.probes {
		line := fmt.Sprintf("probe %d %s", first.ID, plaintext.OneLine(first.At, 160))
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
