package api

import (
	"fmt"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
)

// Words says on one line what a step does. They quote the page.
func (s Step) Words() string {
	words := []string{string(s.Action), s.Key, string(s.Direction), string(s.Button), strings.Join(s.Modifiers, "+")}
	add := func(given bool, format string, args ...any) {
		if given {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(s.Count > 1, "×%d", s.Count)
	words = append(words, s.Place(), narrowingWords(s.Within, s.Nth))
	if s.To != nil {
		words = append(words, "to", placeWords(s.To.element(), s.To.X, s.To.Y), narrowingWords(s.To.Within, s.To.Nth))
		add(s.To.DX != 0 || s.To.DY != 0, "%+g,%+g", s.To.DX, s.To.DY)
	}
	add(s.Accept != nil && *s.Accept, "accept")
	add(s.Accept != nil && !*s.Accept, "dismiss")
	add(s.Checked != nil && !*s.Checked, "off")
	if s.Text != nil {
		words = append(words, fmt.Sprintf("text %q", plaintext.Cut(*s.Text, 100)))
	}
	add(s.Options != nil, "%q", s.Options)
	add(s.Paths != nil, "%q", s.Paths)
	add(s.URL != "", "url %s", s.URL)
	add(s.Gone, "gone")
	add(s.IsPause(), "%d ms", s.TimeoutMs)
	return plaintext.OneLine(joinWords(words), 300)
}

// IsPause reports whether the step only lets time pass.
func (s Step) IsPause() bool {
	return s.Action == "wait" && s.Text == nil && s.URL == "" && s.Element == Element{}
}

// Place says where a step acts, in the terms that outlast its document.
func (s Step) Place() string { return placeWords(s.Element, s.X, s.Y) }

func placeWords(element Element, x, y *float64) string {
	words := []string{element.Selector, element.Role}
	if element.Name != "" {
		words = append(words, fmt.Sprintf("%q", element.Name))
	}
	if x != nil && y != nil {
		words = append(words, fmt.Sprintf("at %g,%g", *x, *y))
	}
	return joinWords(words)
}

// narrowingWords names the nearest ancestor first, as in: in row with "Tea" in frame iframe[title="Cart"].
func narrowingWords(within []Ancestor, nth int) string {
	var words []string
	if nth > 0 {
		words = append(words, fmt.Sprintf("(match %d)", nth))
	}
	for _, ancestor := range slices.Backward(within) {
		words = append(words, "in")
		if ancestor.Frame {
			words = append(words, "frame")
		}
		words = append(words, placeWords(Element{Selector: ancestor.Selector, Role: ancestor.Role, Name: ancestor.Name}, nil, nil))
		if ancestor.Text != "" {
			words = append(words, fmt.Sprintf("with %q", ancestor.Text))
		}
	}
	return joinWords(words)
}

func joinWords(words []string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}
