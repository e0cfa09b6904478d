package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/loopguard"
	"tabwire/nmhost/internal/host/source"
	"tabwire/nmhost/internal/host/source/stack"
	"tabwire/nmhost/internal/wire"
)

// evalURL is the name that the page gives submitted code in stack traces.
const evalURL = "tabwire-eval"

func (h *Host) eval(ctx context.Context, target wire.Target, in *api.EvalInput) (*api.EvalResult, error) {
	program := loopguard.Prepare(in.Code)
	params := wire.EvalParams{Target: target, Frame: in.Frame, Bodies: program.Bodies, MaxBytes: api.MaxValueBytes}
	if in.Large {
		params.MaxBytes = api.MaxSavedBytes
	}
	began := time.Now()
	ran, err := wire.Eval.Call(ctx, h.Browser, params)
	if err != nil {
		return nil, err
	}
	h.trails.AddGap(ran.PageRef, api.EvalGap, began)
	hint := h.declared.hint(ran.PageID, in.Frame, ran.Text)
	h.declared.add(ran.PageID, in.Frame, program.Declared)
	frames, line := splitAtSubmitted(stack.Parse(ran.Stack))
	inner := h.mapping.Trace(source.Frame{PageID: ran.PageID, ID: in.Frame}, frames)
	inner.Start() // Its maps load while those of the logs do.
	logs := h.entriesBetween(ctx, ran.PageRef, ran.From, ran.To)
	more := max(0, h.countBetween(ran.PageRef, ran.From, ran.To)-len(logs))
	if err := evalFailure(ran, program, in, line, inner.Await(ctx)); err != nil {
		failure := ran.Failure(err)
		if hint != "" {
			failure = failure.WithHint(hint)
		}
		failure.Details.Logs, failure.Details.MoreLogs = logs, more
		return nil, failure
	}
	return &api.EvalResult{
		PageRef: ran.PageRef, Value: json.RawMessage(ran.Text), Type: plaintext.Cut(ran.Type, 20), Truncated: ran.Truncated,
		Logs: logs, MoreLogs: more,
	}, nil
}

// splitAtSubmitted returns the page's own frames above the submitted code, those of causes too, and the line of that code.
func splitAtSubmitted(frames []api.StackFrame) (inner []api.StackFrame, line int) {
	reached := map[int]bool{}
	for _, frame := range frames {
		if frame.URL == evalURL && frame.Cause == 0 && line == 0 {
			line = frame.Line
		}
		if reached[frame.Cause] = reached[frame.Cause] || frame.URL == evalURL; !reached[frame.Cause] {
			inner = append(inner, frame)
		}
	}
	return inner, line
}

func evalFailure(ran *wire.EvalResult, program loopguard.Program, in *api.EvalInput, line int, inner source.Located) error {
	limit := api.Eval.TimeLimit(in)
	switch ran.Outcome {
	case "returned":
		if json.Valid([]byte(ran.Text)) {
			return nil
		}
		return errs.Errorf(errs.EvalError, "the page answered with something that is not a value")
	case "looped":
		return errs.Errorf(errs.Timeout, "a loop in the code was still running after %v, and was stopped", limit)
	case "pending":
		return errs.Errorf(errs.Timeout, "the code was still waiting after %v, and may yet go on", limit)
	case "unparsed":
		return thrown(program.Reword(ran.Text), program.SyntaxLine, source.Located{})
	}
	return thrown(ran.Text, line, inner)
}

// thrown names the line of the submitted code, and the page's own frames above it.
func thrown(text string, line int, inner source.Located) *api.Error {
	var message strings.Builder
	message.WriteString(cmp.Or(plaintext.Cut(text, api.MaxEntryChars), "something without a message was thrown"))
	message.WriteString(api.StackLines(inner.Frames, inner.Code))
	if line > 0 {
		fmt.Fprintf(&message, "\n    at line %d", line)
	}
	failure := api.AsError(errs.Errorf(errs.EvalError, "%s", message.String()))
	failure.Details.Line = line
	return failure
}
