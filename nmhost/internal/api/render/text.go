// Package render writes a result as text for a person or an agent, within a budget, with a page's words fenced off.
package render

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/codec"
)

// Style says who reads a rendering.
type Style struct {
	// Agent fences off text from a page, and names arguments as JSON fields instead of flags.
	Agent bool
	Color bool
	// Budget bounds the bytes of the whole text. Zero means no bound.
	Budget int
	// Structured says that the result goes along as JSON, which has to fit the budget too.
	Structured bool
	// ForTask is for the model of a task. It takes one step at a time, is not shown the header, and has actions
	// of its own instead of the operations.
	ForTask bool
}

// Text collects a rendering, line by line.
type Text struct {
	Style
	// PageID is the document that the reply is about. What came from another is marked.
	PageID string
	// Cautions are lines that the reader must not miss. They wait for the header, and stay here if there is none.
	Cautions []string
	origin   string
	out      strings.Builder
	used     int
	fenced   bool
}

// Color is an ANSI style.
type Color string

// The colours in use.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Dim    Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
	Cyan   Color = "36"
)

// closingRoom is kept free for the notes that end a reply.
const closingRoom = 1200

// Room says how many more bytes of content fit.
func (t *Text) Room() int {
	if t.Budget == 0 {
		return math.MaxInt
	}
	return max(0, t.Budget-closingRoom-t.used)
}

// Line writes Tabwire's own words. Arguments that a page can influence must be Printable.
func (t *Text) Line(format string, args ...any) {
	t.closeFence()
	t.write(t.defuse(fmt.Sprintf(format, args...)))
}

// Note writes a remark about the result.
func (t *Text) Note(format string, args ...any) {
	t.Line("%s", t.Paint(Dim, plaintext.Printable(fmt.Sprintf(format, args...))))
}

// Header names the page that a reply is about.
func (t *Text) Header(pageID, url string) {
	t.PageID = pageID
	if !t.ForTask {
		t.Note("%s %s", pageID, plaintext.OneLine(url, 200))
		t.origin = webOrigin().FindString(url)
	}
	t.WriteCautions()
}

var webOrigin = plaintext.Pattern(`^https?://[^/]+`)

// Relative spares an agent the origin that the header gave. A person keeps an address that a terminal can open.
func (t *Text) Relative(url string) string {
	path, own := strings.CutPrefix(url, t.origin)
	if t.Agent && own && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
		return path
	}
	return url
}

// WriteCautions writes those that are waiting.
func (t *Text) WriteCautions() {
	for _, caution := range t.Cautions {
		t.Line("%s", t.Paint(Yellow, caution))
	}
	t.Cautions = nil
}

// Trial returns a text with the same room left, to find out what would fit.
func (t *Text) Trial() *Text {
	return &Text{Style: t.Style, PageID: t.PageID, origin: t.origin, used: t.used, fenced: t.fenced}
}

// DocumentMark is the line to put before an item of a list when it is from another document than the item before,
// so that an error of an earlier load never passes for one of the page as it is now.
func (t *Text) DocumentMark(before, pageID string) string {
	switch {
	case before == "" || pageID == "" || pageID == before:
		return ""
	case t.PageID == "":
		return t.Paint(Dim, "-- "+pageID) + "\n"
	case pageID == t.PageID:
		return t.Paint(Dim, "-- the present load, "+pageID) + "\n"
	}
	return t.Paint(Dim, "-- an earlier load, "+pageID) + "\n"
}

// Pointer returns words that refer to the header or to an operation, for a reader who has those.
func (t *Text) Pointer(words string) string {
	if t.ForTask {
		return ""
	}
	return words
}

var fenceTag = plaintext.Pattern(`(?i)<([\s\pZ\p{Cf}/]*page-text)`)

// defuse keeps text from opening or closing the fence.
func (t *Text) defuse(text string) string {
	if t.Agent && strings.Contains(text, "<") {
		return fenceTag().ReplaceAllString(text, "‹$1")
	}
	return text
}

// Fitting says how many of the items fit as JSON, which can be far longer than their text. The first
// always does, so that paging advances.
func Fitting[T any](text *Text, items []T) int {
	if !text.Structured {
		return len(items)
	}
	room := text.Room()
	for i, item := range items {
		data, _ := codec.Marshal(item)
		if room -= len(data) + 1; room < 0 {
			return max(i, 1)
		}
	}
	return len(items)
}

// FromPage writes Printable text that a page made, and reports whether it fit.
func (t *Text) FromPage(text string) bool {
	if text = t.defuse(text); len(text) >= t.Room() {
		return false
	}
	if t.Agent && !t.fenced {
		t.write("<page-text>")
		t.fenced = true
	}
	t.write(text)
	return true
}

// Cut shortens text so that it takes at most room bytes once it is written, and marks the cut.
func (t *Text) Cut(text string, room int) string {
	text = plaintext.CutBytes(text, room)
	if written := t.defuse(text); len(written) > room {
		return plaintext.CutBytes(written, room)
	}
	return text
}

// Arg spells an argument as the reader would pass it.
func (t *Text) Arg(name string, value any) string {
	switch {
	case t.Agent:
		return fmt.Sprintf("%s=%v", name, value)
	case value == true:
		return "--" + FlagName(name)
	default:
		return fmt.Sprintf("--%s %v", FlagName(name), value)
	}
}

// Paint colours text for a terminal.
func (t *Text) Paint(color Color, text string) string {
	if !t.Color || color == Plain {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

func (t *Text) String() string {
	t.closeFence()
	return t.out.String()
}

func (t *Text) closeFence() {
	if t.fenced {
		t.fenced = false
		t.write("</page-text>")
	}
}

func (t *Text) write(line string) {
	t.out.WriteString(line)
	t.out.WriteByte('\n')
	t.used += len(line) + 1
}

// FlagName is the CLI's name for an input field.
func FlagName(field string) string {
	if field == "pageId" {
		return "page"
	}
	var name strings.Builder
	for _, r := range field {
		if unicode.IsUpper(r) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}
