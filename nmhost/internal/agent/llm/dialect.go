package llm

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"tabwire/internal/plaintext"
)

// toolChoice is how hard a request presses for a call of the tool.
type toolChoice int

const (
	namedTool toolChoice = iota
	anyTool
	toolOffered
	// noTool relies on the prompt, which asks for the same JSON as content.
	noTool
)

const (
	parallelCalls = "parallel_tool_calls"
	maxDialects   = 100
)

// thinkingOff holds the fields without which some models refuse tools, or an answer that is not streamed.
var thinkingOff = map[string]string{"reasoning_effort": `"none"`, "enable_thinking": "false"}

// saysUnsupported tells a server without tools from one that only mentions them, as when a model's call was malformed.
var saysUnsupported = plaintext.Pattern(`support|jinja|requires --|unknown|unrecogni|unexpected|not (allowed|permitted|enabled|available)`)

// namesTools also knows OpenRouter's, Gemini's and vLLM's words for them.
var namesTools = plaintext.Pattern(`\btools\b|tool use|tool calling|function calling|enable-auto-tool-choice`)

// dialect is the form of request that a server takes.
type dialect struct {
	toolChoice toolChoice
	omitted    []string
	// switchedOff names the fields of thinkingOff that the server has asked for.
	switchedOff []string
}

// fields returns the optional fields of a request.
func (d dialect) fields(endpoint Endpoint, tool Tool) map[string]any {
	fields := map[string]any{}
	if d.toolChoice < noTool {
		fields[parallelCalls] = false
		fields["tools"] = []any{map[string]any{"type": "function", "function": map[string]any{
			"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters,
		}}}
	}
	switch d.toolChoice {
	case namedTool:
		fields["tool_choice"] = map[string]any{"type": "function", "function": map[string]string{"name": tool.Name}}
	case anyTool:
		fields["tool_choice"] = "required"
	}
	for name, value := range endpoint.Extra {
		fields[name] = value
	}
	for _, name := range d.switchedOff {
		fields[name] = json.RawMessage(thinkingOff[name])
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
func (d dialect) next(refused refusal, endpoint Endpoint) (next dialect, named, ok bool) {
	// Some servers say that they lack a feature with 200, 404 or 5xx, but then they name it.
	status := refused.status
	mayName := status == http.StatusOK || status == http.StatusNotFound || status >= http.StatusInternalServerError
	if !isRejection(status) && !mayName || refused.lastingHint() != "" {
		return d, false, false
	}
	message := strings.NewReplacer("reasoning effort", "reasoning_effort", "reasoning.effort", "reasoning_effort").Replace(refused.reason())
	words := strings.FieldsFunc(message, func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	sent := d.fields(endpoint, Tool{})
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(thinkingOff)), slices.Sorted(maps.Keys(endpoint.Extra)), []string{parallelCalls}) {
		if !slices.Contains(words, strings.ToLower(name)) {
			continue
		}
		value, isSent := sent[name].(json.RawMessage)
		off := thinkingOff[name]
		switch {
		case slices.Contains(d.omitted, name) && off != "":
			return d, true, false // Doing without tools would hide a model that this interface does not suit.
		case off != "" && string(value) != off && (!isSent || slices.Contains(words, strings.Trim(off, `"`))):
			d.switchedOff = append(slices.Clone(d.switchedOff), name)
			return d, true, true
		case !slices.Contains(d.omitted, name):
			return d.without(name), true, true
		}
	}
	switch {
	case d.toolChoice < toolOffered && (slices.Contains(words, "tool_choice") || strings.Contains(message, "tool choice")):
		d.toolChoice++
		return d, true, true
	case d.toolChoice < noTool && namesTools().MatchString(message) && saysUnsupported().MatchString(message):
		d.toolChoice = noTool
		return d, true, true
	case d.toolChoice < toolOffered && isRejection(status):
		d.toolChoice = toolOffered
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
