package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/config"
)

//go:embed reference.md.tmpl
var referenceTemplate string

// page collects the object types that the operations refer to, in the order they come up.
type page struct{ objects []reflect.Type }

func reference() string {
	p := &page{}
	var operations, objects strings.Builder
	for _, op := range api.Operations {
		p.writeOperation(&operations, op)
	}
	p.typeName(reflect.TypeFor[api.Error]())
	for i := 0; i < len(p.objects); i++ {
		fmt.Fprintf(&objects, "\n### %s\n", p.objects[i].Name())
		p.writeFields(&objects, "Field", p.objects[i])
	}
	var out strings.Builder
	err := template.Must(template.New("").Parse(referenceTemplate)).Execute(&out, map[string]any{
		"Operations": operations.String(), "Objects": objects.String(), "Codes": errs.Codes, "Limits": limits(),
		"Settings": config.Declared(), "Journal": notes("journal"), "Trail": notes("trail"),
	})
	if err != nil {
		panic(err)
	}
	return out.String()
}

func limits() [][3]string {
	mb := func(bytes int) string { return fmt.Sprintf("%d MB", bytes>>20) }
	return [][3]string{
		{"Entries per tab", fmt.Sprintf("%d, and %d older errors besides", api.EntriesPerTab, api.ErrorsPerTab), "Oldest dropped, and counted in `dropped`"},
		{"Requests per tab", fmt.Sprintf("%d, and %d older fetch, XHR or failed ones besides", api.RequestsPerTab, api.ExtraRequestsPerTab), "Oldest dropped, and counted in `dropped`"},
		{"A captured body; a captured URL", fmt.Sprintf("%d KB; %d characters", api.MaxBodyBytes>>10, api.MaxURLChars), "Cut and marked"},
		{"Messages of a WebSocket or an EventSource", fmt.Sprintf("%d and %s, for %d connections per tab", api.MessagesPerConnection, mb(api.MaxConnectionBytes), api.ConnectionsPerTab), "Oldest dropped, and counted in `droppedMessages`"},
		{"One such message", fmt.Sprintf("%d KB", api.MaxMessageBytes>>10), "Cut, with `truncated`"},
		{"All buffers of a host", mb(api.MaxBufferBytes), "Closed tabs go first, then the least recently used"},
		{"`code`", mb(api.MaxCodeBytes), "`too_large`"},
		{"A request body", mb(api.MaxRequestBytes), "`too_large`"},
		{"An eval result", mb(api.MaxValueBytes) + "; " + mb(api.MaxSavedBytes) + " with `saveTo`", "Cut, with `truncated`"},
		{"`timeoutMs`, `waitMs`", fmt.Sprint(api.MaxTimeoutMs), "`invalid_input`"},
		{"An MCP reply", fmt.Sprintf("%d bytes", api.MaxReplyBytes), "Cut; the reply says how to get the rest"},
	}
}

func (p *page) writeOperation(out *strings.Builder, op api.Operation) {
	spec := op.Describe()
	tool := "`" + spec.Tool + "`"
	if spec.Tool != spec.Name {
		tool += " with `action: \"" + spec.Name + "\"`"
	}
	command := strings.TrimSuffix(spec.Name, "_task") + api.ArgsUsage(op)
	fmt.Fprintf(out, "\n### %s\n\n%s.\n\n`nmhost %s` · `POST /v1/%s` · MCP %s (set `%s`) · time limit %s",
		spec.Name, spec.Summary, command, spec.Name, tool, spec.Set, durationText(cmp.Or(spec.Timeout, api.DefaultTimeout)))
	if spec.ReadOnly {
		out.WriteString(" · read-only")
	}
	out.WriteString("\n")
	p.writeFields(out, "Input", op.Input())
	p.writeFields(out, "Result", op.Output())
	out.WriteString(notes(spec.Name))
}

// notes gives the edge cases of a subject, if it has any.
func notes(name string) string {
	text, err := os.ReadFile(filepath.Join(root, "nmhost/internal/api/notes", name+".md"))
	if err != nil {
		return ""
	}
	return "\n" + string(text)
}

func durationText(d time.Duration) string {
	if d >= time.Hour {
		return fmt.Sprintf("%g h", d.Hours())
	}
	return fmt.Sprintf("%g s", d.Seconds())
}

func (p *page) writeFields(out *strings.Builder, title string, t reflect.Type) {
	fields := codec.Fields(t)
	// The introduction explains what every input and every result about a page has.
	for _, common := range []reflect.Type{reflect.TypeFor[api.Target](), reflect.TypeFor[api.PageRef]()} {
		if embedded, ok := t.FieldByName(common.Name()); ok && embedded.Anonymous && title != "Field" {
			fields = slices.DeleteFunc(fields, func(field codec.Field) bool {
				return slices.ContainsFunc(codec.Fields(common), func(f codec.Field) bool { return f.Name == field.Name })
			})
		}
	}
	if len(fields) > 0 {
		fmt.Fprintf(out, "\n| %s | Type | |\n|---|---|---|\n", title)
	}
	for _, field := range fields {
		name, help := "`"+field.Name+"`", field.Help
		if !field.Required {
			name += "?"
		}
		if field.Path {
			help += " (CLI and MCP only)"
		} else if field.WireOnly {
			help += " (socket only)"
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", name, p.typeName(field.Type), strings.ReplaceAll(help, "|", `\|`))
	}
}

func (p *page) typeName(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		return "any"
	case t == reflect.TypeFor[[]byte]():
		return "base64"
	case t == reflect.TypeFor[stamp.Time]():
		return "time"
	case t == reflect.TypeFor[errs.Code]():
		return "[code](#errors)"
	case codec.EnumOf(t) != nil:
		return "`" + strings.Join(codec.EnumOf(t), "`, `") + "`"
	case t.Kind() == reflect.Slice:
		return "list of " + p.typeName(t.Elem())
	case t.Kind() == reflect.Struct:
		if !slices.Contains(p.objects, t) {
			p.objects = append(p.objects, t)
		}
		return fmt.Sprintf("[%s](#%s)", t.Name(), strings.ToLower(t.Name()))
	}
	return codec.JSONType(t)
}
