package host

import (
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/redact"
)

// maxValueChars is less than the page sends, so that a secret is recognised before a cut splits it.
const maxValueChars = 300

// The props that say what a field is for, and those that hold what is in it.
var (
	labelProps = []string{"type", "name", "id", "label", "autoComplete", "autocomplete"}
	valueProps = []string{"value", "defaultValue", "initialValue", "modelValue"}
)

// maskValues masks and bounds variables by their names: a component's props, state or context, or an error's locals.
func maskValues(mask *redact.Masker, values map[string]string) map[string]string {
	out := map[string]string{}
	ofSecretField := slices.ContainsFunc(labelProps, func(name string) bool { return redact.NamesSecret(strings.Trim(values[name], `'"`)) })
	for name, text := range values {
		masked, ok := strings.CutPrefix(mask.Text("{"+name+": "+text+"}"), "{"+name+": ")
		// A hook that is known only by its number has no name to go by, nor has a context that is known by its provider.
		unnamed := strings.IndexAny(name, "#<") == 0
		secret := ofSecretField && slices.Contains(valueProps, name) || unnamed && redact.IsMadeUp(strings.Trim(text, `'"`))
		if !ok || mask != nil && secret && len(text) > len("''") && strings.ContainsAny(text[:1], `'"`) {
			masked = "'" + redact.Mark + "'}"
		}
		out[mask.Text(name)] = plaintext.Cut(strings.TrimSuffix(masked, "}"), maxValueChars)
	}
	return out
}
