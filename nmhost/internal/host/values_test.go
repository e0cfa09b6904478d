package host

import (
	"maps"
	"testing"

	"tabwire/nmhost/internal/redact"
)

func TestValuesAreMaskedByNameByFieldAndByLook(t *testing.T) {
	mask, err := redact.New()
	if err != nil {
		t.Fatal(err)
	}
	given := map[string]string{
		"password": "'plain words'", "form": "{user: 'ann', password: 'plain'}", "type": "'password'", "value": "'plain'",
		"#1": "'hunter22'", "#2": "'tea'", "<Shop>": "'hunter22'", "count": "3", "showPassword": "false", "onChange": "ƒ set()", "empty": "{}",
	}
	want := maps.Clone(given)
	want["password"], want["value"], want["#1"], want["form"] = "'***'", "'***'", "'***'", "{user: 'ann', password: '***'}"
	want["<Shop>"] = "'***'"
	if got := maskValues(mask, given); !maps.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if got := maskValues(nil, given); !maps.Equal(got, given) {
		t.Errorf("with masking off, got %q", got)
	}
}
