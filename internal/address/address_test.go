package address

import "testing"

func TestComplete(t *testing.T) {
	for typed, want := range map[string]string{
		" localhost:3000/a b ":    "http://localhost:3000/a b",
		"localhost/100%":          "http://localhost/100%",
		"127.0.0.1":               "http://127.0.0.1",
		"[::1]:80":                "http://[::1]:80",
		"app.test/?next=http://x": "http://app.test/?next=http://x",
		"shop.example":            "https://shop.example",
		"shop.example:443":        "https://shop.example:443",
		"shop.example:8080":       "http://shop.example:8080",
		"http://shop.example":     "http://shop.example",
		"JavaScript:1":            "JavaScript:1",
		"file:///srv/a.html":      "file:///srv/a.html",
		"java\nscript:alert(1)":   "",
		"http://":                 "",
		"/cart":                   "",
		"two words":               "",
	} {
		if got, err := Complete(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v; want %q", typed, got, err, want)
		}
	}
}
