// Package repro saves a tab's trail as a file, and replays such a file to tell whether its bug is still there.
// It reaches the browser only through the operations.
package repro

import (
	"context"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal"
)

// Service does what `nmhost repro` and the tool of that name offer.
type Service struct {
	Browser api.Caller
	// Named reads and writes the files that the caller names, and Files those that a repro names.
	Named, Files api.Files
	// Throwaway runs use with a headless browser that holds nothing of the user's.
	Throwaway func(ctx context.Context, use func(context.Context, api.Caller) error) error
	// Elsewhere says that Browser is another machine's, so that a throwaway one here cannot stand in for it.
	Elsewhere bool
	// Journal, if set, keeps the verdicts of Run.
	Journal *journal.Service
}

// Action is what to do with a repro.
type Action string

// Enum lists the values.
func (Action) Enum() []string { return []string{"show", "save", "run", "export"} }

// Input is the input of the MCP tool.
type Input struct {
	Action Action `json:"action"`
	File   string `json:"file,omitempty"`
	Expect string `json:"expect,omitempty" help:"save: text shown once it is fixed"`
	Output string `json:"output,omitempty" help:"export: a Playwright spec"`
	RunOptions
}

// Do performs one action.
func (s Service) Do(ctx context.Context, in Input) (api.Result, error) {
	if in.Action != "show" && in.File == "" {
		return api.Result{}, errs.Errorf(errs.InvalidInput, "%s needs file", in.Action).WithHint("Give a path in the project, such as repros/cart.json.")
	}
	switch in.Action {
	case "show":
		return resultOf(s.Show(ctx, in.Target))
	case "save":
		return resultOf(s.Save(ctx, in.Target, in.File, in.Expect))
	case "export":
		return resultOf(s.Export(in.File, in.Output))
	default:
		return resultOf(s.Run(ctx, []string{in.File}, in.RunOptions))
	}
}

func resultOf[T renderer](value T, err error) (api.Result, error) {
	if err != nil {
		return api.Result{}, err
	}
	return api.Result{Value: value, Render: value.Render}, nil
}
