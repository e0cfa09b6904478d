package redact

import (
	"encoding/base64"
	"strings"
	"testing"
)

var builtIn = &Masker{}

func jwtWith(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + ".c2lnbmF0dXJl"
}

// Keys are put together here, so that no scanner takes the file for a leak.
var (
	jwt     = jwtWith(`{"sub":"ada","exp":1000000000}`)
	random  = strings.Repeat("aB3dE6gH9", 4)
	pemHead = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemFoot = "-----END RSA " + "PRIVATE KEY-----"
)

const jwtMasked = "***(jwt-exp-2001-09-09T01:46:40Z)"

// In the tables, «…» is what has to become a mark.
func split(example string) (text, want string) {
	for {
		before, rest, found := strings.Cut(example, "«")
		if !found {
			return text + before, want + before
		}
		secret, after, _ := strings.Cut(rest, "»")
		mark := Mark
		if secret == jwt {
			mark = jwtMasked
		}
		text, want, example = text+before+secret, want+before+mark, after
	}
}

func check(t *testing.T, mask func(string) string, examples ...string) {
	t.Helper()
	for _, example := range examples {
		text, want := split(example)
		if got := mask(text); got != want {
			t.Errorf("\n text %s\n gave %s\n want %s", text, got, want)
		} else if again := mask(got); again != got {
			t.Errorf("masking %s again gave %s", got, again)
		}
	}
}

var secretTexts = []string{
	`{password: '«x»', user: 'ada'}`,
	`{password: "«it's \"so\"»", n: 1}`,
	`{password: '«ends in \»', token: '«t»'}`,
	`{label: 'Password:', token: '«t»'}`,
	`{url: '/a?token=', secret: '«s»'}`,
	`{password: «1234», a: 1}`,
	`Map(2) {'token' => '«x»', 'user' => 'ada'}`,
	`{'X-Api-Key': '«k»', 'API key': '«k»', apiKey: '«k»', OPENAI_API_KEY: '«k»', password_confirmation: '«k»', password2: '«k»'}`,
	`{token: Token {value: '«v»', type: 'bearer', expiresAt: 12}, after: 'stays'}`,
	`{tokens: ['«a»', '«b»'], next: 'stays'}`,
	`{credentials: {username: 'ada', pin: '«1»'}}`,
	`[['authorization', 'Bearer «x»'], ['accept', 'a'], ['x-token', '«y»']]`,
	`[{name: 'password', value: '«x»'}, {name: 'city', value: 'Oslo'}]`,
	`{body: '{"password":"«cut»…', token: "«it's»"}`,
	`sent {"a":"{\"password\":\"«x\\\"y»\",\"n\":1}"} twice`,
	`sent {"url":"/cb?a=1\u0026code=«abcd»\u0026b=2"}`,
	`{"a":"{\"b\":\"{\\\"secret\\\":\\\"«x»\\\"}\"}"}`,
	"{\n  \"PassWord\" :\n \"«x»\"\n}",
	`{"user":"ada","password":"«cut in the mid»`,
	`{"grant_type":"authorization_code","code":"«SplxlOBeZQ»"}`,
	`{code: '«4/0AbCd»', state: 'xyz'}`,
	`{"set-cookie":["sid=«1»; Path=/; HttpOnly"],"cookie":"a=«1»; b=«2»"}`,
	`password: «swordfish» for ada`,
	`token: «abc123», retrying`,
	`API key: «abc123»`,
	`token «a1b2c3d4e5»`,
	`user=ada password=«it's,fine» level=3`,
	`const apiKey = "«abc»";`,
	`sid=«abc»; theme=dark`,
	`const password: string = "«abc»";`,
	`localStorage.setItem("token", "«abc»"); headers.set('X-Api-Key', '«k»')`,
	`{"sessionId":"«a8f5f167f44f4964»","n":1}`,
	`{'x-session-id': '«s%3Aa8f5f167.f44f»'}`,
	`Authorization: Bearer «abc» was refused`,
	`authorization=Basic «abc»`,
	"Authorization: Digest «username=\"ada\", response=\"1\"»\nAccept: */*",
	`Cookie: a=«1»; b=«2» was sent`,
	`Set-Cookie: a=«1»; Expires=Wed, 21 Oct 2015 07:28:00 GMT; Secure`,
	`GET http://localhost/cb?code=«abcd»&state=1 failed (401)`,
	`localhost:3000/cb#access_token=«abc»&token_type=bearer`,
	`at f (http://localhost/a.js?token=«abc»:12:3)`,
	`curl -u ada:«pw» http://localhost/a`,
	`ran curl -X POST http://localhost/a -sSu 'ada:«p w:1»' --proxy-user=bob:«p!w» -d a`,
	"curl.exe http://localhost/a \\\n  --user \"ada:«it's»\" \\\n  -Ubob:'«p w»'",
	`curl -u «a1b2c3»: http://localhost/a`,
	`{command: 'curl -u ada:«pw»', n: 1}`,
	`sent {"command":"curl -u \"ada:«pw»\" localhost"}`,
	`{"command":"curl -u \"ada:«pw»\" localhost"}`,
	`postgres://ada:«p@ss»@db:5432/shop`,
	`https://x-access-token:«abc»@example.com/a`,
	`<input name="csrf_token" value="«abc»"><input name="q" value="shoes">`,
	`<a href="/cb?a=1&amp;code=«abcd»">`,
	`<wsse:Password>«a b»</wsse:Password>`,
	"sent Bearer «mF_9.B5f-4.1JqM» and Basic «YWRhOnNlY3JldA==».",
	"got «" + jwt + "».", "Bearer «" + jwt + "»", "{token: '«" + jwt + "»'}", `{"token":"«` + jwt + `»"}`, "token: «" + jwt + "»",
	`log "a\n«` + jwt + `»"`,
	"private_key: " + "«" + random + "»",
	pemHead + "«\nMIIE+/a\nb==\n»" + pemFoot + " loaded",
	pemHead + "«\nMIIEcut»",
	"1→" + pemHead + "«\n     2→MIIE\n     3 | ab==\n     4→»" + pemFoot,
	"«sk-" + "proj-" + random + "» «sk_" + "live_" + random + "» «gh" + "p_" + random + "» «AK" + "IA" + "ABCDEFGH23456789»",
	"«xox" + "b-1234-" + random + "», «AI" + "za" + random + "», «np" + "m_" + random + "»",
	"cut «gh" + "p_aB3dE6g»…",
}

var innocentTexts = []string{
	`docker run -u 1000:1000 app`, `curl -u ada --user-agent a:b localhost:80 | docker run -u 1:1 app`, "curl localhost\nid -u a:b",
	`Unexpected token '<', "<!doctype "... is not valid JSON`,
	`SyntaxError: Unexpected token: '}'`,
	`invalid token: expired`,
	`Failed to refresh token: Network request failed`,
	`could not get token: 401`,
	`could not get token: TypeError: Failed to fetch`,
	`password: must have 8 characters`,
	`TokenExpiredError: jwt expired`,
	`Bearer token is missing. Basic setup is done.`,
	`Authorization: Bearer undefined`,
	`{Authorization: 'Bearer null', token: undefined, password: '', secret: null, hasToken: true}`,
	`{token: ƒ token(), password: (...), secret: {…}, credentials: 'include'}`,
	`{code: 404, message: 'x'} {code: 'ERR_NETWORK', state: 'failed'} exit code=1 code=ENOENT`,
	`{"code":"invalid_grant","error":"bad redirect_uri"}`,
	`{"max_tokens":1024,"usage":{"total_tokens":"12"},"token_type":"Bearer","tokenizer":"bpe"} `,
	`{"session_id":"550e8400-e29b-41d4-a716-446655440000","session":"Opening talk 2030","sid":"a1"}`,
	`t("password", "Your password"); localStorage.setItem("token", data.token); let token: string = read()`,
	`max_tokens=100 max_tokens: 100`,
	`{"required":["password","email"]}`,
	`commit 3f786850e387550fdab836ed7e6dc881de23001b, id 550e8400-e29b-41d4-a716-446655440000`,
	`const token = await getToken(); if (token === 'a') list.map(token => token.id); password: form.password`,
	`throw new Error("Invalid token: " + token)`,
	`at http://auth:8080/src/token.ts:12:3 and http://localhost/token:1:2`,
	`sk-fading-circle-container-large npm_package_config_something_rather_long ASIA_PACIFIC_SOUTH_EAST`,
	`data:application/json;base64,eyJ2ZXJzaW9uIjozfQ==`,
	`Check the render method of <Token> in the tree`,
	`-----BEGIN CERTIFICATE-----MIIE-----END CERTIFICATE-----`,
}

func TestSecretsAreMasked(t *testing.T)     { check(t, builtIn.Text, secretTexts...) }
func TestTheRestStaysReadable(t *testing.T) { check(t, builtIn.Text, innocentTexts...) }

func TestURL(t *testing.T) {
	check(t, builtIn.URL,
		"http://localhost/cb?code=«abcd»&state=xyz#id_token=«"+jwt+"»",
		"http://localhost/#/reset?Token=«a.b,c)»&lang=en",
		"http://localhost/?user%5Bpassword%5D=«x»&api-key=«y»&max_tokens=5&code=US",
		"http://localhost/login?next=%2Fcb%3Fcode%3D«abcd»%26a%3D1&b=2",
		"http://localhost/f?X-Amz-Signature=«"+random+"»&key=«"+random+"»&sig=1",
		"http://localhost/f?key=photos/2024/summer/a.png&q=a%20b&error_code=1234&token=",
		"http://ada:«pw»@localhost/verify/«"+jwt+"»/done",
	)
}

func TestHeader(t *testing.T) {
	check(t, func(line string) string {
		name, value, _ := strings.Cut(line, ": ")
		return name + ": " + builtIn.Header(name, value)
	},
		"Authorization: Bearer «"+jwt+"»", "authorization: Basic «abc»", "Authorization: «raw value»", "Authorization: Bearer",
		"Proxy-Authorization: AWS4-HMAC-SHA256 «Credential=a, Signature=b»",
		"Cookie: sid=«a=b»; jwt=«"+jwt+"»; empty=",
		"Set-Cookie: a=«1»; Expires=Wed, 21 Oct 2015 07:28:00 GMT, b=«2»; Path=/; SameSite=Lax; HttpOnly\nc=«3»",
		"Authentication: «abc»", "Sec-WebSocket-Protocol: graphql-ws, access_token, «abc»", "Sec-WebSocket-Protocol: chat, v2",
		"X-CSRF-Token: «abc»", "X-Auth: «abc»", "Location: /cb?code=«abcd»&state=1",
		`WWW-Authenticate: Bearer realm="shop", error="invalid_token", error_description="The token expired"`,
		"Access-Control-Allow-Credentials: true", "Access-Control-Allow-Headers: authorization, x-api-key",
		"X-RateLimit-Remaining-Tokens: 100", `ETag: "`+random+`"`,
	)
}

func TestBody(t *testing.T) {
	check(t, func(body string) string {
		return builtIn.Body("application/x-www-form-urlencoded; charset=UTF-8", body)
	},
		"code=«abcd»&client_secret=«a b;c»&scope=read",
		"data=%7B%22password%22%3A%22«x»%22%7D",
		`{"password":"«a&b»","n":1}`,
	)
	part := func(name, value string) string {
		return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + value
	}
	check(t, func(body string) string { return builtIn.Body("multipart/form-data; boundary=b", body) },
		part("user", "ada\r\n")+part("password", "«two\r\nlines»\r\n")+part("city", "Oslo\r\n--b--"),
		part("api_key", "«cut sh»"),
	)
	if got := builtIn.Body("", `{"password":1234,"a":"{\"secret\":-1.5}"}`); got != `{"password":"***","a":"{\"secret\":\"***\"}"}` {
		t.Error(got)
	}
}

func TestPatterns(t *testing.T) {
	m, err := New(`acct-\d+`, `\d{4}`)
	if err != nil {
		t.Fatal(err)
	}
	check(t, m.Text, "«acct-12» paid with «"+jwt+"»", `{"to":"«acct-1»"}`)
	if got := m.Text(`{"pin":1234}`); got != `{"pin":"***"}` {
		t.Error(got)
	}
}

func TestNilMasksNothing(t *testing.T) {
	var off *Masker
	const text = "password=x"
	if off.Text(text) != text || off.URL(text) != text || off.Header("Cookie", text) != text || off.Body("", text) != text {
		t.Error("something was masked")
	}
}

func TestAnInnocentLineAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { builtIn.Text(innocentLine) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
