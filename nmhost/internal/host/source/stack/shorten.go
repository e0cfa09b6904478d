package stack

import (
	"strings"

	"tabwire/internal/plaintext"
)

// libraryFrames matches a run of frames in installed packages or the runtime, as Node, Python and Go print them.
var libraryFrames = plaintext.Pattern(`(?m)(?:` +
	`^[ \t]+at .*(?:node_modules|node:).*[^{\n]$\n?` +
	`|^  File ".*(?:-packages|lib[/\\]python[\d.]+)[/\\].*\n(?:    .*\n)*` +
	`|^\S.*\n\t.*/(?:pkg/mod|src/runtime|src/net/http)/.*\n?` +
	`)+`)

// Shorten fits a printed trace into limit characters. Library frames go first, and then the middle, since Node
// and Go put the cause at the top and Python at the bottom.
func Shorten(trace string, limit int) string {
	if len(trace) > limit/2 {
		trace = strings.TrimSuffix(libraryFrames().ReplaceAllString(trace, "    … library frames\n"), "\n")
	}
	if plaintext.Length(trace) <= limit {
		return trace
	}
	last := strings.LastIndexByte(trace, '\n')
	if last < 0 {
		return plaintext.Cut(trace, limit)
	}
	from := len(trace) - limit/2
	tail := plaintext.Cut(trace[last:], limit/2)
	if from < last {
		tail = trace[from+strings.IndexByte(trace[from:], '\n'):]
		last = len(trace) - len(tail)
	}
	return plaintext.Cut(trace[:last], limit-plaintext.Length(tail)) + tail
}
