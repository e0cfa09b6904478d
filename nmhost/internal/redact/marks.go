package redact

import "strings"

// Mark stands where a credential was. It is legal in a URL, a header and a JSON string alike.
const Mark = "***"

// markLength measures the mark that text starts with.
func markLength(text string) int {
	const closing = len(expiringJWT) + len(timeLayout)
	switch {
	case !strings.HasPrefix(text, Mark):
		return 0
	case strings.HasPrefix(text, plainJWT):
		return len(plainJWT)
	case strings.HasPrefix(text, expiringJWT) && at(text, closing) == ')':
		return closing + 1
	}
	return len(Mark)
}

// HoldsMark reports whether a text was masked. Longer rows of stars, and Markdown's emphasis and rules, are no marks.
func HoldsMark(text string) bool {
	isText := func(c byte) bool { return isAlnum(c) || isForeign(c) }
	emphasized := false
	for i := 0; i < len(text); i++ {
		end := skip(text, i, func(c byte) bool { return c == '*' })
		if end-i == len(Mark) {
			before, after := at(text, i-1), at(text, end)
			isRule := before == '\n' && after == '\n' && !strings.HasSuffix(text[:i], "-----\n")
			if !emphasized && !isRule && !isText(before) && !isText(after) {
				return true
			}
			emphasized = !emphasized && isText(after)
		}
		i = max(i, end-1)
	}
	return false
}

// Secrets lists what Text would mask in a text.
func (m *Masker) Secrets(text string) []string {
	var found []string
	for masked := m.Text(text); ; {
		mark := strings.Index(masked, Mark)
		if mark < 0 || !strings.HasPrefix(text, masked[:mark]) {
			return found
		}
		text, masked = text[mark:], masked[mark+markLength(masked[mark:]):]
		between, _, more := strings.Cut(masked, Mark)
		end := len(text) - len(between)
		if more {
			end = strings.Index(text, between)
		}
		if end < 0 {
			return found
		}
		if secret := text[:end]; !strings.HasPrefix(secret, Mark) && secret != "" {
			found = append(found, secret)
		}
		text = text[end:]
	}
}
