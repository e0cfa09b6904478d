package api

import (
	"strings"
	"testing"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api/codec"
)

func TestBadInputNamesItsCause(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"eval", `{}`, "code is required"},
		{"eval", `{"code":"1","timeout":5}`, `unknown field "timeout" The fields are: pageId, timeoutMs, code, file, frame, saveTo, with {emulate, mocks, probes}.`},
		{"eval", `{"code":1}`, "code must be of type string, not number"},
		{"eval", `{"code":"1","timeoutMs":120001}`, "timeoutMs is 120001, and may be at most 120000"},
		{"eval", `{"code":"1","saveTo":"out"}`, "saveTo is a file path"},
		{"logs", `{"since":-1}`, "since must not be negative"},
		{"logs", `{"limit":1.5}`, "limit must be of type integer"},
		{"logs", `{"level":"warn,fatal"}`, `level is "fatal", and must be one of debug, log, info, warn, error`},
		{"logs", `[]`, "must be a JSON object, not array"},
		{"logs", `{"limit":`, "not valid JSON"},
		{"logs", `{} {}`, "goes on after"},
		{"nothing", `{}`, `"nothing", and must be one of pages, eval`},
		{"debug_web", ``, "must be one of pages, eval, logs, clear"},
		{"debug_web", `{"action":"status"}`, `action is "status"`},
		{"debug_web", `"logs"`, "must be a JSON object, not string"},
		{"debug_web", `{"action":"logs","code":"1"}`, `unknown field "code"`},
		{"debug_web", `{"action":"logs","colour":null}`, `unknown field "colour"`},
	} {
		op, input, err := Resolve(c.name, []byte(c.input))
		if err == nil {
			_, err = op.Deadline(input)
		}
		if !errs.HasCode(err, errs.InvalidInput) || !strings.Contains(AsError(err).Message+" "+AsError(err).Hint, c.want) {
			t.Errorf("%s %s: %v, want %q", c.name, c.input, err, c.want)
		}
	}
}

func TestGoodInputGetsItsDeadline(t *testing.T) {
	for _, c := range []struct {
		name, input string
		want        time.Duration
	}{
		{"logs", ``, 10 * time.Second},
		{"logs", `null`, 10 * time.Second},
		{"logs", "\uFEFF{\"level\":\"WARN, error\",\"limit\":9999}\r\n", 10 * time.Second},
		{"logs", `{"timeoutMs":1000,"waitMs":500}`, 1500 * time.Millisecond},
		{"dsh_debug_web", `{"action":"eval","code":"1"}`, 3 * time.Second},
		{"debug_web", `{"action":"pages","code":"","since":null,"limit":0,"history":false,"pageId":null}`, 10 * time.Second},
	} {
		op, input, err := Resolve(c.name, []byte(c.input))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := op.Deadline(input); got != c.want || err != nil {
			t.Errorf("%s %s: %v, %v", c.name, c.input, got, err)
		}
	}
}

func TestSinceZeroIsNotTakenForABlank(t *testing.T) {
	_, input, _ := Resolve("debug_web", []byte(`{"action":"logs","since":0}`))
	if in, err := Logs.Decode(input); err != nil || in.Since == nil {
		t.Errorf("got %+v, %v", in, err)
	}
}

func TestNestedInputIsCheckedToo(t *testing.T) {
	type row struct {
		Levels []Level `json:"levels,omitempty"`
		Share  float64 `json:"share,omitempty"`
	}
	for input, want := range map[string]string{
		`{"rows":[{},{"levels":["log","loud"]}]}`: `an item of levels is "loud"`,
		`{"rows":[{"share":-0.5}]}`:               "share must not be negative",
		`{"rows":[{"level":"log"}]}`:              "rows {levels, share}",
	} {
		var in struct {
			Rows []row `json:"rows"`
		}
		err := codec.DecodeStrict([]byte(input), &in)
		if err == nil || !strings.Contains(AsError(err).Message+AsError(err).Hint, want) {
			t.Errorf("%s: %v, want %q", input, err, want)
		}
	}
}

func TestOnlyAWellFormedIDNamesAProfile(t *testing.T) {
	for id, want := range map[string]string{
		"tab-ab1-7": "ab1", "page-ab1-7-x": "ab1", "tab-../x-7": "", "tab-a/b-7": "", "tab--7": "", "page-ab1-7": "", "active": "",
	} {
		if got, ok := ProfileOf(id); got != want || ok != (want != "") {
			t.Errorf("%s: %q, %v", id, got, ok)
		}
	}
}
