package evidence

import (
	"testing"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
)

func TestFingerprint(t *testing.T) {
	of := func(text, file string, line int) string {
		return Fingerprint(api.Entry{Text: text, Source: &api.Position{URL: file, Line: line}})
	}
	for _, c := range []struct {
		name string
		a, b string
		same bool
	}{
		{"another line, port and query", of("boom", "http://localhost:3000/cart.ts?t=1", 1), of("boom", "http://localhost:5173/cart.ts?t=2", 9), true},
		{"another build", of("boom", "/index-B4xk_9Qz.js", 1), of("boom", "/index-Ca01mPw7.js", 1), true},
		{"another id", of("no order 3f2a9c1e-77aa-4b1c-9d00-0123456789ab at 1767225600", "", 0), of("no order a1b2c3d4-0000-4b1c-9d00-ba9876543210 at 1767225999", "", 0), true},
		{"another address of one resource", of("GET http://localhost:3000/api?n=1 500", "", 0), of("GET http://localhost:4000/api?n=2 500", "", 0), true},
		{"another status", of("GET /api 404", "", 0), of("GET /api 500", "", 0), false},
		{"another property", of("reading 'price'", "", 0), of("reading 'total'", "", 0), false},
		{"another file", of("boom", "/shopping-basket.js", 1), of("boom", "/shopping-search.js", 1), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: same is %t", c.name, !c.same)
		}
	}
}

func TestAnEvalUnderOtherConditionsIsAnother(t *testing.T) {
	plain := evalDigest([]byte(`{"code":"load()"}`))
	if plain != evalDigest([]byte(`{"code":"load()","with":{}}`)) || plain == evalDigest([]byte(`{"code":"load()","with":{"mocks":[{"match":"/api"}]}}`)) {
		t.Error("the digest does not follow the conditions")
	}
}

func TestDescribe(t *testing.T) {
	const steps = `{"steps":[{"action":"type","ref":3,"text":"secret"},{"action":"press","key":"x"},{"action":"press","key":"Enter"}]}`
	failed := api.ErrorBody{Error: &api.Error{Code: errs.NotActionable, Details: api.Details{Done: new(int)}}}
	*failed.Error.Details.Done = 1
	task := &api.TaskResult{Task: "Pay", Success: true, Ending: api.EndDone, Text: "Paid", Steps: []api.TaskStep{{Step: 1, Action: "fill", Goal: "Log in", Arguments: "secret"}}}
	const named = `{"steps":[{"action":"fill","role":"textbox","name":"Password","text":"secret"},{"action":"click","x":0,"y":8}]}`
	mocked := &api.NavigateResult{Status: 200}
	mocked.During = []string{"mock 1 /api: 1 hit"}
	for want, call := range map[string]Call{
		"(with mock 1 /api: 1 hit)\nreload, status 200":                              {Operation: "navigate", Input: []byte(`{"action":"reload"}`), Result: mocked},
		"fill textbox \"Password\" (6 characters)\nclick at 0,8":                     {Operation: "act", Input: []byte(named)},
		"type [3] (6 characters)\npress\npress Enter":                                {Operation: "act", Input: []byte(steps)},
		"(failed: not_actionable)\ntype [3] (6 characters)":                          {Operation: "act", Input: []byte(steps), Result: failed},
		"Pay\nEnded as done; the model reports success: true. Paid\n1. fill: Log in": {Operation: "run_task", Input: []byte(`{"task":"Pay with a secret"}`), Result: task},
	} {
		if item := describe(call); item.Text != want {
			t.Errorf("got %q, want %q", item.Text, want)
		}
	}
}
