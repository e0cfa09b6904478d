package api

import (
	"slices"
	"strings"
)

// ArgsUsage spells an operation's positional arguments as they follow its command, such as " ACTION [URL]".
func ArgsUsage(op Operation) string {
	var usage strings.Builder
	for _, name := range op.Describe().Args {
		word := strings.ToUpper(name)
		if !slices.ContainsFunc(Fields(op.Input()), func(f Field) bool { return f.Name == name && f.Required }) {
			word = "[" + word + "]"
		}
		usage.WriteString(" " + word)
	}
	return usage.String()
}
