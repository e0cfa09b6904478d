// Package agent does a task in a tab: it observes, asks a model and acts, through the same operations
// as any other client.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/llm"
)

// Options is what a task needs.
type Options struct {
	Task     string
	MaxSteps int
	// PageID is where the task starts.
	PageID  string
	Browser api.Caller
	Ask     func(context.Context, llm.Request) (llm.Reply, error)
	// Instructions returns the user's own instructions for an address.
	Instructions func(url string) string
	// Scripts offers execute_javascript.
	Scripts bool
	// Pause is the time between deciding on a step and taking it.
	Pause   func() time.Duration
	Watcher api.Watcher
	// Changed is told of every change. An error from the first call ends the task before it begins.
	Changed func(Progress) error
}

// Progress is a task as it stands, with typed passwords masked.
type Progress struct {
	api.TaskResult
	Task string
	// Acting is set while the last step has no result yet. Target is then its element, if it has one.
	Acting bool
	Target int
	// Question is set while the task waits for an answer.
	Question string
}

type run struct {
	Options
	page   api.PageRef
	steps  []api.TaskStep
	usage  api.Usage
	tabs   tabs
	hidden secrets
	// answers are kept apart from the steps, since they are the user's word and must outlast masking.
	answers []string
	// seen is the last seq that the model was told of, by tab.
	seen    map[string]int64
	repeats repeats
}

// ending is how a task ends.
type ending struct {
	kind    api.Ending
	text    string
	success bool
}

// Run does the task. Cancelling the context stops it at once. The result is valid with an error too.
func Run(ctx context.Context, options Options) (Progress, error) {
	r := &run{Options: options, seen: map[string]int64{}}
	end, err := r.loop(ctx)
	if errors.Is(ctx.Err(), context.Canceled) {
		end, err = ending{kind: api.EndStopped, text: "The task was stopped."}, nil
	}
	final := r.progress()
	final.Ending, final.Text, final.Success = end.kind, r.hidden.mask(end.text), end.success
	if err != nil && r.page.TabID != "" {
		failure := api.AsError(err).About(r.page)
		failure.Details.Done = new(len(r.steps))
		return final, failure
	}
	return final, err
}

func (r *run) loop(ctx context.Context) (ending, error) {
	if err := r.start(ctx); err != nil {
		return ending{}, err
	}
	r.MaxSteps = cmp.Or(r.MaxSteps, api.DefaultMaxSteps)
	for len(r.steps) < r.MaxSteps {
		if end, err := r.step(ctx); err != nil || end.kind != "" {
			return end, err
		}
	}
	return ending{kind: api.EndMaxSteps, text: fmt.Sprintf("The task was not done after %s.", api.Count(r.MaxSteps, "step", "steps"))}, nil
}

// start pins the task to its tab, so that it stays there when the user looks elsewhere.
func (r *run) start(ctx context.Context) error {
	first, err := api.Snapshot.Call(ctx, r.Browser, &api.SnapshotInput{Target: api.Target{PageID: r.PageID}, Scope: api.ScopeViewport})
	if err != nil {
		return err
	}
	r.page, r.tabs.home = first.PageRef, first.TabID
	return r.Changed(r.progress())
}

func (r *run) step(ctx context.Context) (ending, error) {
	now, err := r.observe(ctx)
	if err != nil {
		return ending{}, err
	}
	reply, err := r.Ask(ctx, r.request(now))
	if err != nil {
		return ending{}, err
	}
	r.usage.InputTokens += reply.Usage.InputTokens
	r.usage.OutputTokens += reply.Usage.OutputTokens
	r.usage.Requests++

	d, err := repair(reply)
	r.steps = append(r.steps, r.record(d, now))
	var result string
	var end ending
	if err == nil {
		result, end, err = r.perform(ctx, d, now)
	}
	step := &r.steps[len(r.steps)-1]
	if step.Result, step.Failed = api.Cut(result, maxResultChars), err != nil; ctx.Err() != nil {
		step.Result, step.Failed = "Stopped before its outcome was known.", true
	} else if err != nil {
		step.Result = api.Cut(failureText(err), maxResultChars)
	}
	progress := r.progress()
	_ = r.Changed(progress)
	if r.Watcher.Step != nil {
		r.Watcher.Step(progress.Steps[len(progress.Steps)-1])
	}
	if end.kind == "" && r.repeats.stuckAfter(*step, now.state) {
		end = ending{kind: api.EndStuck, text: "The model repeated itself without effect: " + step.Summary()}
	}
	return end, ctx.Err()
}

func (r *run) record(d decision, now observation) api.TaskStep {
	step := api.TaskStep{
		Step: len(r.steps) + 1, Action: d.action, Arguments: "{}",
		Evaluation: api.Cut(d.evaluation, maxThoughtChars), Memory: api.Cut(d.memory, maxMemoryChars), Goal: api.Cut(d.goal, maxThoughtChars),
	}
	if d.action == "" {
		return step
	}
	shown := arguments{}
	for name, value := range d.args {
		if text, isText := value.(string); isText {
			value = api.Cut(text, maxThoughtChars)
		}
		shown[name] = value
	}
	if d.action == "input_text" && now.isPassword(int(d.args.number("index"))) {
		r.hidden.add(d.args.text("text"))
		shown["text"] = hiddenText
	}
	encoded, _ := api.Marshal(shown)
	step.Arguments = string(encoded)
	return step
}

func (r *run) progress() Progress {
	return Progress{
		Task:       r.hidden.mask(r.Task),
		TaskResult: api.TaskResult{PageRef: r.page, Steps: r.hidden.maskSteps(r.steps), Usage: r.usage},
	}
}

func failureText(err error) string {
	var failure *api.Error
	if errors.As(err, &failure) {
		return failure.Error() // Its hint speaks of operations that the model does not have.
	}
	return err.Error()
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}
