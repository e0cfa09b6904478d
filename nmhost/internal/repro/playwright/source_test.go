package playwright

import (
	"encoding/json"
	"strings"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"
	"pgregory.net/rapid"

	"tabwire/internal/proptest"
	"tabwire/nmhost/internal/api"
)

var pageText = rapid.Custom(func(t *rapid.T) string {
	awkward := rapid.SampledFrom([]string{`"`, `'`, "`", `\`, "${", "$", "{", "*/", "/", "[", "(", "\n", "\r", "\u2028", "\x00", "«", "»", "{{", "\U000e0001"})
	return "a" + strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, rapid.String()), 0, 8).Draw(t, "parts"), "")
})

// parsed is the same for two spellings of one program.
func parsed(t *rapid.T, code string, loader esbuild.Loader) string {
	result := esbuild.Transform(code, esbuild.TransformOptions{Loader: loader, MinifySyntax: true})
	if len(result.Errors) > 0 {
		t.Fatalf("%s in\n%s", result.Errors[0].Text, code)
	}
	return string(result.Code)
}

func TestALiteralIsItsText(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text := pageText.Draw(t, "text")
		plain, _ := json.Marshal(text)
		withSecret := strings.Replace(new(writer).text(text+"${REPRO_SECRET_1}"+text), `secret("REPRO_SECRET_1")`, `"-"`, 1)
		got, want := call("f", quote(text), withSecret), call("f", string(plain), string(plain)+`+"-"+`+string(plain))
		if parsed(t, got, esbuild.LoaderJS) != parsed(t, want, esbuild.LoaderJS) {
			t.Fatalf("%s is not %s", got, want)
		}
	})
}

func TestBothLanguagesAreOneProgramWhateverThePageSays(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text := pageText.Draw(t, "text")
		element, within := api.Element{Role: text, Name: text, Selector: text}, []api.Ancestor{{Selector: text, Frame: true}, {Role: "row", Text: text}}
		test := Test{From: "/repros/" + strings.ReplaceAll(text, "/", ""), Repro: api.Repro{
			URL: "http://localhost/" + text, Symptoms: []api.Symptom{{Text: text}}, Ignore: []string{text},
			Conditions: api.Conditions{
				Emulate: &api.Emulation{Locale: text},
				Mocks:   []api.MockInput{{MockRule: api.MockRule{Match: text, Headers: map[string]string{text: text}}, Body: api.Text(text)}},
			},
			Steps: []api.Step{
				{Action: "fill", Element: element, Within: within, Text: &text},
				{Action: "dialog", Accept: new(true), Text: &text},
				{Action: "select", Element: api.Element{Name: text}, Options: []string{text}},
				{Action: "upload", Element: element, Paths: []string{text}},
				{Action: "wait", Element: element, Text: &text, URL: text},
			},
		}}
		program := func(path string, loader esbuild.Loader) string {
			test.To = path
			source, err := test.Source()
			if err != nil {
				t.Fatal(err)
			}
			return parsed(t, string(source), loader)
		}
		if js, ts := program("/a.spec.js", esbuild.LoaderJS), program("/a.spec.ts", esbuild.LoaderTS); js != ts {
			t.Fatalf("%s\nis not\n%s", js, ts)
		}
	})
}

func TestKeysGetPlaywrightsSpelling(t *testing.T) {
	for typed, want := range map[string]string{
		"esc": "Escape", "ctrl+A": "Control+a", "cmd+shift+z": "Meta+Shift+Z", "Control++": "Control++", "+": "+",
		"controlormeta+plus": "ControlOrMeta++", "A": "A", " ": " ", "keyb": "b", "f5": "F5", "shift+tab": "Shift+Tab",
	} {
		if w := new(writer); w.chord(typed) != want || w.refusal != nil {
			t.Errorf("%q: got %q, %v", typed, w.chord(typed), w.refusal)
		}
	}
}

func TestAnAddressOfTheAppMovesWithItsOrigin(t *testing.T) {
	const origin = "http://localhost:3000"
	mock := func(match string) api.Repro {
		return api.Repro{URL: origin, Conditions: api.Conditions{Mocks: []api.MockInput{{MockRule: api.MockRule{Match: match}}}}}
	}
	wait := func(url string) api.Repro {
		return api.Repro{URL: origin, Expect: []api.Step{{Action: "wait", URL: url}}}
	}
	const own = `atOrigin(baseURL ?? "` + origin + `", `
	for want, repro := range map[string]api.Repro{
		"toHaveURL(" + own + `/\/cart/i))`:                wait(origin + "/cart"),
		"toHaveURL(" + own + `/\//i))`:                    wait(origin),
		`toHaveURL(/\/cart/i)`:                            wait("/cart"),
		"mockRequests(page, " + own + `/\/api\/.*\/a/i),`: mock(origin + "/api/*/a"),
		"mockRequests(page, " + own + `/\/api/i),`:        mock("localhost:3000/api"),
		`mockRequests(page, /http:\/\/localhost:4000/i,`:  mock("http://localhost:4000"),
		`(url) => /^\/site\/a\.html\/?$/`:                 {URL: "file:///site/a.html"},
	} {
		source, err := Test{Repro: repro, From: "/a.json", To: "/a.spec.js"}.Source()
		if err != nil || !strings.Contains(string(source), want) {
			body, _, _ := strings.Cut(string(source), "\n});")
			t.Errorf("%v: no %s in\n%s", err, want, body)
		}
	}
}
