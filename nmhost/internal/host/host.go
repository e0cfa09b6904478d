// Package host runs the operations for one browser, and keeps what its pages captured.
package host

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/buffer"
	"tabwire/nmhost/internal/wire"
)

// browserGrace is how long past a call's deadline the browser has to say why it was missed.
const browserGrace = 1500 * time.Millisecond

// Options is what a Host needs.
type Options struct {
	Browser    wire.Browser
	Identity   wire.Identity
	ConfigPath string
	// Socket is reported in the status.
	Socket string
	Log    *slog.Logger
	// LogLevel follows the settings.
	LogLevel *slog.LevelVar
}

// Host implements api.Caller for one browser.
type Host struct {
	Options
	settings *settings
	pool     *buffer.Pool
	entries  *buffer.Stream[api.Entry]
	handlers map[string]handler
}

type handler func(ctx context.Context, input json.RawMessage) (any, error)

// New returns a Host with empty buffers.
func New(options Options) *Host {
	h := &Host{Options: options, pool: buffer.NewPool(api.MaxBufferBytes), handlers: map[string]handler{}}
	h.settings = newSettings(options.ConfigPath)
	h.entries = buffer.NewStream[api.Entry](h.pool, api.EntriesPerTab, api.ErrorsPerTab)
	handle(h, api.Status, h.status)
	handle(h, api.Reload, h.reload)
	handle(h, api.Pages, h.pages)
	handle(h, api.Eval, h.eval)
	handle(h, api.Logs, h.logs)
	handle(h, api.Clear, h.clear)
	return h
}

// handle gives every operation its input check, its deadline and the current settings.
func handle[In, Out any](h *Host, op *api.Op[In, Out], run func(context.Context, wire.Target, *In) (*Out, error)) {
	h.handlers[op.Name] = func(ctx context.Context, input json.RawMessage) (any, error) {
		in, err := op.Decode(input)
		if err != nil {
			return nil, err
		}
		deadline := time.Now().Add(op.TimeLimit(in))
		ctx, cancel := context.WithDeadline(ctx, deadline.Add(browserGrace))
		defer cancel()
		if err := h.SyncSettings(ctx); err != nil {
			return nil, err
		}
		if problem := h.settings.unusable(); problem != nil && op.Tool != "" {
			return nil, problem
		}
		id := cmp.Or(api.TargetOf(in).PageID, api.SessionOf(ctx).Tab, api.ActiveTab)
		return run(ctx, wire.Target{ID: id, Deadline: deadline.UnixMilli()}, in)
	}
}

// Call implements api.Caller.
func (h *Host) Call(ctx context.Context, operation string, input json.RawMessage) (json.RawMessage, error) {
	started := time.Now()
	op, input, err := api.Resolve(operation, input)
	if err != nil {
		h.logCall(ctx, "unknown", started, nil, err)
		return nil, err
	}
	name := op.Describe().Name
	out, err := h.handlers[name](ctx, input)
	h.logCall(ctx, name, started, out, err)
	if err != nil {
		return nil, api.AsError(err)
	}
	return api.Marshal(out)
}

// Receive handles what the browser sends of its own accord.
func (h *Host) Receive(method string, params json.RawMessage) error {
	switch method {
	case wire.Entries.Name:
		return receive(params, h.addEntries)
	case wire.TabClosed.Name:
		return receive(params, func(tab wire.Tab) error {
			h.pool.Close(tab.TabID)
			return nil
		})
	case wire.Decide.Name:
		return receive(params, h.decide)
	}
	return api.Errorf(api.Unsupported, "the host %s does not know %q", api.ThisRelease(), method).WithHint(api.HintReinstall)
}

func receive[Params any](raw json.RawMessage, use func(Params) error) error {
	var params Params
	if err := json.Unmarshal(raw, &params); err != nil {
		return err
	}
	return use(params)
}
