package importer

import (
	"strings"
	"testing"
)

func TestTextThatIsNotUTF8IsRefusedAndCanBeImportedOnceConverted(t *testing.T) {
	const gbk, converted = "\xd6\xd8\xb9\xb9", "重构"
	for kind, text := range map[string]string{
		"Claude Code": `{"type":"user","sessionId":"s","uuid":"1","message":{"role":"user","content":"WORD"}}
{"type":"user","sessionId":"s","uuid":"2","message":{"role":"user","content":"later"}}`,
		"export": `{"id":"s","createdAt":"2026-02-01T08:00:00.000Z","prompt":"WORD"}`,
	} {
		s := newStore(t)
		for _, start := range []string{"", "\uFEFF"} {
			got := run(t, s, start+strings.Replace(text, "WORD", gbk, 1))
			if got.Sessions != 0 || got.Failed != 1 || !strings.Contains(got.Problems[0], "input, line 1: not UTF-8") {
				t.Errorf("%s: %+v", kind, got)
			}
		}
		// A line that is still being written may end inside a character.
		half := ""
		if kind != "export" {
			half = "\n" + `{"sessionId":"s","text":"` + converted[:2]
		}
		if got := run(t, s, strings.Replace(text, "WORD", converted, 1)+half); got.Failed != 0 || session(t, s, "s").Prompt != converted {
			t.Errorf("%s, converted: %+v", kind, got)
		}
	}
}
