package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/render"
	"tabwire/nmhost/internal/front/files"
	"tabwire/nmhost/internal/repro"
)

const (
	patience  = 15 * time.Second
	reproFile = "repros/checkout.json"
	testFile  = "tests/checkout.spec.ts"
)

// Tour takes the shop, which is loading in the browser's active tab, from its bug to a test.
type Tour struct {
	Shop    *Shop
	Browser api.Caller
	// Click presses the mouse at a point of the page, as a person would: not through Tabwire.
	Click func(ctx context.Context, x, y int) error
	Show  func(func(*render.Text)) error
}

// A scene is one command of the tour. It gives what to print, and whether that is what the shop's bug must give.
type scene struct {
	purpose, command string
	play             func(ctx context.Context) (body func(*render.Text), worked bool, err error)
}

// Run shows each call as the command it is, and fails at the first that does not do its job.
func (t Tour) Run(ctx context.Context) error {
	project := files.Memory{}
	repros := repro.Service{Browser: t.Browser, Named: project, Files: project}
	if err := t.hitTheBug(ctx, repros); err != nil {
		return fmt.Errorf("the demo failed: %w", err)
	}
	for _, s := range t.scenes(repros, project) {
		body, worked, err := s.play(ctx)
		if err != nil {
			return fmt.Errorf("the demo failed at `%s`: %w", s.command, err)
		}
		if err := t.Show(func(text *render.Text) {
			text.Note("# %s", s.purpose)
			text.Line("%s", text.Paint(render.Bold, s.command))
			body(text)
			text.Line("")
		}); err != nil {
			return err
		}
		if !worked {
			return fmt.Errorf("the demo failed: `%s` did not give what the page holds", s.command)
		}
	}
	return t.Show(func(text *render.Text) {
		text.Line("The demo kept its files in memory. An agent makes the same calls over MCP, and `nmhost install` sets that up for your everyday browser.")
	})
}

// hitTheBug returns once the trail has the error, at its original line.
func (t Tour) hitTheBug(ctx context.Context, repros repro.Service) error {
	// The shop's script writes the status once its buttons work.
	for _, selector := range []string{"#kettle", "#gift", "#checkout"} {
		var box api.BoxModel
		err := until(ctx, "the shop did not load", func() (bool, error) {
			out, err := api.Inspect.Call(ctx, t.Browser, &api.InspectInput{Element: api.Element{Selector: "body:has(#status:not(:empty)) " + selector}})
			if err == nil {
				box = out.Element.Box
			}
			return err == nil, err
		})
		if err == nil {
			err = t.Click(ctx, int(box.X+box.Width/2), int(box.Y+box.Height/2))
		}
		if err != nil {
			return err
		}
	}
	return until(ctx, "the error is not in the trail", func() (bool, error) {
		trail, err := repros.Show(ctx, api.Target{})
		return err == nil && len(trail.Symptoms) > 0 && strings.Contains(trail.Symptoms[0].Source, sourcePath), err
	})
}

func until(ctx context.Context, otherwise string, holds func() (bool, error)) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		if done, err := holds(); done {
			return nil
		} else if ctx.Err() != nil || time.Now().After(deadline) {
			return cmp.Or(ctx.Err(), err, errors.New(otherwise))
		}
	}
}

func (t Tour) scenes(repros repro.Service, project files.Memory) []scene {
	replay := func(worked func(*repro.Outcome) bool) func(context.Context) (func(*render.Text), bool, error) {
		return func(ctx context.Context) (func(*render.Text), bool, error) {
			report, err := repros.Run(ctx, []string{reproFile}, repro.RunOptions{})
			return report.Render, err == nil && worked(report.Repros[0]), err
		}
	}
	return []scene{
		{
			`Someone clicks through a shop, and "Check out" does nothing. Nobody pressed Record, and yet the steps are there.`,
			"$ nmhost repro save " + reproFile,
			func(ctx context.Context) (func(*render.Text), bool, error) {
				trail, err := repros.Save(ctx, api.Target{}, reproFile, "")
				return trail.Render, err == nil && len(trail.Steps) == 3, err
			},
		},
		{
			"A replay meets the bug again. The script is minified, but the error names its original line.", "$ nmhost repro run " + reproFile,
			replay(func(o *repro.Outcome) bool {
				return o.Verdict == repro.Fail && o.Findings[0].Entry != nil && strings.TrimSpace(o.Findings[0].Entry.Code) == faultyLine
			}),
		},
		{
			"The fix, which your agent would write. The demo has it ready.", sourcePath,
			func(context.Context) (func(*render.Text), bool, error) {
				return func(text *render.Text) {
					text.Line("%s\n%s", text.Paint(render.Red, "- "+faultyLine), text.Paint(render.Green, "+ "+fixedLine))
				}, true, t.Shop.fix()
			},
		},
		{
			"The same steps prove it.", "$ nmhost repro run " + reproFile,
			replay(func(o *repro.Outcome) bool { return o.Verdict == repro.Pass }),
		},
		{
			"And a Playwright test keeps it fixed.", fmt.Sprintf("$ nmhost repro export %s --output %s", reproFile, testFile),
			func(context.Context) (func(*render.Text), bool, error) {
				_, err := repros.Export(reproFile, testFile)
				test, _, whole := strings.Cut(string(project[testFile]), "\n});\n")
				return func(text *render.Text) {
					text.Line("%s\n});", test)
					text.Note("// The file goes on with its helpers.")
				}, whole && strings.Contains(test, "Check out"), err
			},
		},
	}
}
