package mcp

import (
	"testing"

	"tabwire/nmhost/internal/api/codec"
)

func TestToolsFitWhatClientsTake(t *testing.T) {
	all := Options{Sets: []string{allSets}}
	tools := append(append(Tools(all), reproTool(all)), journalToolList(all)...)
	for _, tool := range tools {
		if schema, _ := codec.Marshal(tool.InputSchema); len(schema) > 5000 || len(tool.Description) > 2000 {
			t.Errorf("%s has a schema of %d bytes and a description of %d", tool.Name, len(schema), len(tool.Description))
		}
	}
	if list, _ := codec.Marshal(tools); len(list) > 14_000 {
		t.Errorf("the list has %d bytes", len(list))
	}
}
