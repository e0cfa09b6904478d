package cli

import (
	"golang.org/x/term"

	"tabwire/nmhost/internal/api"
)

// printEither prints a result as JSON or as text, as --json says.
func (a *app) printEither(value any, render func(*api.Text)) error {
	if a.json {
		return a.printJSON(value)
	}
	return a.printText(render)
}

func isTerminal(stream any) bool {
	file, ok := stream.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}
