package api

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api/render"
)

// Level is how grave an entry is.
type Level string

// The levels that Go code tells apart.
const (
	LevelDebug Level = "debug"
	LevelLog   Level = "log"
	LevelWarn  Level = "warn"
	LevelError Level = "error"
)

// Enum lists the values.
func (Level) Enum() []string { return []string{"debug", "log", "info", "warn", "error"} }

func (l Level) color() render.Color {
	switch l {
	case LevelError:
		return render.Red
	case LevelWarn:
		return render.Yellow
	case LevelDebug:
		return render.Dim
	}
	return render.Plain
}

// Kind is where an entry came from.
type Kind string

// KindConsole marks a call of a console method.
const KindConsole Kind = "console"

// KindServer marks what a dev server printed. No page may claim it.
const KindServer Kind = "server"

// Enum lists the values.
func (Kind) Enum() []string {
	return []string{"console", "exception", "rejection", "resource", "network", "csp", "navigation", "browser", "server", "probe"}
}

// Position is a place in a source file. Lines and columns count from 1.
type Position struct {
	URL    string `json:"url"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// StackFrame is one call in a stack.
type StackFrame struct {
	Function string `json:"function"`
	Position
	Library bool `json:"library,omitempty" help:"In node_modules, or on its source map's ignoreList"`
	Cause   int  `json:"cause,omitempty" help:"After the error's own frames come those of its causes, which count from 1"`
}

// FirstOwn returns the index of the first frame that is not a library's, or -1.
func FirstOwn(frames []StackFrame) int {
	return slices.IndexFunc(frames, func(frame StackFrame) bool { return !frame.Library })
}

// Entry is one thing that a page logged or suffered.
type Entry struct {
	Seq    int64             `json:"seq" help:"Counts up per tab, across reloads"`
	Time   stamp.Time        `json:"time"`
	PageID string            `json:"pageId"`
	Level  Level             `json:"level"`
	Kind   Kind              `json:"kind"`
	Text   string            `json:"text" help:"At most 2,000 characters"`
	Source *Position         `json:"source,omitempty" help:"The call site: the first frame that is not a library's"`
	Stack  []StackFrame      `json:"stack,omitempty" help:"For errors, warnings and traces"`
	Frame  int               `json:"frame,omitempty" help:"The frameId, when a frame logged it"`
	Code   string            `json:"code,omitempty" help:"For an error, the original line of the stack's first frame that is not a library's"`
	Locals map[string]string `json:"locals,omitempty" help:"Under a probe for errors, the variables of the app's own frame when the error was thrown"`
	// Unmapped is the host's means to find the original positions, while the entry is in its buffer.
	Unmapped any `json:"-"`
}

// Capture says what the buffers cover, so that an empty answer never passes for "no errors".
type Capture struct {
	Since stamp.Time `json:"since" help:"When capture began"`
	Gaps  []string   `json:"gaps" help:"What capture could not see"`
}

// shownFrames bounds the stack in the text; the JSON form has all of it.
const shownFrames = 5

// shownCauseFrames bounds the stack of each cause.
const shownCauseFrames = 2

// shownLibraryFrames bounds a stack without the developer's own code, such as that of a framework's warning.
const shownLibraryFrames = 2

// RenderEntries writes entries with repeats grouped, and returns how many of them fit.
func RenderEntries(text *render.Text, entries []Entry) int {
	entries = entries[:render.Fitting(text, entries)]
	shown, pageID := 0, text.PageID
	for shown < len(entries) {
		entry, repeats := entries[shown], 1
		for shown+repeats < len(entries) && sameMessage(entry, entries[shown+repeats]) {
			repeats++
		}
		lines := text.DocumentMark(pageID, entry.PageID) + entryLines(text, entry, repeats)
		pageID = entry.PageID
		if shown == 0 {
			// The first must always fit, or a reader that pages through them would never advance.
			lines = text.Cut(lines, text.Room()-1)
		}
		if !text.FromPage(lines) {
			break
		}
		shown += repeats
	}
	return shown
}

func sameMessage(a, b Entry) bool {
	sameSource := a.Source == b.Source || a.Source != nil && b.Source != nil && *a.Source == *b.Source
	return sameSource && a.Text == b.Text && a.Level == b.Level && a.Kind == b.Kind &&
		a.PageID == b.PageID && a.Frame == b.Frame && maps.Equal(a.Locals, b.Locals)
}

func entryLines(text *render.Text, entry Entry, repeats int) string {
	label := string(entry.Level)
	if entry.Kind != KindConsole {
		label += " " + string(entry.Kind)
	}
	if entry.Frame != 0 {
		label += fmt.Sprintf(" (frame %d)", entry.Frame)
	}
	if repeats > 1 {
		label += fmt.Sprintf(" ×%d", repeats)
	}
	// Indenting keeps a page from passing a line off as an entry of its own.
	line := text.Paint(render.Dim, "#"+strconv.FormatInt(entry.Seq, 10)) + " " + text.Paint(entry.Level.color(), label) + ": " +
		strings.ReplaceAll(plaintext.Printable(entry.Text), "\n", "\n  ")
	if len(entry.Stack) > 0 {
		return line + text.Paint(render.Dim, StackLines(entry.Stack, entry.Code)) + LocalsLine(entry.Locals)
	}
	if entry.Source != nil {
		line += text.Paint(render.Dim, "  ("+entry.Source.short()+")"+codeLine(entry.Code))
	}
	return line + LocalsLine(entry.Locals)
}

// StackLines writes a stack, each line after a line break, with code under the first of the developer's own
// frames. The frames of each cause follow.
func StackLines(stack []StackFrame, code string) string {
	lines := ""
	for len(stack) > 0 {
		cause, limit := stack[0].Cause, shownFrames
		end := slices.IndexFunc(stack, func(frame StackFrame) bool { return frame.Cause != cause })
		if end < 0 {
			end = len(stack)
		}
		if cause > 0 {
			lines += fmt.Sprintf("\n    cause %d:", cause)
			limit = shownCauseFrames
		}
		lines += frameLines(stack[:end], code, limit)
		if FirstOwn(stack[:end]) >= 0 {
			code = ""
		}
		stack = stack[end:]
	}
	return lines
}

// frameLines folds library frames away, unless there are no others.
func frameLines(stack []StackFrame, code string, limit int) string {
	var lines strings.Builder
	next, firstOwn := 0, FirstOwn(stack)
	if firstOwn < 0 {
		limit = shownLibraryFrames
	}
	for shown := 0; next < len(stack) && shown < limit; {
		if frame := stack[next]; !frame.Library || firstOwn < 0 {
			lines.WriteString("\n    at " + strings.TrimSpace(plaintext.OneLine(frame.Function, 80)+" "+frame.short()))
			if next == firstOwn {
				lines.WriteString(codeLine(code))
			}
			next, shown = next+1, shown+1
			continue
		}
		folded := FirstOwn(stack[next:])
		if folded < 0 {
			folded = len(stack) - next
		}
		lines.WriteString("\n    … " + plaintext.Count(folded, "library frame", "library frames"))
		next += folded
	}
	if next < len(stack) {
		fmt.Fprintf(&lines, "\n    … %d more", len(stack)-next)
	}
	return lines.String()
}

func codeLine(code string) string {
	if code == "" {
		return ""
	}
	return "\n      > " + plaintext.OneLine(code, MaxEntryChars)
}

// short leaves out the origin and the query, which repeat on every line and locate no file.
func (p Position) short() string {
	if p.Line == 0 {
		return p.FileAndLine()
	}
	return p.FileAndLine() + ":" + strconv.Itoa(p.Column)
}

// FileAndLine is short without the column.
func (p Position) FileAndLine() string {
	file, _, _ := strings.Cut(p.URL, "?")
	if scheme, rest, ok := strings.Cut(file, "://"); ok && strings.HasPrefix(scheme, "http") {
		if slash := strings.Index(rest, "/"); slash >= 0 {
			file = rest[slash:]
		}
	}
	if p.Line == 0 {
		return plaintext.OneLine(file, 160)
	}
	return plaintext.OneLine(file, 160) + ":" + strconv.Itoa(p.Line)
}

func (c Capture) render(text *render.Text) {
	for _, gap := range c.Gaps {
		text.Note("Gap: %s", plaintext.OneLine(gap, 300))
	}
}
