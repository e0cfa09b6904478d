package trail

import (
	"slices"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

// masked gives a deed as the first of its ways that quotes no secret, since a masked name would match nothing.
func masked(deed wire.Deed, mask *redact.Masker) (step, bool) {
	isMasked := func(text string) bool { return mask.Text(text) != text }
	index := slices.IndexFunc(deed.Ways, func(way api.Step) bool { return !slices.ContainsFunc(quotedBy(way), isMasked) })
	if index < 0 {
		return step{}, false
	}
	s := step{Step: deed.Ways[index], time: deed.Time, end: max(deed.Time, deed.End), secret: deed.Secret, run: deed.Run, aside: deed.Aside, idle: deed.Idle}
	if s.secret = s.secret || s.Text != nil && mask.Page("").Value("textbox", deed.Label, *s.Text) != *s.Text; s.secret {
		s.Text = nil
	}
	return s, true
}

// quotedBy lists what a step has from the page.
func quotedBy(s api.Step) []string {
	texts, ancestors := append([]string{s.Name, s.Selector}, s.Options...), s.Within
	if s.To != nil {
		texts, ancestors = append(texts, s.To.Name, s.To.Selector), slices.Concat(ancestors, s.To.Within)
	}
	for _, ancestor := range ancestors {
		texts = append(texts, ancestor.Name, ancestor.Text, ancestor.Selector)
	}
	return texts
}
