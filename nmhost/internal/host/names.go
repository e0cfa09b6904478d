package host

import (
	"cmp"
	"context"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/source"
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

// originalName is nameInLine for a place in running code.
func (h *Host) originalName(ctx context.Context, page api.PageRef, name string, running api.Position) string {
	if !madeUpName().MatchString(name) || running.Line == 0 {
		return name
	}
	return nameInLine(name, h.mapping.Trace(source.Frame{PageID: page.PageID}, []api.StackFrame{{Position: running}}).Await(ctx).Code)
}
