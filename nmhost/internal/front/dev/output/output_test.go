package output

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/internal/proptest"
	"tabwire/nmhost/internal/api"
)

func read(chunks ...string) (messages []api.ServerMessage) {
	var lines splitter
	group := grouper{emit: func(message api.ServerMessage) { message.Time = 0; messages = append(messages, message) }}
	for _, chunk := range chunks {
		lines.write([]byte(chunk), group.add)
	}
	lines.flush(group.add)
	group.flush()
	return messages
}

const pythonTrace = "Traceback (most recent call last):\n  File \"/shop/app.py\", line 3, in pay\n    1 / 0\n    ~~^~~\nZeroDivisionError: division by zero"

var whole = map[api.Level][]string{
	api.LevelError: {
		"TypeError: no total\n    at pay (/shop/pay.js:2:9)\n    at Array.map (<anonymous>) {\n  code: 'E1'\n}",
		"/shop/pay.js:2\nthrow new Error('x');\n^\n\nError: x\n    at pay (/shop/pay.js:2:9)\n\nNode.js v22.1.0",
		"Error: the query failed\nUnknown field total\n    at pay (/shop/pay.js:2:9)",
		"could not pay\n    at pay (/shop/pay.js:2:9)",
		"⨯ Error: shut\n    at POST (app/route.js:2:9)\n  1 | export function POST() {\n> 2 |   throw e;\n    |         ^\n  4 | {\n  [cause]: Error: inner\n}",
		"⨯ ./app/route.js:2:9\nError: Unexpected token `=`\n  1 | export function POST() {\n> 2 |   const = 1;",
		"10:32:48 AM [vite] Internal server error: Transform failed with 1 error:\n\n[PARSE_ERROR] Unexpected token\n   ╭─[ src/Shop.jsx:1:7 ]\n 1 │ const = 1;\n───╯\n\n  Plugin: vite:oxc",
		"[api] Error: x\n[api]     at pay (/shop/pay.js:2:9)",
		pythonTrace,
		"Internal Server Error: /pay\n" + pythonTrace + "\n\nDuring handling of the above exception, another exception occurred:\n\n" + pythonTrace,
		"[2026-01-02 10:00:00,000] ERROR in app: Exception on /pay [GET]\n" + pythonTrace,
		"panic: nil map\n[signal SIGSEGV: segmentation violation]\n\ngoroutine 1 [running]:\nmain.pay(...)\n\t/shop/main.go:9\nmain.main()\n\t/shop/main.go:4 +0x1d\nexit status 2",
		"2026/01/02 10:00:00 http: panic serving 127.0.0.1:5: no\ngoroutine 6 [running]:\nnet/http.(*conn).serve.func1()\n\t/go/src/net/http/server.go:1 +0xbe\npanic({0x6, 0x7})\n\t/go/src/runtime/panic.go:7\ncreated by net/http.(*Server).Serve in goroutine 1\n\t/go/src/net/http/server.go:3",
		"app.rb:2:in 'pay': no total (RuntimeError)\n\tfrom app.rb:5:in '<main>'",
		"NoMethodError (undefined method 'total' for nil):\n\napp/models/cart.rb:3:in 'Shop::Cart#pay'\napp/controllers/carts_controller.rb:9:in 'update'",
		"PHP Fatal error:  Uncaught Exception: no in /shop/pay.php:2\nStack trace:\n#0 /shop/index.php(5): pay()\n#1 {main}\n  thrown in /shop/pay.php on line 2",
		"java.lang.IllegalStateException: no\n\tat shop.Cart.pay(Cart.java:3)\nCaused by: java.io.IOException: shut\n\t... 4 more",
		"fail: Shop.Cart[1]\n      System.Exception: no\n         at Shop.Cart.Pay() in /shop/Cart.cs:line 3",
		"thread 'main' panicked at src/main.rs:2:5:\nno total",
		`{"level":50,"msg":"no"}`, "./main.go:4:2: undefined: pay", "src/a.ts(1,2): error TS2322: no",
	},
	api.LevelWarn: {
		"(node:1) DeprecationWarning: old\n    at pay (/shop/pay.js:2:9)", " ⚠ Fast Refresh had to reload", " POST /api/pay 500 in 1226ms",
	},
	api.LevelLog: {
		"Found 0 errors.", "INFO retrying after Error: x", "{\n  total: 3\n}", "loaded src/error.ts",
		"-----BEGIN PRIVATE KEY-----\nMIIEvQ\n-----END PRIVATE KEY-----",
	},
	api.LevelDebug: {
		"[browser] Uncaught Error: x\n    at pay (app/page.js:2:9)", "10:32:48 AM [vite] (client) [console.error] x",
		" GET /error 200 in 12ms", `127.0.0.1 - - [02/Jan/2026 10:00:00] "GET / HTTP/1.1" 304 -`, `INFO:     127.0.0.1:5 - "GET / HTTP/1.1" 200 OK`,
		`[GIN] 2026/01/02 - 10:00:00 | 200 | 1ms | ::1 | GET      "/"`, "○ Compiling /_error ...", "10:32:48 AM [vite] (client) hmr update /src/Shop.jsx",
	},
}

func TestWhatBelongsTogetherIsOneMessage(t *testing.T) {
	for level, texts := range whole {
		for _, text := range texts {
			want := []api.ServerMessage{{Level: api.LevelLog, Text: "before"}, {Level: level, Text: text}, {Level: api.LevelLog, Text: "after"}}
			if got := read("before\n" + text + "\nafter\n"); !slices.Equal(got, want) {
				t.Errorf("%s %q gave %+v", level, text, got)
			}
			if got := read(text + "\n" + text + "\n"); len(got) != 2 && level == api.LevelError {
				t.Errorf("%q twice gave %+v", text, got)
			}
		}
	}
}

func TestCodesAreRemoved(t *testing.T) {
	for raw, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m\r\n": "red", "\x1b[2J\x1b[3J\x1b[H\x1bc\x1b[?25lclear\a": "clear", "10%\r50%\x1b[2K\x1b[1Gdone\n": "done",
		"\x1b]8;;http://a\x1b\\link\x1b]8;;\x07": "link", strings.Repeat("progress\r", 5000) + "done": "done",
	} {
		if got := read(raw); len(got) != 1 || got[0].Text != want {
			t.Errorf("%.80q gave %.200q", raw, fmt.Sprint(got))
		}
	}
}

func TestALongTraceKeepsBothEnds(t *testing.T) {
	got := read("Traceback (most recent call last):\n" + strings.Repeat("  File \"a.py\", line 1\n", 5000) + "KeyError: 1\n" + strings.Repeat("x", 1<<20))
	if len(got) != 2 || !strings.HasSuffix(got[0].Text, "KeyError: 1") || len(got[0].Text) > 2*maxHeadBytes || len(got[1].Text) > maxLineBytes {
		t.Errorf("got %.300q", fmt.Sprint(got))
	}
}

func TestNoLineIsLostHoweverTheOutputIsCut(t *testing.T) {
	lines := strings.Split(strings.Join(slices.Concat(whole[api.LevelError], whole[api.LevelLog], whole[api.LevelDebug]), "\n"), "\n")
	proptest.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(lines)).Draw(t, "lines"), "\n")
		coloured := strings.ReplaceAll(text, "\n", "\x1b[0m\r\n")
		cut := rapid.IntRange(0, len(coloured)).Draw(t, "cut")
		var got []string
		for _, message := range read(coloured[:cut], coloured[cut:]) {
			got = append(got, strings.Fields(message.Text)...)
		}
		if !slices.Equal(got, strings.Fields(text)) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestThePortIsTheServersOwn(t *testing.T) {
	for output, want := range map[string][]int{
		"  ➜  Local:   http://localhost:\x1b[1m5173\x1b[22m/\n  ➜  Network: http://192.168.1.2:5173/":              {5173},
		"Connected to http://localhost:9200\nListening on port 4000\nMail is running at http://localhost:1080":     {4000},
		"see http://localhost:1\nServing HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...":                     {8000},
		"[api] listening on :4000\n[web] Local: http://127.0.0.1:3000\n[docs] Local: http://[::1]:3001":            {3000, 3001},
		"http://app.localhost:8080/\nhttp://localhost:9":                                                           {8080},
		"Running on https://example.com:3000\nError: no answer from http://localhost:5432\nhttp://localhost:99999": nil,
	} {
		var ports Ports
		for _, message := range read(output) {
			ports.Read(message)
		}
		if !slices.Equal(ports.List(), want) {
			t.Errorf("%q gave %v", output, ports.List())
		}
	}
}
