package api

import (
	"strings"
	"testing"
)

func TestStackLinesFoldLibraries(t *testing.T) {
	// A capital is a library's frame.
	for frames, want := range map[string]string{
		"ABaCb":   "… 2 library frames|at a:1:1|> code|… 1 library frame|at b:1:1",
		"abcdeFg": "at a:1:1|> code|at b:1:1|at c:1:1|at d:1:1|at e:1:1|… 2 more",
		"ABCD":    "at A:1:1|at B:1:1|… 2 more",
	} {
		var stack []StackFrame
		for _, name := range frames {
			stack = append(stack, StackFrame{Position: Position{string(name), 1, 1}, Library: name < 'a'})
		}
		got := strings.NewReplacer("\n      ", "|", "\n    ", "|").Replace(StackLines(stack, "code"))
		if got != "|"+want {
			t.Errorf("%s: got %s", frames, got)
		}
	}
}
