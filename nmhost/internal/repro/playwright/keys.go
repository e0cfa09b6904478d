package playwright

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/internal/plaintext"
)

var (
	keyAliases = map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter",
		"del": "Delete", "plus": "+", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	}
	keyNames = strings.Fields(`Alt ArrowDown ArrowLeft ArrowRight ArrowUp Backquote Backslash Backspace BracketLeft
		BracketRight CapsLock Comma ContextMenu Control ControlOrMeta Delete End Enter Equal Escape Home Insert Meta Minus
		PageDown PageUp Pause Period Quote Semicolon Shift Slash Space Tab F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12`)
	keyCode = plaintext.Pattern(`^(?:key([a-z])|digit(\d))$`)
	// keyOfChord matches a key, which may be the plus sign, and the sign after it.
	keyOfChord = plaintext.Pattern(`(?s)(.[^+]*)\+?`)
)

// key gives Playwright's one spelling of a key that act takes in several.
func (w *writer) key(name string) string {
	lower := strings.ToLower(strings.TrimSpace(name))
	known := slices.IndexFunc(keyNames, func(each string) bool { return strings.EqualFold(each, lower) })
	switch code := keyCode().FindStringSubmatch(lower); {
	case utf8.RuneCountInString(name) == 1:
		return name
	case known >= 0:
		return keyNames[known]
	case code != nil:
		return code[1] + code[2]
	case keyAliases[lower] == "":
		w.refuse("there is no key " + quote(plaintext.Cut(name, 40)))
	}
	return keyAliases[lower]
}

func (w *writer) chord(chord string) string {
	keys := mapped(keyOfChord().FindAllStringSubmatch(chord, -1), func(found []string) string { return w.key(found[1]) })
	if last := len(keys) - 1; last > 0 && len(keys[last]) == 1 {
		// Control+A is how people write Control+a, and Playwright would take it at its word.
		if keys[last] = strings.ToLower(keys[last]); slices.Contains(keys, "Shift") {
			keys[last] = strings.ToUpper(keys[last])
		}
	}
	return strings.Join(keys, "+")
}
