package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

const (
	shownComponents = 6
	// The nearest components have their props and state in full, and the others in brief.
	fullComponents   = 2
	fullValuesChars  = 600
	briefValuesChars = 80
	// shownFolded bounds the names in the line that stands for a section's folded items.
	shownFolded = 6
)

func renderInspect(text *render.Text, _ *InspectInput, out *InspectResult) {
	if text.Agent {
		text.Header(out.PageID, out.URL)
	}
	if out.Element != nil {
		out.Element.render(text)
	}
	if out.Vitals != nil {
		out.Vitals.render(text)
	}
	for _, missing := range out.Missing {
		text.Note("Missing: %s", plaintext.OneLine(missing, 250))
	}
}

func (e *Inspection) render(text *render.Text) {
	title := fmt.Sprintf("[%d] %s", e.Ref, plaintext.OneLine(e.Label, 200))
	if e.Frame != 0 {
		title += fmt.Sprintf(" (frame %d)", e.Frame)
	}
	text.FromPage(text.Paint(render.Bold, title) + "\n" + plaintext.OneLine(e.Tag, 600) + "\nbox: " + plaintext.OneLine(e.Box.line(), 300))
	for _, finding := range e.Findings {
		text.FromPage(text.Paint(render.Yellow, "! "+plaintext.OneLine(finding, 400)))
	}
	left := 0
	fitFolded(text, "components", &e.Components, shownComponents, &left)
	fitFolded(text, "listeners", &e.Listeners, len(e.Listeners), &left)
	if len(e.Styles) > 0 {
		var styles []string
		for _, name := range slices.Sorted(maps.Keys(e.Styles)) {
			styles = append(styles, name+": "+e.Styles[name])
		}
		text.FromPage(text.Paint(render.Cyan, "styles:") + " " + text.Cut(plaintext.OneLine(strings.Join(styles, "; "), text.Room()), text.Room()/2))
	}
	fitSection(text, "rules, strongest first", &e.Rules, StyleRule.line, &left)
	if left > 0 {
		text.Note("%d more did not fit. `nmhost inspect --ref %d` prints all.", left, e.Ref)
	}
}

// fitSection writes a titled list, drops from it what does not fit and adds that to left.
func fitSection[T any](text *render.Text, title string, items *[]T, line func(T) string, left *int) {
	heading := text.Paint(render.Cyan, title+":") + "\n"
	for i, item := range *items {
		if !text.FromPage(heading + "  " + plaintext.OneLine(line(item), 2000)) {
			*left += len(*items) - i
			*items = (*items)[:i]
			return
		}
		heading = ""
	}
}

// foldable is an item that may be a library's.
type foldable interface {
	// line is told how many of the developer's own come before.
	line(rank int) string
	// folded names it in a word, or gives "" if it is the developer's own.
	folded() string
}

// fitFolded is fitSection with one last line for the libraries' items, which stay in the list, as do the
// developer's own past the limit.
func fitFolded[T foldable](text *render.Text, title string, items *[]T, limit int, left *int) {
	var lines, names []string
	var at []int
	folded := 0
	for i, item := range *items {
		if name := item.folded(); name != "" {
			if folded++; !slices.Contains(names, name) {
				names = append(names, name)
			}
		} else if len(lines) < limit {
			lines, at = append(lines, item.line(len(lines))), append(at, i)
		}
	}
	if len(names) > shownFolded {
		names = append(names[:shownFolded], "…")
	}
	if folded > 0 {
		lines = append(lines, fmt.Sprintf("… %d of libraries: %s", folded, plaintext.OneLine(strings.Join(names, ", "), 200)))
	}
	dropped := 0
	if fitSection(text, title, &lines, func(line string) string { return line }, &dropped); len(lines) < len(at) {
		*left += len(*items) - at[len(lines)]
		*items = (*items)[:at[len(lines)]]
	}
}

func (c Component) folded() string {
	if !c.Library {
		return ""
	}
	return "<" + c.Name + ">"
}

func (l Listener) folded() string {
	switch {
	case !l.Library:
		return ""
	case l.On != "":
		return l.Type + " on " + l.On
	}
	return l.Type
}

func (b BoxModel) line() string {
	line := fmt.Sprintf("%g×%g at %g,%g", b.Width, b.Height, b.X, b.Y)
	for _, edge := range [][2]string{{"margin", b.Margin}, {"border", b.Border}, {"padding", b.Padding}} {
		if edge[1] != "0px" {
			line += "; " + edge[0] + " " + edge[1]
		}
	}
	return line
}

func (c Component) line(rank int) string {
	room := briefValuesChars
	if rank < fullComponents {
		room = fullValuesChars
	}
	return c.Framework + " <" + c.Name + ">" + placeSuffix(c.Source) +
		valuesSuffix("props", c.Props, room) + valuesSuffix("state", c.State, room) + valuesSuffix("context", c.Context, room)
}

// valuesSuffix shortens the longest values first, so that one large object does not crowd out the rest.
func valuesSuffix(title string, values map[string]string, room int) string {
	if len(values) == 0 {
		return ""
	}
	for each := room; ; each = each * 3 / 4 {
		var fields []string
		for _, name := range slices.Sorted(maps.Keys(values)) {
			fields = append(fields, name+": "+plaintext.OneLine(values[name], each))
		}
		if all := strings.Join(fields, ", "); plaintext.Length(all) <= room || each < 20 {
			return " " + title + " {" + plaintext.Cut(all, room) + "}"
		}
	}
}

func (l Listener) line(int) string {
	line := l.Type
	if len(l.Flags) > 0 {
		line += " [" + strings.Join(l.Flags, ", ") + "]"
	}
	if l.On != "" {
		line += " on " + l.On
	}
	return line + ": " + plaintext.OneLine(l.Code, 100) + placeSuffix(l.Source)
}

func (r StyleRule) line() string {
	var line strings.Builder
	line.WriteString(r.Selector + placeSuffix(r.Source))
	if r.InheritedFrom != "" {
		line.WriteString(" inherited from " + r.InheritedFrom)
	}
	line.WriteString(" {")
	for _, declaration := range r.Declarations {
		line.WriteString(" " + declaration.Name + ": " + declaration.Value)
		if declaration.Important {
			line.WriteString(" !important")
		}
		if declaration.Overridden {
			line.WriteString(" (overridden)")
		}
		line.WriteString(";")
	}
	return line.String() + " }"
}

func placeSuffix(position *Position) string {
	if position == nil {
		return ""
	}
	return " (" + position.short() + ")"
}

func (v *Vitals) render(text *render.Text) {
	// The bounds of good and poor are those of the Web Vitals programme.
	for _, vital := range []struct {
		name, unit string
		measure    *Measure
		good, poor float64
	}{
		{"TTFB", " ms", v.TTFB, 800, 1800},
		{"FCP", " ms", v.FCP, 1800, 3000},
		{"LCP", " ms", v.LCP, 2500, 4000},
		{"CLS", "", v.CLS, 0.1, 0.25},
		{"INP", " ms", v.INP, 200, 500},
	} {
		if vital.measure == nil {
			continue
		}
		rating := text.Paint(render.Green, "good")
		if vital.measure.Value > vital.poor {
			rating = text.Paint(render.Red, "poor")
		} else if vital.measure.Value > vital.good {
			rating = text.Paint(render.Yellow, "needs work")
		}
		text.FromPage(strings.TrimSpace(fmt.Sprintf("%s %g%s (%s) %s",
			vital.name, vital.measure.Value, vital.unit, rating, plaintext.OneLine(vital.measure.Cause, 200))))
	}
	if v.LongTaskCount == 0 {
		text.FromPage("no long tasks")
	}
	left := 0
	fitSection(text, plaintext.Count(v.LongTaskCount, "long task", "long tasks"), &v.LongTasks, Stretch.line, &left)
	fitSection(text, "slowest resources", &v.SlowestResources, Stretch.line, &left)
}

func (s Stretch) line() string {
	return fmt.Sprintf("%d ms from %d ms %s", s.DurationMs, s.StartMs, plaintext.Cut(s.URL, 200))
}
