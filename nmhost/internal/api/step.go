package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/codec"
)

// StepAction is what a Step does.
type StepAction string

// Enum lists the values.
func (StepAction) Enum() []string {
	return []string{"click", "hover", "fill", "type", "press", "select", "check", "scroll", "drag", "upload", "dialog", "wait", "reload"}
}

// MouseButton is the button of a click.
type MouseButton string

// Enum lists the values.
func (MouseButton) Enum() []string { return []string{"left", "right", "middle"} }

// Direction is where a scroll goes.
type Direction string

// Enum lists the values.
func (Direction) Enum() []string { return []string{"up", "down", "left", "right"} }

// Step is one action of a batch. Its fields keep an empty text apart from none, and false apart from unsaid.
type Step struct {
	Action StepAction `json:"action"`
	Element
	Within    []Ancestor   `json:"within,omitempty" wire:"true" help:"What the element is in, outermost first"`
	Nth       int          `json:"nth,omitempty" wire:"true" help:"Which of several matches, from 1"`
	X         *float64     `json:"x,omitempty" help:"click, hover, drag: px from the element's or viewport's top left"`
	Y         *float64     `json:"y,omitempty" help:"For a corner give 1,1"`
	Text      *string      `json:"text,omitempty" help:"fill (replaces), type (key by key), dialog, wait"`
	Typed     bool         `json:"typed,omitempty" wire:"true" help:"fill: key by key"`
	Key       string       `json:"key,omitempty" help:"press: Enter, Control+a"`
	Button    MouseButton  `json:"button,omitempty"`
	Count     int          `json:"count,omitempty" max:"3" help:"2: double click"`
	Modifiers []string     `json:"modifiers,omitempty" help:"click: Alt, Control, Meta, Shift"`
	Options   []string     `json:"options,omitzero" help:"select: labels or values"`
	Checked   *bool        `json:"checked,omitempty"`
	Direction Direction    `json:"direction,omitempty" help:"scroll"`
	Pages     float64      `json:"pages,omitempty"`
	Pixels    int          `json:"pixels,omitempty"`
	To        *Destination `json:"to,omitempty" help:"drag: an element, an offset or both"`
	Paths     []string     `json:"paths,omitempty" path:"true" help:"upload"`
	Files     []Upload     `json:"files,omitzero" wire:"true" help:"upload: the files themselves"`
	Accept    *bool        `json:"accept,omitempty" help:"dialog"`
	URL       string       `json:"url,omitempty" help:"wait: part of the URL"`
	Gone      bool         `json:"gone,omitempty" help:"wait: until it is not there"`
	TimeoutMs int          `json:"timeoutMs,omitempty" max:"120000"`
}

// Destination is where a drag ends. X and Y are as in a Step. DX and DY go from there, or else from the start.
type Destination struct {
	Ref      int        `json:"ref,omitempty"`
	Selector string     `json:"selector,omitempty"`
	Role     string     `json:"role,omitempty"`
	Name     string     `json:"name,omitempty"`
	Within   []Ancestor `json:"within,omitempty" wire:"true"`
	Nth      int        `json:"nth,omitempty" wire:"true"`
	X        *float64   `json:"x,omitempty"`
	Y        *float64   `json:"y,omitempty"`
	DX       float64    `json:"dx,omitempty" signed:"true"`
	DY       float64    `json:"dy,omitempty" signed:"true"`
}

func (d *Destination) check() *errs.Error {
	if reflect.ValueOf(*d).IsZero() {
		return errs.Errorf(errs.InvalidInput, "to needs ref, selector, role, name, x and y, dx or dy")
	}
	return cmp.Or(checkPlace(d.element(), d.X, d.Y), checkNarrowing(d.element(), d.Within, d.Nth))
}

func (d *Destination) element() Element {
	return Element{Ref: d.Ref, Selector: d.Selector, Role: d.Role, Name: d.Name}
}

// Ancestor narrows the search for an element to what lies within it. All that it gives must hold.
type Ancestor struct {
	Role     string `json:"role,omitempty"`
	Name     string `json:"name,omitempty"`
	Text     string `json:"text,omitempty" help:"A text that it contains"`
	Selector string `json:"selector,omitempty"`
	Frame    bool   `json:"frame,omitempty" help:"It is the iframe that selector matches, and the search goes on in its document"`
}

func checkNarrowing(element Element, within []Ancestor, nth int) *errs.Error {
	if (len(within) > 0 || nth > 0) && (element == Element{} || element.Ref != 0) {
		return errs.Errorf(errs.InvalidInput, "within and nth narrow a selector, a role or a name")
	}
	for _, ancestor := range within {
		if strings.TrimSpace(ancestor.Selector) == "" && (ancestor.Frame || strings.TrimSpace(ancestor.Role) == "") {
			return errs.Errorf(errs.InvalidInput, "each of within needs a role or a selector, and a frame a selector")
		}
	}
	return nil
}

// checkPlace lets an element do with one coordinate, since the other is then its middle.
func checkPlace(element Element, x, y *float64) *errs.Error {
	if element == (Element{}) && (x == nil) != (y == nil) {
		return errs.Errorf(errs.InvalidInput, "a point in the viewport needs both x and y")
	}
	return element.check()
}

// UnmarshalJSON also takes a bare ref or selector.
func (d *Destination) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, &d.Selector)
	case '{':
		type fields Destination
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		return decoder.Decode((*fields)(d))
	default:
		return json.Unmarshal(data, &d.Ref)
	}
}

// Upload is a file as the socket carries it.
type Upload struct {
	Name     string `json:"name"`
	MimeType string `json:"mimeType,omitempty"`
	Data     []byte `json:"data,omitempty" help:"In base64"`
}

// fields names what an action takes besides timeoutMs, within, nth and typed. Of each group in needs, a step must have one.
func (a StepAction) fields() (needs [][]string, optional []string) {
	target := []string{"ref", "selector", "role", "name"}
	place := slices.Concat(target, []string{"x", "y"})
	switch a {
	case "click":
		return [][]string{place}, []string{"button", "count", "modifiers"}
	case "hover":
		return [][]string{place}, nil
	case "fill":
		return [][]string{target, {"text"}}, nil
	case "type":
		return [][]string{{"text"}}, target
	case "press":
		return [][]string{{"key"}}, target
	case "select":
		return [][]string{target, {"options"}}, nil
	case "check":
		return [][]string{target}, []string{"checked"}
	case "scroll":
		return [][]string{append([]string{"direction"}, target...)}, []string{"pages", "pixels"}
	case "drag":
		return [][]string{place, {"to"}}, nil
	case "upload":
		return [][]string{target, {"paths", "files"}}, nil
	case "dialog":
		return [][]string{{"accept"}}, []string{"text"}
	case "reload":
		return nil, nil
	default:
		return [][]string{{"text", "selector", "ref", "role", "name", "url", "timeoutMs"}}, []string{"gone"}
	}
}

func (a StepAction) takes() []string {
	needs, optional := a.fields()
	return slices.Concat(slices.Concat(needs...), optional)
}

// HasRef reports whether the step is good for one document only.
func (s *Step) HasRef() bool { return s.Ref != 0 || s.To != nil && s.To.Ref != 0 }

// given names the fields that the step sets, besides its action.
func (s *Step) given() []string {
	var names []string
	value := reflect.ValueOf(s).Elem()
	for _, field := range codec.Fields(value.Type()) {
		if field.Name != "action" && !value.FieldByIndex(field.Index).IsZero() {
			names = append(names, field.Name)
		}
	}
	return names
}

func (s *Step) check() *errs.Error {
	needs, _ := s.Action.fields()
	takes, given := s.Action.takes(), s.given()
	for _, name := range given {
		if !slices.Contains(takes, name) && !slices.Contains([]string{"timeoutMs", "within", "nth", "typed"}, name) {
			return errs.Errorf(errs.InvalidInput, "it takes no %s", name).WithHint("Its fields are: " + cmp.Or(strings.Join(takes, ", "), "timeoutMs") + ".")
		}
	}
	for _, group := range needs {
		if !slices.ContainsFunc(group, func(name string) bool { return slices.Contains(given, name) }) {
			return errs.Errorf(errs.InvalidInput, "it needs %s", strings.Join(group, " or "))
		}
	}
	if failure := cmp.Or(checkPlace(s.Element, s.X, s.Y), checkNarrowing(s.Element, s.Within, s.Nth)); failure != nil {
		return failure
	}
	if s.To != nil {
		return s.To.check()
	}
	return s.checkValues()
}

func (s *Step) checkValues() *errs.Error {
	switch {
	case s.Pages < 0:
		return errs.Errorf(errs.InvalidInput, "pages must not be negative")
	case s.Pages != 0 && s.Pixels != 0:
		return errs.Errorf(errs.InvalidInput, "give pages or pixels, not both")
	case s.Direction == "" && (s.Pages != 0 || s.Pixels != 0):
		return errs.Errorf(errs.InvalidInput, "it needs direction")
	case s.Action == "wait" && s.Text != nil && strings.TrimSpace(*s.Text) == "":
		return errs.Errorf(errs.InvalidInput, "text is empty")
	case s.Gone && s.Text == nil && s.Element == Element{} && s.URL == "":
		return errs.Errorf(errs.InvalidInput, "gone needs text, an element or url")
	case s.Typed && s.Action != "fill":
		return errs.Errorf(errs.InvalidInput, "typed is for fill")
	case (s.Action == "type" || s.Typed) && plaintext.Length(*s.Text) > MaxTypedChars:
		return errs.Errorf(errs.TooLarge, "text has more than %d characters", MaxTypedChars).WithHint("Use fill for a long text.")
	}
	return nil
}
