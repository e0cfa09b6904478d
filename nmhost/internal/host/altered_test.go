package host

import (
	"encoding/json"
	"strings"
	"testing"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func TestRepliesAndErrorsCarryWhatIsInForceMasked(t *testing.T) {
	b := newFakeBrowser(t)
	if out := call(b, api.Logs, `{}`); out.Altered != nil || b.calls[wire.Used.Name] != 0 {
		t.Errorf("with nothing in force: %v, %v", out.Altered, b.calls)
	}
	b.send(wire.Altered.Name, wire.AlteredTab{TabID: tabID, Altered: []string{"mock 1: ?key=" + secret}, Ended: []string{"cpu ended"}})
	if _, err := b.host.Call(api.Watching(t.Context()), api.Logs.Name, nil); err != nil {
		t.Fatal(err)
	}
	if out := call(b, api.Logs, `{}`); len(out.Altered) != 1 || strings.Contains(out.Altered[0], secret) || len(out.Ended) != 1 {
		t.Errorf("after a poll: %v", out.Alterations)
	}
	_, err := try(b, api.Snapshot, `{"pageId": "`+pageID+`"}`) // The browser's error names no page.
	if told := api.AsError(err).Details.Alterations; len(told.Altered) != 1 || told.Ended != nil {
		t.Errorf("in an error: %v", told)
	}
}

func TestAMockIsCompletedFromWhatWasGiven(t *testing.T) {
	for input, want := range map[string]api.MockRule{
		`{"match": "a"}`:                               {Status: 200},
		`{"match": "a", "delayMs": 5}`:                 {},
		`{"match": "a", "delayMs": 5, "abort": true}`:  {},
		`{"match": "a", "delayMs": 5, "body": "<p>x"}`: {Status: 200, MimeType: "text/html; charset=utf-8"},
		`{"match": "a", "status": 404, "body": [1]}`:   {Status: 404, MimeType: "application/json"},
	} {
		in, err := api.Mock.Decode(json.RawMessage(input))
		if err != nil {
			t.Fatal(err)
		}
		if rule := in.Rule(); rule.Status != want.Status || rule.MimeType != want.MimeType {
			t.Errorf("%s gives %+v", input, rule)
		}
	}
}
