package repro

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
)

const (
	// stepTimeoutMs is how long a step waits for its element, and an expectation to come true.
	stepTimeoutMs = 5000
	// loadTimeoutMs gives a dev server the time to compile a page that it has not served before.
	loadTimeoutMs = 90_000
	closeTimeout  = 10 * time.Second
	// widePx is the width from which a trail names no viewport.
	widePx = 1024
	// missedFrame is in act's note on a hidden tab that it could not wake.
	missedFrame = "asked for an animation frame"
)

// replay is one pass through a repro, in a tab of its own.
type replay struct {
	file      *File
	files     api.Files
	options   RunOptions
	secrets   secrets
	throwaway bool

	browser api.Caller
	tab     api.Target
	// opened lists the tabs to close.
	opened []string
	// pageID is the latest document that was given time to start.
	pageID string
	// owedWidth is one that could not be emulated, and that the window must therefore have.
	owedWidth int
	// done counts the steps that ran.
	done int
	// missedLogin says that a step could not run before any secret was typed, as when the user is still logged in.
	missedLogin bool
	// findings are those that the page's entries do not give.
	findings []Finding
	record
}

// perform returns an error only if it could not open a tab.
func (r *replay) perform(ctx context.Context, browser api.Caller) error {
	session := api.SessionOf(ctx)
	ctx = api.WithSession(ctx, api.Session{Client: session.Client + ":repro", Tab: session.Tab})
	blank, err := api.Navigate.Call(ctx, browser, &api.NavigateInput{Target: api.Target{PageID: r.options.PageID}, Action: "open", URL: "about:blank"})
	if err != nil {
		return err
	}
	r.browser, r.tab, r.opened = browser, api.Target{PageID: blank.TabID}, []string{blank.TabID}
	defer r.closeTabs(ctx)
	if limit := api.Millis(r.options.TimeoutMs); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	if err := r.setUp(ctx); err != nil {
		r.note(Doubt, "its conditions could not be set up: "+errs.From(err).Message)
		return nil
	}
	if r.load(ctx) && r.runSteps(ctx) {
		r.awaitRest(ctx, quiet, nil)
		r.runExpectations(ctx)
	}
	r.finish(ctx)
	if ctx.Err() != nil { // What was cut short has not failed.
		r.findings = nil
		r.note(Doubt, "the replay's time limit ran out")
	}
	return nil
}

func (r *replay) note(kind FindingKind, text string) {
	r.findings = append(r.findings, Finding{Kind: kind, Step: r.done, Text: text})
}

// call runs an operation whose input may name files.
func (r *replay) call(ctx context.Context, op api.Operation, input any) (any, error) {
	data, err := codec.Marshal(input)
	if err != nil {
		return nil, err
	}
	result, err := op.Run(ctx, r.browser, r.files, data)
	return result.Value, err
}

func (r *replay) emulate(ctx context.Context, emulation api.Emulation) error {
	_, err := api.Emulate.Call(ctx, r.browser, &api.EmulateInput{Target: r.tab, Emulation: emulation})
	return err
}

func (r *replay) setUp(ctx context.Context) error {
	// A hidden tab draws no frames and runs its timers late, so its bug might not show.
	if r.throwaway {
		if _, err := api.Navigate.Call(ctx, r.browser, &api.NavigateInput{Target: r.tab, Action: "activate"}); err != nil {
			return err
		}
	} else if err := r.emulate(ctx, api.Emulation{Shown: true}); errs.HasCode(err, errs.Unsupported) {
		r.hidden = true
	} else if err != nil {
		return err
	}
	emulation := *cmp.Or(r.file.Emulate, &api.Emulation{})
	if emulation.Network == offline {
		emulation.Network = "" // Until the page has loaded.
	}
	// A repro that names no screen is for a wide one.
	if width := r.width(ctx); emulation.Device == "" && emulation.Viewport == nil && width > 0 && width < widePx {
		emulation.Viewport = &api.Viewport{Width: 1280, Height: 800}
	}
	if emulation != (api.Emulation{}) {
		err := r.emulate(ctx, emulation)
		if size := emulation.Viewport; errs.HasCode(err, errs.Unsupported) && size != nil && emulation == (api.Emulation{Viewport: size}) {
			r.owedWidth = size.Width
		} else if err != nil {
			return err
		}
	}
	for _, mock := range r.file.Mocks {
		mock.Target, mock.File = r.tab, r.file.Beside(mock.File)
		if _, err := r.call(ctx, api.Mock, mock); err != nil {
			return err
		}
	}
	for _, probe := range r.file.Probes {
		probe.Target = r.tab
		if _, err := r.call(ctx, api.Probe, probe); err != nil {
			return err
		}
	}
	return nil
}

const offline api.NetworkPreset = "offline"

// load reports whether the page is there to take steps.
func (r *replay) load(ctx context.Context) bool {
	target := api.Target{PageID: r.tab.PageID, TimeoutMs: loadTimeoutMs}
	out, err := api.Navigate.Call(ctx, r.browser, &api.NavigateInput{Target: target, Action: "goto", URL: r.secrets.reveal.Replace(r.file.URL)})
	if errs.HasCode(err, errs.DialogOpen) && len(r.file.Steps) > 0 && r.file.Steps[0].Action == "dialog" {
		return true
	} else if err != nil {
		r.note(Unreachable, "the page did not load: "+errs.From(err).Message)
		return false
	}
	if !r.arrive(ctx, out.PageRef) {
		return false
	}
	if r.owedWidth > 0 && r.width(ctx) != r.owedWidth {
		r.note(Doubt, fmt.Sprintf("it is for a page %d px wide, and this browser cannot emulate that: resize the window", r.owedWidth))
	}
	// Nothing else would tell a login page from the one that was to be tried.
	if path := pathOf(r.file.URL); pathOf(out.URL) != path && len(r.file.Steps)+len(r.file.Expect) == 0 {
		r.note(Doubt, fmt.Sprintf("the page went on to %s, and no step or expect shows that this is the right one", out.URL))
	}
	if r.file.Emulate != nil && r.file.Emulate.Network == offline {
		if err := r.emulate(ctx, api.Emulation{Network: offline}); err != nil {
			r.note(Doubt, "the tab could not be taken offline: "+errs.From(err).Message)
			return false
		}
	}
	r.awaitSymptoms(ctx, -1)
	return true
}

// width is that of the tab's page, or 0 if it is not known.
func (r *replay) width(ctx context.Context) int {
	out, err := api.Pages.Call(ctx, r.browser, &api.PagesInput{Target: r.tab})
	if err != nil {
		return 0
	}
	for _, page := range out.Pages {
		if page.TabID == r.tab.PageID {
			return page.Viewport.Width
		}
	}
	return 0
}

// arrive gives a new document the time to attach its handlers, and reports whether steps may be taken on it.
func (r *replay) arrive(ctx context.Context, page api.PageRef) bool {
	if !r.options.Live && !isLocal(page.URL) {
		r.note(Doubt, "the tab went to "+page.URL+", which is not local, so further steps need --live")
		return false
	}
	if page.PageID != r.pageID {
		r.pageID = page.PageID
		r.awaitRest(ctx, quiet, nil)
	}
	return true
}

// batches keeps a dialog's answer with the step that opens it, since without the debugger it has to be known ahead.
func batches(steps []api.Step) (all [][]api.Step) {
	for _, step := range steps {
		if last := len(all) - 1; step.Action == "dialog" && last >= 0 {
			all[last] = append(all[last], step)
		} else {
			all = append(all, []api.Step{step})
		}
	}
	return all
}

func (r *replay) runSteps(ctx context.Context) bool {
	for _, batch := range batches(r.file.Steps) {
		before := r.done
		if batch[0].Action != "dialog" { // One at the load holds the page up.
			r.awaitRest(ctx, 0, nil)
		}
		page, done, err := r.act(ctx, batch)
		if r.done += done; err != nil {
			typed := func(steps []api.Step) bool { return len(Secrets(api.Repro{Steps: steps})) > 0 }
			r.missedLogin = !typed(r.file.Steps[:r.done]) && typed(r.file.Steps)
			r.note(Doubt, fmt.Sprintf("step %d could not run (%s): %s", r.done+1, batch[done].Words(), err.Message))
			return false
		}
		if !r.arrive(ctx, page) {
			return false
		}
		r.awaitSymptoms(ctx, before)
	}
	return true
}

func (r *replay) runExpectations(ctx context.Context) {
	for _, batch := range batches(r.file.Expect) {
		page, done, err := r.act(ctx, batch)
		switch {
		case err == nil && r.arrive(ctx, page):
			continue
		case err == nil:
		case err.Code == errs.Timeout || err.Code == errs.NotActionable:
			r.note(Expectation, batch[done].Words()+": "+err.Message)
		default:
			r.note(Doubt, fmt.Sprintf("an expectation could not be checked (%s): %s", batch[done].Words(), err.Message))
		}
		return
	}
}

// act runs a batch, and says how many of its steps succeeded.
func (r *replay) act(ctx context.Context, batch []api.Step) (page api.PageRef, done int, failure *api.Error) {
	steps := slices.Clone(batch)
	for i := range steps {
		step := &steps[i]
		step.TimeoutMs = cmp.Or(step.TimeoutMs, stepTimeoutMs)
		if step.Text != nil {
			step.Text = new(r.secrets.reveal.Replace(*step.Text))
		}
		step.Paths = slices.Clone(step.Paths)
		for j, path := range step.Paths {
			step.Paths[j] = r.file.Beside(path)
		}
	}
	target := api.Target{PageID: r.tab.PageID, TimeoutMs: loadTimeoutMs}
	value, err := r.call(ctx, api.Act, api.ActInput{Target: target, Steps: steps})
	if err != nil {
		failure = api.AsError(err)
		if failure.Details.Done != nil {
			done = min(*failure.Details.Done, len(steps)-1)
		}
		failure.Message = strings.TrimPrefix(failure.Message, fmt.Sprintf("step %d (%s): ", done+1, steps[done].Action))
		return page, done, failure
	}
	out := value.(*api.ActResult)
	for _, tab := range out.Opened {
		r.opened = append(r.opened, tab.TabID)
	}
	if slices.ContainsFunc(out.Notes, func(note string) bool { return strings.Contains(note, missedFrame) }) {
		r.note(Doubt, "the page waits for an animation frame, which a hidden tab gets only through the debugger: use --fresh")
	}
	return out.PageRef, len(steps), nil
}

// closeTabs does its work also after an interruption.
func (r *replay) closeTabs(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	for _, tabID := range r.opened {
		target := api.Target{PageID: tabID}
		_, err := api.Navigate.Call(ctx, r.browser, &api.NavigateInput{Target: target, Action: "close"})
		if errs.HasCode(err, errs.DialogOpen) { // The page asks whether to leave it.
			_, err = api.Act.Call(ctx, r.browser, &api.ActInput{Target: target, Steps: []api.Step{{Action: "dialog", Accept: new(true)}}})
		}
		if err != nil && !r.throwaway && !errs.HasCode(err, errs.PageGone, errs.PageNotFound) {
			r.notes = append(r.notes, tabID+" is still open: "+errs.From(err).Message)
		}
	}
}
