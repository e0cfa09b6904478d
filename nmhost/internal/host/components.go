package host

import (
	"cmp"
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

var (
	// madeUpName matches the names of a minifier and of React's hot reloading, and those of a nameless component.
	madeUpName  = plaintext.Pattern(`^(?:[\w$]{1,3}|_c\d+|Anonymous|default)$`)
	declaration = plaintext.Pattern(`^(?:export (?:default )?)?(?:(?:(?:async )?function\*?|class) ([\w$]+)|(?:const|let|var) ([\w$]+).*(?:=>|function))`)
)

// nameInLine replaces a made-up name by the one in the original line on which the function starts.
func nameInLine(name, line string) string {
	if match := declaration().FindStringSubmatch(line); match != nil && madeUpName().MatchString(name) {
		return cmp.Or(match[1], match[2])
	}
	return name
}

// maskValues masks and bounds a component's props, state or context.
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
