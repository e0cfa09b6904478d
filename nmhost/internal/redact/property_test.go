package redact

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tabwire/internal/proptest"
)

func checkInvariants(t interface{ Fatalf(string, ...any) }, text string) {
	for name, mask := range map[string]func(string) string{"Text": builtIn.Text, "URL": builtIn.URL} {
		masked := mask(text)
		if again := mask(masked); again != masked {
			t.Fatalf("%s: %q gave %q, then %q", name, text, masked, again)
		}
		if json.Valid([]byte(text)) && !json.Valid([]byte(masked)) || utf8.ValidString(text) && !utf8.ValidString(masked) {
			t.Fatalf("%s: %q gave the invalid %q", name, text, masked)
		}
	}
}

var pieces = []string{
	"password", "token", "cookie", "code", "name", "value", "state", "key", "Bearer ", "Digest ", "expires=", "a", "B1", "12345",
	":", ": ", "=", " => ", `"`, "'", `\`, "{", "}", "[", "]", ",", ", ", ";", "&", "?", " ", "\n", "<", ">", "</", "%3D", "%", "://", "@",
	"é", ellipsis, Mark, jwt, pemHead, "form-data; name=", "\r\n\r\n", "curl -u ",
	" is ", "pin", "text", "selector", ".value", ".fill(", "(", ")", "${", " = ", "const ", "密码", "是", " | ", "a1b2c3d4",
	": |\n  ", ":\n  ", "\n+ ", "- ", " #", `"""`, `\n`, "<<A\n", "1\t",
}

func soup() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 25), func(parts []string) string { return strings.Join(parts, "") })
}

func anyJSON(t *rapid.T, depth int) any {
	switch shape := rapid.IntRange(0, 5).Draw(t, "shape"); {
	case shape == 0:
		return rapid.SampledFrom([]any{nil, true, 7, -1.5e30, 123456}).Draw(t, "scalar")
	case shape == 1 || depth == 0:
		return soup().Draw(t, "string")
	case shape == 2:
		return []any{anyJSON(t, depth-1), anyJSON(t, depth-1)}
	case shape == 3:
		return marshal(anyJSON(t, depth-1))
	}
	key := rapid.OneOf(rapid.SampledFrom(pieces[:8]), soup())
	return map[string]any{key.Draw(t, "key"): anyJSON(t, depth-1), key.Draw(t, "key"): anyJSON(t, depth-1)}
}

func marshal(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func unmarshalFirst(list string) string {
	texts := []string{""}
	_ = json.Unmarshal([]byte(list), &texts)
	return texts[0]
}

func TestAPageKeepsItsLinesAndRefs(t *testing.T) {
	refs := regexp.MustCompile(`(?m)(?:^|[ *])\[\d+\]`)
	proptest.Check(t, func(t *rapid.T) {
		var text string
		for i := range rapid.IntRange(1, 4).Draw(t, "controls") {
			piece := func() string { return strings.ReplaceAll(soup().Draw(t, "piece"), "[12345]", "") }
			text += fmt.Sprintf("%s [%d] textbox %s value=%s | ", piece(), i+1, marshal(piece()), marshal(piece()))
		}
		masked := builtIn.Page("").Text(text)
		if strings.Count(masked, "\n") != strings.Count(text, "\n") || !slices.Equal(refs.FindAllString(masked, -1), refs.FindAllString(text, -1)) {
			t.Fatalf("%q gave %q", text, masked)
		}
	})
}

func TestMaskingTwiceChangesNothing(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) { checkInvariants(t, soup().Draw(t, "text")) })
}

func TestJSONStaysValid(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) { checkInvariants(t, marshal(anyJSON(t, 3))) })
}

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		secret := "ZZ" + rapid.StringOfN(rapid.RuneFrom([]rune(`Z"'\&=, }é`+"\n")), 0, 8, -1).Draw(t, "secret") + "ZZ"
		name := rapid.SampledFrom([]string{"password", "accessToken", "X-API-KEY", "client_secret"}).Draw(t, "name")
		text := marshal(map[string]any{"a": 1, name: secret})
		for range rapid.IntRange(0, 3).Draw(t, "wrappers") {
			if rapid.Bool().Draw(t, "in a form") {
				text = "data=" + url.QueryEscape(text)
			} else {
				text = marshal(map[string]any{"body": text})
			}
		}
		text = text[:rapid.IntRange(0, len(text)).Draw(t, "cut")]
		if masked := builtIn.Text(text); strings.Contains(masked, "Z") {
			t.Fatalf("%s gave %s", text, masked)
		}
	})
}

func TestAMaskTakesTheValueAndNothingElse(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom(innocentTexts), 0, 3)
	proptest.Check(t, func(t *rapid.T) {
		pair := rapid.SampledFrom([]string{`{password: '«a b»'}`, `f({"token": "«x/y»"})`, "API_KEY=«a1b2c3»", `password: "«stray»`}).Draw(t, "pair")
		text, want := split(strings.Join(slices.Concat(lines.Draw(t, "before"), []string{pair}, lines.Draw(t, "after")), "\n{}\n"))
		spell := rapid.SampledFrom([]func(string) string{
			func(text string) string { return text },
			func(text string) string { return strings.ReplaceAll(marshal([]string{text}), "/", `\/`) },
			func(text string) string {
				return "?q=" + strings.NewReplacer("+", "%20", "%2A", "*").Replace(url.QueryEscape(text))
			},
		}).Draw(t, "spelling")
		if got := builtIn.Text(spell(text)); got != spell(want) {
			t.Fatalf("\n gave %s\n want %s", got, spell(want))
		}
	})
}

func FuzzText(f *testing.F) {
	for _, example := range append(secretTexts, innocentTexts...) {
		text, _ := split(example)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, text) })
}

const innocentLine = "rendered {id: 4211, name: 'Blue shoes', done: false} in 12 ms"

func BenchmarkInnocentLine(b *testing.B) {
	for b.Loop() {
		builtIn.Text(innocentLine)
	}
}

func BenchmarkPage(b *testing.B) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "%d | Blue shoes no. %d | 12.50 | [%d] button \"Edit\"\n", i, i, i+1)
	}
	for b.Loop() {
		builtIn.Page("").Text(text.String())
	}
}

// BenchmarkRepeated shows by its MB/s that no run of one construct costs more per byte as it grows.
func BenchmarkRepeated(b *testing.B) {
	for _, unit := range []string{
		`{"id":1,"name":"Blue shoes","token":"abc"},`, "token:", "token:a(", "token=", "?a=", "?key=", "code=", "a=%25", `token:\`, `token:"\"`,
		"token:[", "name='", "SG.", "sk-", "eyJaaaaaaaa-", "://", "Bearer ", "Bearer/", "<token>", "cookie:a=b;", " ", `\`, "'',", pemHead,
		"form-data; name='token'", "curl ", "curl -u '", "curl -u a:", "curl \\\n\n",
		"token is ", "pin:", "value:", `"text":"a",`, ".value=", "code:'abcd',", "'token',", ".fill('", "password = a.", "a_key:", "mysql -p", "token:\"\n", "] ", "errors:{token:'a b',", "a (", "密码是",
		"token: |\n", "token:\n a\n", " token:\n", "token: #", "# token:\n#\n", `token: |\n `, `token="""`, "token=<<A\n", "pin: <<A\n", "token:\n 'a\n", "token:\n- a\n",
		"<cvc><![CDATA[", "<key>pin</key>", "<cvc><value>", "<cvc a=''>", ">", "[token]\na=1\n", "secrets:\n a:\n", "pin:\n a: 1\n",
	} {
		for _, size := range []int{16 << 10, 128 << 10} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%.12s/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					builtIn.Text(text)
				}
			})
		}
	}
}
