package redact

import (
	"encoding/base64"
	"os"
	"slices"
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

// table reads examples from testdata. The browser's tests send the same ones through every way out.
func table(name string) (examples []string) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		panic(err)
	}
	spelled := strings.NewReplacer("␤", "\n", "‹jwt›", jwt, "‹random›", random, "‹›", "")
	for line := range strings.SplitSeq(string(data), "\n") {
		if line != "" && !strings.HasPrefix(line, "# ") {
			examples = append(examples, spelled.Replace(line))
		}
	}
	return examples
}

var secretTexts, innocentTexts = table("masked.txt"), table("readable.txt")

func TestSecretsAreMasked(t *testing.T)     { check(t, builtIn.Text, secretTexts...) }
func TestTheRestStaysReadable(t *testing.T) { check(t, builtIn.Text, innocentTexts...) }

func TestAStringThatAFormatterMovedToTheNextLineIsMasked(t *testing.T) {
	check(t, builtIn.Text,
		"const password =\n  '«swordfish»';", "const apiKey =\r\n\t\"«swordfish»\";", "connect({\n  password:\n    \"«swordfish»\",\n});",
		"if not password:\n    \"\"\"Ask for one.\"\"\"\n", "Your password:\n  \"Forgotten?\"\n", "PASSWORD =\n\"A heading\"",
		"const password =\n  form.get(\"password\");", "const title =\n  \"swordfish\";")
}

func TestTheTablesHoldWithCRLF(t *testing.T) {
	for _, example := range slices.Concat(secretTexts, innocentTexts) {
		if !strings.Contains(example, "-----") {
			check(t, builtIn.Text, strings.ReplaceAll(example, "\n", "\r\n"))
		}
	}
}

func TestTheTablesHoldWithinJSON(t *testing.T) {
	for _, example := range slices.Concat(secretTexts, innocentTexts) {
		text, want := split(example)
		if got := builtIn.Text(marshal([]string{text})); unmarshalFirst(got) != want {
			t.Errorf("\n gave %s\n want %s", got, want)
		}
	}
}

func TestPage(t *testing.T) {
	page := func(text string) string { return builtIn.Page("").Text(text) }
	check(t, page,
		"Page \"Token:\" http://localhost/\nYour key: «sk_"+"live_"+random+"» [1] button \"Copy\"",
		`[1] textbox "Password:" value=""`+"\n"+`[2] textbox "Word" password filled required`,
		`[1] textbox "API key *" value="«swordfish»" required`+"\n"+`[2] textbox "Note" value="say \"password: «x1»\""`,
		`[1] textbox "Card number" value="«4242»" | [2] textbox "CVC" value="«737»"`,
		`[1] textbox "Security code (3 digits)" value="«738»" | [2] textbox "Name (as on card)" value="Ada"`,
		`[1] combobox "Token" value="ETH" options=("ETH", "token=«abc»" (disabled), "secret: «x1»")`,
		"password: \"«unclosed»\n[1] link \"Next\"\nstays",
		"API key\n«a1b2c3d4e5»\nOrder\nf6a7b8c9d0\nPassword\nChanged",
		"+ Your PIN:\n+ «4821»\n+ token: «a1b2c3» *[4] button \"Copy\"",
		"## API key\n"+`[1] textbox hint="input" value="«a1b2c3d4e5»" readonly`,
		"Secret | «a1b2c3d4e5»\nBuild | f6a7b8c9d0",
		"Name | Token | Commit\nCI | «a1b2c3d4e5» | 3f786850e3\n[1] link \"CD\" | «f6a7b8c9d0» | 3f786850e3",
		"  "+pemHead+"\n  «MIIE+/a»\n  «bcd==»\n  "+pemFoot+"\nloaded",
	)
	check(t, func(diff string) string { return builtIn.Page("API key\na1b2c3d4e5\nOrder\nf6a7b8c9d0").Text(diff) }, "+ «a1b2c3d4e5»\n+ f6a7b8c9d0")
	long := jwtWith(`{"a":"` + strings.Repeat("x", 3500) + `"}`)
	if got := page(long[:2000] + "\n" + long[2000:4000] + "\n" + long[4000:] + " after"); got != "***(jwt)\n***\n*** after" {
		t.Errorf("a token that was broken into lines gave %.200s", got)
	}
	if got := page("sk_" + "live_" + random + "[12]"); got != `***\[12]` {
		t.Errorf("%s passes for a ref", got)
	}
}

func TestHoldsMark(t *testing.T) {
	for text, want := range map[string]bool{
		"***": true, "Bearer ***": true, jwtMasked: true, "https://a.test/?token=***&b=1": true, pemHead + "\n***\n" + pemFoot: true,
		"": false, "**** 4242": false, "a ***bold!*** word": false, "above\n***\nbelow": false, "2**3": false,
	} {
		if HoldsMark(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestSecrets(t *testing.T) {
	got := builtIn.Secrets(`My password is "a b c". Use ` + jwt + ` and *** with PIN 4821`)
	if !slices.Equal(got, []string{"a b c", jwt, "4821"}) {
		t.Errorf("%q", got)
	}
}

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
		return builtIn.RequestBody("application/x-www-form-urlencoded; charset=UTF-8", body)
	},
		"code=«abcd»&client_secret=«a b;c»&scope=read",
		"data=%7B%22password%22%3A%22«x»%22%7D",
		`{"password":"«a&b»","n":1}`,
	)
	part := func(name, value string) string {
		return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + value
	}
	check(t, func(body string) string { return builtIn.RequestBody("multipart/form-data; boundary=b", body) },
		part("user", "ada\r\n")+part("password", "«two\r\nlines»\r\n")+part("city", "Oslo\r\n--b--"),
		part("api_key", "«cut sh»"),
	)
	if got := builtIn.RequestBody("", `{"password":1234,"a":"{\"secret\":-1.5}"}`); got != `{"password":"***","a":"{\"secret\":\"***\"}"}` {
		t.Error(got)
	}
}

func TestARequestHoldsNeitherMessagesNorCode(t *testing.T) {
	check(t, func(body string) string { return builtIn.RequestBody("", body) },
		`{"password":"«my weak password»","errors":{"password":"«is too short»"}}`, `{"password":"«$SECRET»","token":"«1.2.3»"}`,
		`{"password":"«${password}»","secret":"«required|x»"}`, "password=«user.name»", `{"password":null,"token":"undefined"}`,
	)
	for _, example := range secretTexts {
		text, want := split(example)
		if got := builtIn.RequestBody("", text); got != want {
			t.Errorf("\n gave %s\n want %s", got, want)
		}
	}
}

func TestOnlyARefusalHoldsMessages(t *testing.T) {
	answer := func(status int) func(string) string {
		return func(body string) string {
			return builtIn.ResponseBody("", body, status, `{"password":"my weak password"}`)
		}
	}
	check(t, answer(422), `{"password":["is too short"]}`, `{"password":["muss ausgefüllt werden"]}`, `{"password":"密码太短。"}`,
		`{"password":"The password field is required.","cvc":"Invalid security code","token":"expired","secret":"too_short"}`,
		`{"input":{"password":"«my weak password»"},"mfa_token":"«abcdefghijklmnop»","authorization":"Bearer «abc»"}`)
	check(t, answer(200), `{"password":"«ocean match tiger lamp»"}`, `{"errors":{"password":"Too short"}}`)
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
	if off.Text(text) != text || off.URL(text) != text || off.Header("Cookie", text) != text || off.RequestBody("", text) != text {
		t.Error("something was masked")
	}
}

func TestAnInnocentLineAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { builtIn.Text(innocentLine) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestANumberUnderASecretsNameBecomesAString(t *testing.T) {
	const want = `{"password":{"value":"***","older":["***"],"changed":1700000000}}`
	if got := builtIn.Text(`{"password":{"value":123456,"older":[654321],"changed":1700000000}}`); got != want {
		t.Errorf("got %s", got)
	}
}
