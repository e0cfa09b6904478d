package demo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/nmhost/internal/api"
)

const bootTimeout = 15 * time.Second

// A step is one command of the tour, and the proof that it did its job.
type step struct {
	purpose string
	command string
	op      api.Operation
	input   any
	worked  func(result any) bool
}

// Tour debugs the shop, which is loading at url in the active tab. It shows each call as the command it is,
// and fails at the first whose result is not what the shop's fault must give.
func Tour(ctx context.Context, caller api.Caller, url string, show func(func(*api.Text)) error) error {
	if err := awaitCrash(ctx, caller); err != nil {
		return fmt.Errorf("the demo failed: %w", err)
	}
	for _, s := range steps(url) {
		input, err := api.Marshal(s.input)
		if err != nil {
			return err
		}
		result, err := s.op.Run(ctx, caller, nil, input)
		if err != nil {
			return fmt.Errorf("the demo failed at `%s`: %w", s.command, err)
		}
		if err := show(func(text *api.Text) {
			text.Note("# %s", s.purpose)
			text.Line("%s", text.Paint(api.Bold, "$ "+s.command))
			result.Render(text)
			text.Line("")
		}); err != nil {
			return err
		}
		if !s.worked(result.Value) {
			return fmt.Errorf("the demo failed: `%s` did not give what the page holds", s.command)
		}
	}
	return show(func(text *api.Text) {
		text.Line("An agent makes the same calls over MCP. `nmhost install` sets this up for your everyday browser.")
	})
}

// awaitCrash asks again while the extension still sees the blank tab, or the shop has yet to fail.
func awaitCrash(ctx context.Context, caller api.Caller) error {
	for deadline := time.Now().Add(bootTimeout); ; time.Sleep(25 * time.Millisecond) {
		out, err := api.Logs.Call(ctx, caller, &api.LogsInput{Level: "error"})
		if err == nil && len(out.Entries) > 0 {
			return nil
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return cmp.Or(ctx.Err(), err, errors.New("the page's boot error was not captured"))
		}
	}
}

func steps(url string) []step {
	isShop := func(p api.Page) bool { return p.URL == url && p.Access == api.Allowed }
	isBootError := func(e api.Entry) bool { return e.Kind == "exception" && strings.Contains(e.Text, "toFixed") }
	return []step{
		{
			purpose: `A shop is stuck at "Loading…". Which tab is it?`,
			command: "nmhost pages", op: api.Pages, input: api.PagesInput{},
			worked: func(result any) bool { return slices.ContainsFunc(result.(*api.PagesResult).Pages, isShop) },
		},
		{
			purpose: "What went wrong while it booted?",
			command: "nmhost logs", op: api.Logs, input: api.LogsInput{},
			worked: func(result any) bool { return slices.ContainsFunc(result.(*api.LogsResult).Entries, isBootError) },
		},
		evalStep("Which product has no price?", `products.find(p => p.price === null).name`, "Teapot"),
		evalStep("Does a price fix it? Try it in the live page.",
			`products[1].price = 24; render(); document.querySelector("#shelf").innerText`,
			"Kettle €39.00\nTeapot €24.00\nMug €8.50"),
	}
}

func evalStep(purpose, code, want string) step {
	return step{
		purpose: purpose, command: "nmhost eval '" + code + "'", op: api.Eval, input: api.EvalInput{Code: code},
		worked: func(result any) bool {
			var got string
			return json.Unmarshal(result.(*api.EvalResult).Value, &got) == nil && got == want
		},
	}
}
