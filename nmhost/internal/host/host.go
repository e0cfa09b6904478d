// Package host runs the operations for one browser, and keeps what its pages captured.
package host

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/host/altered"
	"tabwire/nmhost/internal/host/buffer"
	"tabwire/nmhost/internal/host/trail"
	"tabwire/nmhost/internal/redact"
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
	AddTasks AddTasks
}

// AddTasks registers the operations of tasks. It is handed in, since a task is a client of the host.
type AddTasks func(*Host) Tasks

// Tasks are those that run on a host.
type Tasks interface {
	// Start runs a task for a panel, which then follows it like any other. It returns once the task has begun.
	// The task ends with the context, whose values reach the browser with each of its operations.
	Start(context.Context, wire.TaskOrder) error
	TabClosed(tabID string)
}

// Host implements api.Caller for one browser.
type Host struct {
	Options
	Tasks       Tasks
	settings    *settings
	pool        *buffer.Pool
	entries     *buffer.Stream[api.Entry]
	requests    *buffer.Stream[api.Request]
	connections connections
	mapping     mapping
	declared    declarations
	maskers     redact.Cache
	repeats     repeats
	altered     *altered.Tabs
	trials      turns
	trails      trail.Store
	servers     devServers
	handlers    map[string]handler
	receivers   map[string]func(json.RawMessage) (any, error)
}

type handler func(ctx context.Context, input json.RawMessage) (any, error)

// New returns a Host with empty buffers.
func New(options Options) *Host {
	h := &Host{Options: options, pool: buffer.NewPool(api.MaxBufferBytes), handlers: map[string]handler{}}
	h.declared = newDeclarations()
	h.settings = newSettings(options.ConfigPath)
	h.settings.refresh() // Entries can arrive before the first call, and need the user's patterns.
	h.entries = buffer.NewPackedStream(h.pool, api.EntriesPerTab, api.ErrorsPerTab, entryPacker{})
	h.requests = buffer.NewStream[api.Request](h.pool, api.RequestsPerTab, api.ExtraRequestsPerTab)
	h.connections.Stream = buffer.NewStream[connection](h.pool, api.ConnectionsPerTab, 0)
	h.receivers = map[string]func(json.RawMessage) (any, error){}
	On(h, wire.Entries, h.addEntries)
	On(h, wire.Requests, h.addRequests)
	On(h, wire.Messages, h.addMessages)
	On(h, wire.TabClosed, h.tabClosed)
	On(h, wire.Decide, h.decide)
	h.addMapping()
	Handle(h, api.Status, h.status)
	Handle(h, api.Reload, h.reload)
	Handle(h, api.ServerOutput, h.serverOutput)
	Handle(h, api.Pages, h.pages)
	Handle(h, api.Eval, h.eval)
	Handle(h, api.Logs, h.logs)
	Handle(h, api.Clear, h.clear)
	Handle(h, api.Network, h.readNetwork)
	Handle(h, api.Screenshot, h.screenshot)
	Handle(h, api.Inspect, h.inspect)
	Handle(h, api.Snapshot, h.snapshot)
	Handle(h, api.Act, h.act)
	Handle(h, api.Navigate, h.navigate)
	Handle(h, api.Storage, h.storage)
	h.addAlterations()
	h.addTrails()
	h.addProbes()
	h.Tasks = options.AddTasks(h)
	return h
}

// Handle gives every operation its input check, its deadline and the current settings.
func Handle[In, Out any](h *Host, op *api.Op[In, Out], run func(context.Context, wire.Target, *In) (*Out, error)) {
	h.handlers[op.Name] = func(ctx context.Context, input json.RawMessage) (any, error) {
		in, err := op.Decode(input)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(ctx, op.WholeLimit(in)+browserGrace)
		deadline := time.Now().Add(op.TimeLimit(in))
		defer cancel()
		if err := h.SyncSettings(ctx); err != nil {
			return nil, err
		}
		if problem := h.settings.unusable(); problem != nil && op.Tool != "" {
			return nil, problem
		}
		id := cmp.Or(api.TargetOf(in).PageID, api.SessionOf(ctx).Tab, api.ActiveTab)
		if conditions := api.ConditionsOf(in); conditions != nil {
			return h.under(ctx, id, conditions, func(id string) (any, error) {
				ctx, cancel := context.WithTimeout(ctx, op.TimeLimit(in)+browserGrace)
				defer cancel()
				return run(ctx, wire.Target{ID: id, Deadline: time.Now().Add(op.TimeLimit(in)).UnixMilli()}, in)
			})
		}
		return run(ctx, wire.Target{ID: id, Deadline: deadline.UnixMilli()}, in)
	}
}

// Call implements api.Caller.
func (h *Host) Call(ctx context.Context, operation string, input json.RawMessage) (json.RawMessage, error) {
	started := time.Now()
	op, input, err := api.Resolve(operation, input)
	if err != nil {
		h.LogCall(ctx, "unknown", started, nil, err)
		return nil, err
	}
	name := op.Describe().Name
	out, err := h.handlers[name](ctx, input)
	h.LogCall(ctx, name, started, out, err)
	h.reportErrors(ctx, out, err)
	if err != nil {
		failure := h.MaskError(err)
		h.tellAlterations(ctx, tabOfFailure(ctx, failure, input), &failure.Details.Alterations)
		return nil, failure
	}
	if about, ok := out.(api.AboutPage); ok {
		h.tellAlterations(ctx, about.Page().TabID, &about.Page().Alterations)
	}
	h.maskResult(out)
	return codec.Marshal(out)
}

// Receive handles what the browser sends of its own accord. A result that takes time comes as a function.
func (h *Host) Receive(method string, params json.RawMessage) (any, error) {
	if receive := h.receivers[method]; receive != nil {
		return receive(params)
	}
	return nil, errs.Errorf(errs.Unsupported, "the host %s does not know %q", api.ThisRelease(), method).WithHint(errs.HintReinstall)
}

// On registers the receiver of an event. It runs on the link's reader, so it must not wait for the browser.
func On[Params any](h *Host, method wire.Method[Params, wire.Nothing], use func(Params) error) {
	h.receivers[method.Name] = func(raw json.RawMessage) (any, error) {
		var params Params
		if err := codec.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return wire.Nothing{}, use(params)
	}
}

// Answer registers the receiver of a call from the browser. It runs on the side, so it may take its time.
func Answer[Params, Result any](h *Host, method wire.Method[Params, Result], use func(Params) (Result, error)) {
	h.receivers[method.Name] = func(raw json.RawMessage) (any, error) {
		var params Params
		if err := codec.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return func() (any, error) { return use(params) }, nil
	}
}

func (h *Host) tabClosed(tab wire.Tab) error {
	h.pool.Close(tab.TabID)
	h.altered.Close(tab.TabID)
	h.trails.Close(tab.TabID)
	h.Tasks.TabClosed(tab.TabID)
	return nil
}
