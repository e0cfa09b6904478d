package repro

import (
	"encoding/binary"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"tabwire/internal/errs"
	"tabwire/internal/proptest"
	"tabwire/nmhost/internal/api"
)

const clean = `{
  "version": 1,
  "url": "http://localhost:3000/cart?a=1",
  "steps": [
    {"action": "fill", "role": "textbox", "name": "Note // not a comment", "text": "é"},
    {
      "action": "click",
      "name": "Pay"
    }
  ],
  "symptoms": [{"text": "TypeError: boom", "step": 2, "afterMs": 40}],
  "expect": [{"action": "wait", "text": "Paid"}]
}
`

func TestAFileAsPeopleSaveItReadsAsACleanOne(t *testing.T) {
	want, err := parse([]byte(clean))
	if err != nil {
		t.Fatal(err)
	}
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+clean)))
	for name, text := range map[string]string{
		"BOM":             "\uFEFF" + clean,
		"UTF-16":          string(wide),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"comments":        "// the cart\n" + strings.Replace(clean, `"steps": [`, `"steps": /* two */ [ // first`, 1) + "// end",
		"trailing commas": strings.NewReplacer(`"Pay"`, `"Pay",`, `"Paid"}]`, `"Paid"},],`).Replace(clean),
		"letter case":     strings.NewReplacer(`"url"`, `"URL"`, `"steps"`, `"Steps"`).Replace(clean),
		"no scheme":       strings.Replace(clean, "http://", "", 1),
	} {
		if got, err := parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAnErrorNamesItsLine(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"version": 1`, `"version": 2`, "line 2: version is 2"},
		{`"http://localhost:3000/cart?a=1"`, `"javascript:alert(1)"`, "line 3: url must be"},
		{`"click"`, `"clik"`, `line 7: action is "clik"`},
		{`"name": "Pay"`, `"nmae": "Pay"`, `line 8: unknown field "nmae"`},
		{`"name": "Pay"`, `"ref": 4`, "line 8: a ref ends"},
		{`"name": "Pay"`, `"name": 4`, "line 8: name must be of type string"},
		{`"name": "Pay"`, `"name": “Pay”`, "line 8: “"},
		{`"action": "click",`, `"action": "click"`, "line 8"},
		{`"TypeError: boom"`, `" "`, "line 11: a symptom's text is empty"},
		{`"expect"`, `"expects"`, `line 12: unknown field "expects"`},
		{`"expect"`, `"Steps"`, `line 12: "steps" is there twice`},
		{`"expect"`, `"ignore": [""], "expect"`, "line 12: an empty text"},
		{`"expect"`, `"mocks": [{"match": "/a", "status": 7}], "expect"`, "line 12: status is 7"},
		{`"expect"`, `"emulate": {"device": "Nokia"}, "expect"`, "line 12: "},
		{`"version": 1,`, ``, "version is required"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			_, err := parse([]byte(strings.ReplaceAll(strings.Replace(clean, c.from, c.to, 1), "\n", newline)))
			if !errs.HasCode(err, errs.InvalidInput) || !strings.Contains(errs.From(err).Message, c.want) {
				t.Errorf("%s: got %v, want %s", c.to, err, c.want)
			}
		}
	}
}

func TestABadConditionSaysHowToCorrectIt(t *testing.T) {
	for field, want := range map[string]string{
		`"mocks": [{}]`: editHint,
		`"mocks": [{"match": "/a", "reset": true}]`:              editHint,
		`"mocks": [{"match": "/a", "abort": true, "body": "b"}]`: editHint,
		`"probes": [{}]`: editHint,
		`"probes": [{"errors": true, "remove": 1}]`: editHint,
		`"mocks": [{"match": "/a", "status": 7}]`:   "use abort",
		`"probes": [{"at": "a.js", "log": "a"}]`:    "For example",
	} {
		_, err := parse([]byte(strings.Replace(clean, `"expect"`, field+`, "expect"`, 1)))
		if !errs.HasCode(err, errs.InvalidInput) {
			t.Errorf("%s: got %v", field, err)
		} else if hint := errs.From(err).Hint; !strings.Contains(hint, want) {
			t.Errorf("%s: the hint is %q, want %q", field, hint, want)
		}
	}
}

func TestTooManyStepsAreRefused(t *testing.T) {
	steps := strings.Repeat(`{"action":"press","key":"a"},`, api.MaxReproSteps+1)
	if _, err := parse([]byte(`{"version":1,"url":"localhost","steps":[` + steps + `]}`)); !errs.HasCode(err, errs.TooLarge) {
		t.Error(err)
	}
}

func TestWhatIsSavedIsReadBack(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		words := rapid.Map(rapid.String(), func(text string) string { return "a" + text })
		saved := api.Repro{Version: 1, URL: "http://localhost/", Steps: []api.Step{}, Symptoms: []api.Symptom{}}
		for _, text := range rapid.SliceOfN(words, 0, 5).Draw(t, "texts") {
			saved.Steps = append(saved.Steps, api.Step{Action: "fill", Element: api.Element{Name: text}, Text: &text})
			saved.Symptoms = append(saved.Symptoms, api.Symptom{Text: text, Step: len(saved.Steps)})
		}
		if read, err := parse(Encode(saved)); err != nil || !reflect.DeepEqual(*read, saved) {
			t.Fatalf("got %+v, %v", read, err)
		}
	})
}

func TestADamagedFileIsReadOrRefusedWithACause(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(clean)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+20, len(clean))).Draw(t, "to")
		damaged := clean[:from] + rapid.StringOfN(rapid.RuneFrom([]rune("{}[],:\"/*\n 1nul")), 0, 4, -1).Draw(t, "with") + clean[to:]
		if _, err := parse([]byte(damaged)); err != nil && !errs.HasCode(err, errs.InvalidInput) {
			t.Fatal(err)
		}
	})
}

func TestABaseURLMovesTheFile(t *testing.T) {
	for _, c := range [][3]string{
		{"http://localhost:3000/cart?a=1#b", "localhost:4000", "http://localhost:4000/cart?a=1#b"},
		{"https://shop.example/100%", "http://127.0.0.1:1/", "http://127.0.0.1:1/100%"},
		{"http://localhost:3000/cart", "http://localhost:4000/preview/", "http://localhost:4000/preview/cart"},
		{"http://localhost:3000/app/cart", "http://localhost:4000/app", "http://localhost:4000/app/cart"},
	} {
		if moved, err := (File{Repro: api.Repro{URL: c[0]}}).At(c[1]); err != nil || moved.URL != c[2] {
			t.Errorf("%s at %s: got %+v, %v", c[0], c[1], moved, err)
		}
	}
	file := File{Repro: api.Repro{URL: "http://localhost:3000/"}}
	for _, match := range []string{"http://localhost:3000/api", "localhost:3000/api", "http://localhost:30001/api"} {
		file.Mocks = append(file.Mocks, api.MockInput{MockRule: api.MockRule{Match: match}})
	}
	moved, _ := file.At("localhost:1")
	for i, want := range []string{"http://localhost:1/api", "localhost:1/api", "http://localhost:30001/api"} {
		if moved.Mocks[i].Match != want || file.Mocks[i].Match == want != (i == 2) {
			t.Errorf("got %s, want %s", moved.Mocks[i].Match, want)
		}
	}
}

func TestASymptomIsKnownAgain(t *testing.T) {
	for _, c := range []struct {
		symptom, text string
		same          bool
	}{
		{"POST http://localhost:3000/api/orders/17?t=5 failed: 500 Internal Server Error", "POST http://127.0.0.1:1/api/orders/212 failed: 404 Not Found", true},
		{"GET http://localhost/ failed: 500", "GET http://localhost/a failed: 500", false},
		{"GET http://localhost/a failed: 500", "POST http://localhost/a failed: 500", false},
		{"Uncaught Error: no order 3f2a1b9c-abcd-4fff-aaaa-1234567890ab", "Uncaught (in promise) Error: no order 00000000-1111-4222-8333-abcdefabcdef\n more", true},
		{"the cart broke", "Uncaught Error: the cart broke", true},
		{"the cart broke", "Uncaught Error: the till broke", false},
	} {
		if (api.Symptom{Text: c.symptom}).Matches(c.text) != c.same {
			t.Errorf("%q against %q: want %t", c.symptom, c.text, c.same)
		}
	}
}
