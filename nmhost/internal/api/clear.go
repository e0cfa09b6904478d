package api

// Clear empties a page's buffers.
var Clear = declare(&Op[ClearInput, ClearResult]{
	Spec: Spec{Name: "clear", Rank: 4, Summary: "Forget what was captured so far", Tool: debugWeb, Set: setDebug},
	Render: func(text *Text, _ *ClearInput, out *ClearResult) {
		text.Header(out.PageRef)
		text.Line("Cleared %s and %s.", Count(out.Cleared, "entry", "entries"), Count(out.ClearedRequests, "request", "requests"))
	},
})

// ClearInput is the input of Clear.
type ClearInput struct{ Target }

// ClearResult is the result of Clear.
type ClearResult struct {
	PageRef
	Cleared         int `json:"cleared" help:"How many entries were removed"`
	ClearedRequests int `json:"clearedRequests" help:"How many requests were removed; pending ones stay"`
}
