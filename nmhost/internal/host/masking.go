package host

import (
	"slices"
	"sync"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
)

// masking keeps the Masker, so that patterns are compiled only when they change.
type masking struct {
	mu       sync.Mutex
	patterns []string
	masker   *redact.Masker
}

// mask returns the Masker for the current settings.
func (h *Host) mask() *redact.Masker {
	current, _ := h.settings.get()
	if current.Redact.Off {
		return nil
	}
	m := &h.masking
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.masker == nil || !slices.Equal(m.patterns, current.Redact.Patterns) {
		m.patterns = current.Redact.Patterns
		m.masker, _ = redact.New(m.patterns...) // Reading the settings has checked them.
	}
	return m.masker
}

// maskResult masks what any result says about its page. Entries and requests were masked on arrival.
func (h *Host) maskResult(out any) {
	if about, ok := out.(api.AboutPage); ok {
		about.Page().URL = h.mask().URL(about.Page().URL)
	}
}

// maskError returns a masked copy, since a message may quote an address, a dialog or an exception.
func (h *Host) maskError(err error) *api.Error {
	mask, failure := h.mask(), *api.AsError(err)
	failure.Details.URL = mask.URL(failure.Details.URL)
	failure.Message, failure.Hint = mask.Text(failure.Message), mask.Text(failure.Hint)
	return &failure
}

// maskPage masks a row of the list of pages. A page without a title has its address for one.
func (h *Host) maskPage(page *api.Page) {
	mask := h.mask()
	page.URL, page.Title = mask.URL(page.URL), mask.Text(page.Title)
	for i := range page.Frames {
		page.Frames[i].URL = mask.URL(page.Frames[i].URL)
	}
}
