package api

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

// Probe logs values from inside the running app, without an edit.
var Probe = declare(&Op[ProbeInput, ProbeResult]{
	Spec: Spec{
		Name: "probe", Rank: 15, Summary: "Log values each time a source line runs",
		Tool: "probe", Set: SetExperiment, Alters: true,
	},
	Check:  checkProbe,
	Render: renderProbe,
})

const (
	maxExpressionBytes = 2000
	shortValue         = 100
)

// KindProbe marks what a probe logged.
const KindProbe Kind = "probe"

// ProbeInput is the input of Probe.
type ProbeInput struct {
	Target
	At     string `json:"at,omitempty" help:"src/cart.ts:42"`
	Log    string `json:"log,omitempty" help:"{sum, items}"`
	When   string `json:"when,omitempty"`
	Errors bool   `json:"errors,omitempty" help:"Add locals to uncaught errors"`
	Remove int    `json:"remove,omitempty"`
	Reset  bool   `json:"reset,omitempty"`
}

// ProbeResult is the result of Probe.
type ProbeResult struct {
	PageRef
	ID     int          `json:"id,omitempty" help:"Of the probe that the call added"`
	Probes []ProbeState `json:"probes" help:"Those in force, oldest first"`
}

// ProbeState is a probe in force.
type ProbeState struct {
	ID      int       `json:"id"`
	At      string    `json:"at" help:"As it was given, or errors"`
	Bound   bool      `json:"bound" help:"Whether the page has loaded code for it, and the browser has taken its breakpoint"`
	Hits    int       `json:"hits" help:"How often its line has run while its condition held; for errors, how many got locals"`
	Skipped int       `json:"skipped,omitempty" help:"The hits that came too fast to be logged"`
	Source  *Position `json:"source,omitempty" help:"Where it is bound"`
	Code    string    `json:"code,omitempty" help:"That line"`
	Note    string    `json:"note,omitempty" help:"Why it is not bound, or not where it was asked for"`
}

var placePattern = plaintext.Pattern(`^(.+?):(\d{1,8})(?::(\d{1,8}))?$`)

// Place reads At. Its line is 0 if At names none, and its column likewise.
func (in *ProbeInput) Place() Position {
	parts := placePattern().FindStringSubmatch(in.At)
	if parts == nil {
		return Position{}
	}
	file, _, _ := strings.Cut(strings.ReplaceAll(parts[1], `\`, "/"), "?")
	if _, address, isURL := strings.Cut(file, "://"); isURL {
		_, file, _ = strings.Cut(address, "/")
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return Position{URL: path.Clean(file), Line: line, Column: column}
}

func checkProbe(in *ProbeInput) error {
	const example = `For example, at is "src/cart.ts:42" and log is "{sum, items}".`
	invalid := func(format string, args ...any) *errs.Error { return errs.Errorf(errs.InvalidInput, format, args...) }
	in.At, in.Log, in.When = strings.TrimSpace(in.At), strings.Trim(in.Log, "; \t\r\n"), strings.Trim(in.When, "; \t\r\n")
	switch {
	case max(len(in.At), len(in.Log), len(in.When)) > maxExpressionBytes:
		return errs.Errorf(errs.TooLarge, "at, log and when may have at most %d bytes each", maxExpressionBytes)
	case in.Remove != 0 && (in.At+in.Log+in.When != "" || in.Errors || in.Reset):
		return invalid("remove takes no other field")
	case (in.At == "") != (in.Log == "") || in.At == "" && in.When != "":
		return invalid("a probe needs both at and log").WithHint(example)
	case in.At != "" && in.Place().Line == 0:
		return invalid("at is %q, and must be a file and a line, counted from 1", plaintext.Cut(in.At, 200)).WithHint(example)
	}
	return nil
}

// Words says on one line how a probe fares.
func (p ProbeState) Words() string {
	line := "probe " + strconv.Itoa(p.ID) + " " + plaintext.OneLine(p.At, 160) + ": "
	if !p.Bound {
		line += "not bound, "
	}
	line += plaintext.Count(p.Hits, "hit", "hits")
	if p.Skipped > 0 {
		line += ", " + strconv.Itoa(p.Skipped) + " of them not logged"
	}
	if p.Note != "" {
		line += ". " + plaintext.OneLine(p.Note, 600)
	}
	return line
}

func renderProbe(text *render.Text, _ *ProbeInput, out *ProbeResult) {
	text.Header(out.PageID, out.URL)
	if len(out.Probes) == 0 {
		text.Line("No probes.")
	}
	for _, probe := range out.Probes {
		inFull := out.ID == 0 || probe.ID == out.ID
		if !inFull {
			probe.Note = ""
		}
		line := probe.Words()
		if probe.ID == out.ID {
			line = "Added " + line
		}
		if inFull {
			line += codeLine(probe.Code)
		}
		text.FromPage(line)
	}
}

// LocalsLine follows an error's stack.
func LocalsLine(locals map[string]string) string {
	if len(locals) == 0 {
		return ""
	}
	// The shortest come first, so that a large object does not push the others out.
	names := slices.Sorted(maps.Keys(locals))
	slices.SortStableFunc(names, func(a, b string) int { return len(locals[a])/shortValue - len(locals[b])/shortValue })
	for i, name := range names {
		names[i] = name + " = " + locals[name]
	}
	return "\n    locals: " + plaintext.OneLine(strings.Join(names, ", "), MaxEntryChars)
}
