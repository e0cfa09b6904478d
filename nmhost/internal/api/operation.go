// Package api declares every operation once. The socket's routes, the MCP tools, the CLI's commands,
// the reference page and the extension's wire types all derive from these declarations.
package api

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/api/render"
)

// Operations lists what front ends offer, in the order they show it.
var Operations []Operation

// declare adds an operation to Operations.
func declare[In, Out any](op *Op[In, Out]) *Op[In, Out] {
	Operations = append(Operations, op)
	slices.SortStableFunc(Operations, func(a, b Operation) int { return a.Describe().Rank - b.Describe().Rank })
	return op
}

// Caller runs an operation by name. A host is one, and so is the client that routes to hosts.
// Every error it returns is an *Error.
type Caller interface {
	Call(ctx context.Context, operation string, input json.RawMessage) (json.RawMessage, error)
}

// Spec is the part of a declaration that does not depend on its types.
type Spec struct {
	Name    string
	Summary string
	// Rank places the operation in lists.
	Rank int
	// Tool is the MCP tool that offers the operation. Operations that share one are told apart by `action`.
	Tool string
	// Set is the group that `nmhost mcp --tools` switches on.
	Set      string
	ReadOnly bool
	// ReadAction is the one `action` that changes nothing, of an operation that is not ReadOnly.
	ReadAction string
	// Alters says that the operation puts something in force in a tab, which the Session's Owner has to hold.
	Alters bool
	// Args names the input fields that the CLI takes as positional arguments.
	Args []string
	// Timeout applies when the input has no timeoutMs. Zero means DefaultTimeout.
	Timeout time.Duration
}

// Op declares one operation.
type Op[In, Out any] struct {
	Spec
	// Check refuses input that the field tags alone cannot judge.
	Check func(*In) error
	// UseFiles runs in the front end before the call. It swaps paths in the input for what the host
	// needs, and may return a step that stores the result.
	UseFiles func(Files, *In) (store func(*Out) error, err error)
	// Render writes the result as text. What does not fit the budget it also removes from the result,
	// so that the two never disagree.
	Render func(*render.Text, *In, *Out)
}

// Operation is an Op with its types erased.
type Operation interface {
	Describe() Spec
	Input() reflect.Type
	Output() reflect.Type
	// Deadline checks an input and says how long a call with it may take.
	Deadline(input json.RawMessage) (time.Duration, error)
	// Validate checks an input as a front end takes it, which is with paths.
	Validate(input json.RawMessage) error
	// Run is a front end's whole job: check the input, handle its files and make the call.
	Run(ctx context.Context, caller Caller, files Files, input json.RawMessage) (Result, error)
}

// Result is the answer to Run.
type Result struct {
	Value  any
	Render func(*render.Text)
}

// Picture is a result that MCP shows as an image, when it has data.
type Picture interface {
	Image() (data []byte, mimeType string)
}

// Files is a front end's guarded view of the disk.
type Files interface {
	// Writable returns the absolute form of path, or why nothing may be written there.
	Writable(path string) (string, error)
	Write(path string, data []byte) error
	// Read refuses a file of more than limit bytes.
	Read(path string, limit int) ([]byte, error)
}

// Find returns the operation of that name, or nil.
func Find(name string) Operation {
	for _, list := range [][]Operation{Operations, hostOperations} {
		for _, op := range list {
			if op.Describe().Name == name {
				return op
			}
		}
	}
	return nil
}

// Describe implements Operation.
func (op *Op[In, Out]) Describe() Spec { return op.Spec }

// Input implements Operation.
func (op *Op[In, Out]) Input() reflect.Type { return reflect.TypeFor[In]() }

// Output implements Operation.
func (op *Op[In, Out]) Output() reflect.Type { return reflect.TypeFor[Out]() }

// Decode reads an input as a host takes it, which is without paths.
func (op *Op[In, Out]) Decode(input json.RawMessage) (*In, error) {
	in, err := op.decode(input)
	if err != nil {
		return nil, err
	}
	return in, codec.RefusePaths(reflect.ValueOf(in).Elem())
}

func (op *Op[In, Out]) decode(input json.RawMessage) (*In, error) {
	in := new(In)
	if err := codec.DecodeStrict(input, in); err != nil {
		return nil, err
	}
	if conditions := ConditionsOf(in); conditions != nil {
		if err := conditions.Check(); err != nil {
			return nil, err
		}
	}
	if op.Check != nil {
		if err := op.Check(in); err != nil {
			return nil, err
		}
	}
	return in, nil
}

// Validate implements Operation.
func (op *Op[In, Out]) Validate(input json.RawMessage) error {
	_, err := op.decode(input)
	return err
}

// Deadline implements Operation.
func (op *Op[In, Out]) Deadline(input json.RawMessage) (time.Duration, error) {
	in, err := op.Decode(input)
	if err != nil {
		return 0, err
	}
	return op.WholeLimit(in), nil
}

// WholeLimit is TimeLimit, and the time to set up the input's conditions.
func (op *Op[In, Out]) WholeLimit(in *In) time.Duration {
	if ConditionsOf(in) != nil {
		return op.TimeLimit(in) + 2*SetUpTime
	}
	return op.TimeLimit(in)
}

// TimeLimit says how long a call with this input may take.
func (op *Op[In, Out]) TimeLimit(in *In) time.Duration {
	limit := op.Timeout
	if limit == 0 {
		limit = DefaultTimeout
	}
	if target := TargetOf(in); target.TimeoutMs > 0 {
		limit = Millis(target.TimeoutMs)
	}
	if waiter, ok := any(in).(interface{ Wait() time.Duration }); ok {
		limit += waiter.Wait()
	}
	return limit
}

// Call runs the operation with its own types.
func (op *Op[In, Out]) Call(ctx context.Context, caller Caller, in *In) (*Out, error) {
	input, err := codec.Marshal(in)
	if err != nil {
		return nil, AsError(err)
	}
	output, err := caller.Call(ctx, op.Name, input)
	if err != nil {
		return nil, err
	}
	out := new(Out)
	if err := codec.Unmarshal(output, out); err != nil {
		return nil, errs.Errorf(errs.OutcomeUnknown, "the answer to %s is unreadable: %v", op.Name, err).WithHint(errs.HintReinstall)
	}
	return out, nil
}

// Run implements Operation.
func (op *Op[In, Out]) Run(ctx context.Context, caller Caller, files Files, input json.RawMessage) (Result, error) {
	in, err := op.decode(input)
	if err != nil {
		return Result{}, err
	}
	if conditions := ConditionsOf(in); conditions != nil {
		if err := conditions.readFiles(files); err != nil {
			return Result{}, err
		}
	}
	var store func(*Out) error
	if op.UseFiles != nil {
		if store, err = op.UseFiles(files, in); err != nil {
			return Result{}, err
		}
	}
	out, err := op.Call(ctx, caller, in)
	if err == nil && store != nil {
		err = store(out)
	}
	if err != nil {
		return Result{}, err
	}
	whole := *out
	return Result{Value: out, Render: func(text *render.Text) {
		*out = whole // An earlier rendering, to another budget, may have cut it.
		if about, ok := any(out).(AboutPage); ok {
			about.Page().caution(text)
		}
		op.Render(text, in, out)
	}}, nil
}
