package llm

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// insistence is how hard a request presses for a call of the tool.
type insistence int

const (
	namedTool insistence = iota
	anyTool
	toolOffered
	// noTool relies on the prompt, which asks for the same JSON as content.
	noTool
)

const (
	parallelCalls = "parallel_tool_calls"
	maxDialects   = 100
)

// dialect is the form of request that a server takes.
type dialect struct {
	insistence insistence
	omitted    []string
}

// fields returns the optional fields of a request.
func (d dialect) fields(endpoint Endpoint, tool Tool) map[string]any {
	fields := map[string]any{}
	if d.insistence < noTool {
		fields[parallelCalls] = false
		fields["tools"] = []any{map[string]any{"type": "function", "function": map[string]any{
			"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters,
		}}}
	}
	switch d.insistence {
	case namedTool:
		fields["tool_choice"] = map[string]any{"type": "function", "function": map[string]string{"name": tool.Name}}
	case anyTool:
		fields["tool_choice"] = "required"
	}
	for name, value := range endpoint.Extra {
		fields[name] = value
	}
	for _, name := range d.omitted {
		delete(fields, name)
	}
	return fields
}

func isRejection(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
}

// next returns the dialect to try after a refusal, and whether the server named what it refused.
func (d dialect) next(status int, message string, endpoint Endpoint) (next dialect, named, ok bool) {
	// Some servers say that they lack a feature with 404 or 5xx, but then they name it.
	if !isRejection(status) && status != http.StatusNotFound && status < http.StatusInternalServerError {
		return d, false, false
	}
	words := strings.FieldsFunc(strings.ToLower(message), func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	for _, name := range append(slices.Sorted(maps.Keys(endpoint.Extra)), parallelCalls) {
		if slices.Contains(words, strings.ToLower(name)) && !slices.Contains(d.omitted, name) {
			return d.without(name), true, true
		}
	}
	switch {
	case d.insistence < toolOffered && (slices.Contains(words, "tool_choice") || strings.Contains(strings.ToLower(message), "tool choice")):
		d.insistence++
		return d, true, true
	case d.insistence < noTool && slices.Contains(words, "tools"):
		d.insistence++
		return d.without(parallelCalls), true, true
	case d.insistence < toolOffered && isRejection(status):
		d.insistence = toolOffered
		return d.without(parallelCalls), false, true
	}
	return d, false, false
}

func (d dialect) without(name string) dialect {
	d.omitted = append(slices.Clone(d.omitted), name)
	return d
}

// dialects remembers, for the life of the process, the form that last worked for each model.
type dialects struct {
	mu    sync.Mutex
	known map[[3]string]dialect
}

func (d *dialects) of(endpoint Endpoint) dialect {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.known[keyOf(endpoint)]
}

func (d *dialects) remember(endpoint Endpoint, worked dialect) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.known == nil || len(d.known) >= maxDialects {
		d.known = map[[3]string]dialect{}
	}
	d.known[keyOf(endpoint)] = worked
}

// keyOf includes the extra fields, so that one whose value the user has corrected is sent again.
func keyOf(endpoint Endpoint) [3]string {
	extra, _ := json.Marshal(endpoint.Extra)
	return [3]string{endpoint.BaseURL, endpoint.Model, string(extra)}
}
