package mcp

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/front/schema"
)

// allSets stands for every set, also those that are left out by default.
const allSets = "all"

func (o Options) offersSet(set string) bool {
	return len(o.Sets) == 0 && set != handoffSet || slices.Contains(o.Sets, set) || slices.Contains(o.Sets, allSets)
}

func (o Options) offers(op api.Operation) bool {
	spec := op.Describe()
	return o.offersSet(spec.Set) && (spec.ReadOnly || spec.ReadAction != "" || !o.ReadOnly)
}

// Tools derives the tool list from the declarations.
func Tools(options Options) []*mcp.Tool {
	var tools []*mcp.Tool
	for _, op := range api.Operations {
		name := op.Describe().Tool
		if options.offers(op) && !slices.ContainsFunc(tools, func(t *mcp.Tool) bool { return t.Name == name }) {
			offered := slices.DeleteFunc(api.ToolOperations(name), func(op api.Operation) bool { return !options.offers(op) })
			listed := tool(name, offered, options.inputSchema)
			if options.ReadOnly && op.Describe().ReadAction != "" {
				narrowToReading(listed, op.Describe())
			}
			tools = append(tools, listed)
		}
	}
	return tools
}

func tool(name string, ops []api.Operation, schemaOf func(reflect.Type) *jsonschema.Schema) *mcp.Tool {
	first := ops[0].Describe()
	t := &mcp.Tool{Name: name, Description: first.Summary + ".", InputSchema: schemaOf(ops[0].Input())}
	if first.Name != name {
		t.Description, t.InputSchema = describeActions(ops, schemaOf)
	}
	if !slices.ContainsFunc(ops, func(op api.Operation) bool { return !op.Describe().ReadOnly }) {
		t.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	}
	return t
}

// narrowToReading leaves a tool the one action that changes nothing.
func narrowToReading(t *mcp.Tool, spec api.Spec) {
	schema, _ := t.InputSchema.(*jsonschema.Schema)
	schema.Properties["action"].Enum = []any{spec.ReadAction}
	subject, _, _ := strings.Cut(spec.Summary, ";") // The rest is about changes.
	t.Description, t.Annotations = subject+".", &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
}

// describeActions merges several inputs into one flat schema, since clients reject oneOf at the root.
// The description says which fields go with which action.
func describeActions(ops []api.Operation, schemaOf func(reflect.Type) *jsonschema.Schema) (string, *jsonschema.Schema) {
	action := &jsonschema.Schema{Type: "string"}
	merged := &jsonschema.Schema{
		Type: "object", Required: []string{"action"},
		Properties: map[string]*jsonschema.Schema{"action": action}, PropertyOrder: []string{"action"},
	}
	common := schemaOf(reflect.TypeFor[api.Target]())
	lines := []string{"Debug a page in the user's own browser. Actions:"}
	for _, op := range ops {
		spec, schema := op.Describe(), schemaOf(op.Input())
		action.Enum = append(action.Enum, spec.Name)
		var own []string
		for _, field := range schema.PropertyOrder {
			if merged.Properties[field] == nil {
				merged.Properties[field], merged.PropertyOrder = schema.Properties[field], append(merged.PropertyOrder, field)
			}
			if common.Properties[field] == nil {
				own = append(own, field)
			}
		}
		lines = append(lines, spec.Name+"("+strings.Join(own, ", ")+"): "+spec.Summary+".")
	}
	merged.Properties["pageId"].Description = codec.Fields(reflect.TypeFor[api.Target]())[0].Help // Not every client shows the instructions.
	return strings.Join(lines, "\n"), merged
}

func schemaOf(t reflect.Type) *jsonschema.Schema { return Options{}.inputSchema(t) }

// lists reports whether a field is in the tools' schemas. Over HTTP an upload's data takes the place of its paths.
func (o Options) lists(field codec.Field) bool {
	if o.overHTTP && (field.Path || field.Type == reflect.TypeFor[[]api.Upload]()) {
		return !field.Path
	}
	if field.Type == reflect.TypeFor[api.Conditions]() {
		return o.offersSet(api.SetExperiment)
	}
	return !field.WireOnly
}

func (o Options) inputSchema(t reflect.Type) *jsonschema.Schema {
	input := schema.Writer{Lists: o.lists}.Of(t)
	// These are explained once, not in every tool: a Target in debug_web, and an Element in act's steps.
	for _, field := range slices.Concat(codec.Fields(reflect.TypeFor[api.Target]()), codec.Fields(reflect.TypeFor[api.Element]())) {
		if common := input.Properties[field.Name]; common != nil && common.Description == field.Help {
			common.Description = ""
		}
	}
	return input
}

// addTool encodes the schema first. The SDK would do so three times, which is a fifth of the server's start.
func addTool(server *mcp.Server, tool *mcp.Tool, handler mcp.ToolHandler) {
	schema, _ := codec.Marshal(tool.InputSchema)
	encoded := *tool
	encoded.InputSchema = json.RawMessage(schema)
	server.AddTool(&encoded, handler)
}
