package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"tabwire/nmhost/internal/llm"
)

const (
	outputTool    = "AgentOutput"
	executeScript = "execute_javascript"
)

// action declares one thing that the model can do. Its first parameter is the one that a lone value means.
type action struct {
	name   string
	help   string
	params []param
}

type param struct {
	name     string
	kind     string // a JSON Schema type
	required bool
}

var actions = []action{
	{"done", "End the task. text is your answer to the user; success is true only if all of the task was done",
		[]param{{"text", "string", true}, {"success", "boolean", false}}},
	{"wait", "Wait 1 to 10 seconds", []param{{"seconds", "number", false}}},
	{"ask_user", "Ask for what only the user knows", []param{{"question", "string", true}}},
	{"click_element_by_index", "Click an element", []param{{"index", "integer", true}}},
	{"input_text", "Replace the text of a field", []param{{"index", "integer", true}, {"text", "string", true}}},
	{"select_dropdown_option", "Choose an option by its label", []param{{"index", "integer", true}, {"text", "string", true}}},
	{"scroll", "Scroll the page, or the element at index",
		[]param{{"down", "boolean", false}, {"num_pages", "number", false}, {"pixels", "integer", false}, {"index", "integer", false}}},
	{"scroll_horizontally", "Scroll sideways",
		[]param{{"right", "boolean", false}, {"pixels", "integer", false}, {"index", "integer", false}}},
	{"press_key", "Press a key, such as Enter or Control+a", []param{{"key", "string", true}}},
	{"go_to_url", "Load a URL in this tab", []param{{"url", "string", true}}},
	{"open_new_tab", "Open a URL in a new tab and go on there", []param{{"url", "string", true}}},
	{"switch_to_tab", "Go on in another of your tabs", []param{{"tab_id", "string", true}}},
	{"close_tab", "Close a tab that you opened", []param{{"tab_id", "string", true}}},
	{executeScript, "Run JavaScript in the page and get its value", []param{{"script", "string", true}}},
}

func findAction(name string) (action, bool) {
	i := slices.IndexFunc(actions, func(a action) bool { return a.name == name })
	if i < 0 {
		return action{}, false
	}
	return actions[i], true
}

func offeredActions(scripts bool) []action {
	return slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return a.name == executeScript && !scripts })
}

func (a action) signature() string {
	var names []string
	for _, p := range a.params {
		if names = append(names, p.name); !p.required {
			names[len(names)-1] += "?"
		}
	}
	return a.name + " {" + strings.Join(names, ", ") + "}"
}

// toolFor avoids oneOf and anyOf, which several servers reject.
func toolFor(offered []action) llm.Tool {
	choices := map[string]any{}
	for _, a := range offered {
		properties, required := map[string]any{}, []string{}
		for _, p := range a.params {
			properties[p.name] = map[string]string{"type": p.kind}
			if p.required {
				required = append(required, p.name)
			}
		}
		choices[a.name] = map[string]any{"type": "object", "properties": properties, "required": required}
	}
	text := map[string]string{"type": "string"}
	return llm.Tool{Name: outputTool, Description: "Your reasoning and your next action", Parameters: map[string]any{
		"type": "object", "required": []string{"evaluation_previous_goal", "memory", "next_goal", "action"},
		"properties": map[string]any{
			"evaluation_previous_goal": text, "memory": text, "next_goal": text,
			"action": map[string]any{"type": "object", "description": "Exactly one of these", "properties": choices},
		},
	}}
}

// arguments holds an action's checked values: string, bool or float64, as declared.
type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

func (a arguments) number(name string) float64 {
	number, _ := a[name].(float64)
	return number
}

// flag is true unless the model said false.
func (a arguments) flag(name string) bool { return a[name] != false }

// read converts what the model wrote for an action into its declared types.
func (a action) read(value any) (arguments, error) {
	fields, isObject := value.(map[string]any)
	if text, isText := value.(string); isText {
		// Stringified arguments, unless it is a lone value that happens to be JSON.
		inner, _ := unquote(text).(map[string]any)
		if isObject = slices.ContainsFunc(a.params, func(p param) bool { return inner[p.name] != nil }); isObject {
			fields = inner
		}
	}
	if !isObject {
		fields = map[string]any{a.params[0].name: value}
	}
	args := arguments{}
	for _, p := range a.params {
		if fields[p.name] == nil {
			if p.required {
				return nil, fmt.Errorf("%s lacks %s; its form is %s", a.name, p.name, a.signature())
			}
			continue
		}
		converted, ok := p.convert(fields[p.name])
		if !ok {
			return nil, fmt.Errorf("%s of %s must be of type %s", p.name, a.name, p.kind)
		}
		args[p.name] = converted
	}
	// With nothing but unknown fields, such as scroll {direction: "up"}, the defaults might do the opposite.
	if isObject && len(args) == 0 && len(fields) > 0 && slices.ContainsFunc(slices.Collect(maps.Values(fields)), func(v any) bool { return v != nil }) {
		return nil, fmt.Errorf("%s has none of its fields; its form is %s", a.name, a.signature())
	}
	return args, nil
}

func (p param) convert(value any) (any, bool) {
	var text string
	switch v := value.(type) {
	case string:
		text = v
	case json.Number:
		text = v.String()
	case bool:
		text = strconv.FormatBool(v)
	default:
		return nil, false
	}
	switch p.kind {
	case "string":
		return text, true
	case "boolean":
		flag, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
		return flag, err == nil
	}
	number, err := strconv.ParseFloat(strings.Trim(text, "[] "), 64)
	return number, err == nil && math.Abs(number) < 1e9 && (p.kind == "number" || number == math.Trunc(number))
}
