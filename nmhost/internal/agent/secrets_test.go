package agent

import (
	"net/url"
	"testing"

	"pgregory.net/rapid"
)

func TestAPasswordIsMaskedInEverySpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`[ -%'-;=?-~é密]{4,20}`).Draw(t, "password")
		var hidden secrets
		hidden.add(password, "")
		inJSON := quoted(password)
		for _, spelled := range []string{password, url.QueryEscape(password), url.PathEscape(password), inJSON[1 : len(inJSON)-1]} {
			if got := hidden.mask(hidden.mask("«" + spelled + "»")); got != "«[password]»" {
				t.Fatalf("%s became %s", spelled, got)
			}
		}
	})
}

func TestMaskedArgumentsStayJSON(t *testing.T) {
	var hidden secrets
	hidden.add("1234", "")
	if got := show(arguments{"index": 1234.0, "text": "1234"}, hidden.mask); got != `{"index":1234,"text":"[password]"}` {
		t.Error(got)
	}
}
