package host

import "tabwire/nmhost/internal/redact"

type masking struct{}

// mask returns the Masker for the current settings.
func (h *Host) mask() *redact.Masker { return nil }
