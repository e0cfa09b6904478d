package sourcemap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const mapURL = "http://localhost/assets/app.js.map"

func plain(source, mappings string) string {
	return fmt.Sprintf(`{"version":3,"sources":[%q],"mappings":%q}`, "/"+source, mappings)
}

func index(sections ...string) string {
	return `{"version":3,"sections":[` + strings.Join(sections, ",") + `]}`
}

func part(line, column int, text string) string {
	return fmt.Sprintf(`{"offset":{"line":%d,"column":%d},"map":%s}`, line, column, text)
}

func found(m *Map, line, column int) string {
	place, ok := m.Find(line, column)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", place.Path, place.Line, place.Column)
}

func TestFind(t *testing.T) {
	sections := index(
		part(0, 0, plain("a", "AAAA")), part(0, 10, plain("b", "AAAA;AACA,EAAE")),
		part(2, 0, plain("empty", "")), part(3, 4, index(part(0, 2, plain("c", "AAAA")))))
	for _, c := range []struct {
		name, text   string
		line, column int
		want         string
	}{
		{"just before a segment", plain("a", "AAAA,IACE"), 1, 4, "/a:1:1"},
		{"at a segment", plain("a", "AAAA,IACE"), 1, 5, "/a:2:3"},
		{"before a line's first segment", plain("a", "AAAA;IACA"), 2, 2, ""},
		{"on an empty line", plain("a", "AAAA;;AACA"), 2, 1, ""},
		{"past the last line", plain("a", "AAAA"), 5, 1, ""},
		{"in a segment with no origin", plain("a", "AAAA,E,EACA"), 1, 4, ""},
		{"on a line that is out of order", plain("a", "IAAA,FACA"), 1, 4, "/a:2:1"},
		{"in a source that is not listed", plain("a", "AEAA"), 1, 1, ""},
		{"in a null source", `{"version":3,"sources":[null],"mappings":"AAAA"}`, 1, 1, ""},
		{"before a section on its line", sections, 1, 10, "/a:1:1"},
		{"at a section", sections, 1, 11, "/b:1:1"},
		{"on a section's later line", sections, 2, 3, "/b:2:3"},
		{"in an empty section", sections, 3, 1, ""},
		{"in a nested section", sections, 4, 7, "/c:1:1"},
		{"before a nested section", sections, 4, 6, ""},
	} {
		m, err := Parse(mapURL, c.text)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got := found(m, c.line, c.column); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{
		"", "<!doctype html>", "null", `{"version":2}`, plain("a", "AA"), plain("a", "AAAg"), plain("a", "AA!A"),
		plain("a", "AAAAAA"), plain("a", "ggggggggA"),
		index(part(0, 0, "null")), index(part(1, 0, plain("a", "")), part(0, 0, plain("b", ""))),
	} {
		if _, err := Parse(mapURL, text); err == nil {
			t.Errorf("took %s", text)
		}
	}
	if _, err := Parse(mapURL, plain("a", strings.Repeat(";", MaxBytes/segmentBytes))); !errors.Is(err, errTooLarge) {
		t.Errorf("a small text that needs much memory: %v", err)
	}
}

func TestLibrariesAndCode(t *testing.T) {
	m, err := Parse(mapURL, `{"version":3,"sources":["own.js","a.js","b.js","../node_modules/c/c.js"],"ignoreList":[1,9,-1],
		"x_google_ignoreList":[2],"sourcesContent":["one\r\n\ttwo();\r\n",null],"mappings":"AACA,CCAA,CCAA,CCAA"}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"false two();", "true ", "true ", "true "} {
		if place, _ := m.Find(1, i+1); fmt.Sprint(place.Library, " ", place.Code()) != want {
			t.Errorf("source %d: library %v, code %q", i, place.Library, place.Code())
		}
	}
}

func TestPaths(t *testing.T) {
	for _, c := range [][4]string{
		{mapURL, "", "../../src/App.jsx", "src/App.jsx"},
		{mapURL, "../src", "App.jsx", "src/App.jsx"},
		{mapURL, "", `..\src\App.jsx`, "src/App.jsx"},
		{mapURL, "", "../src/100%.js", "src/100%.js"},
		{mapURL, "", "../src/App.vue?vue&type=script", "src/App.vue"},
		{"http://localhost/my%20app/App.jsx?t=1", "", "App.jsx", "my app/App.jsx"},
		{"http://localhost/node_modules/.vite/deps/react.js.map", "", "../../react/index.js", "node_modules/react/index.js"},
		{"http://localhost/node_modules/.vite/deps/a.js.map", "", "../../../../../home/me/node_modules/a/a.js", "node_modules/a/a.js"},
		{"http://localhost/@fs/home/me/lib/a.ts", "", "a.ts", "/home/me/lib/a.ts"},
		{"http://localhost/shop/@fs/home/me/lib/a.ts", "", "a.ts", "/home/me/lib/a.ts"},
		{"http://localhost/_nuxt/pages/index.vue", "", "index.vue", "pages/index.vue"},
		{"http://localhost/_nuxt/app.vue?t=1", "", "app.vue", "app.vue"},
		{"http://localhost/_nuxt/B1x.js.map", "", "../../../../app/pages/index.vue", "app/pages/index.vue"},
		{"http://localhost/@fs/C:/lib/a.ts", "", "a.ts", "C:/lib/a.ts"},
		{"blob:http://localhost/1", "", "src/a.ts", "src/a.ts"},
		{mapURL, "", "webpack:///./src/a.js", "src/a.js"},
		{mapURL, "", "webpack:///src/a.js", "src/a.js"},
		{mapURL, "", "webpack://shop/src/a.js?1f3c", "src/a.js"},
		{mapURL, "", "webpack://@acme/shop/./src/a.js", "src/a.js"},
		{mapURL, "", "webpack://@acme/shop/../lib/a.js", "../lib/a.js"},
		{mapURL, "webpack:///", "./src/a.js", "src/a.js"},
		{mapURL, "", "turbopack:///[project]/app/page.tsx", "app/page.tsx"},
		{mapURL, "", "file:///home/me/a%20b.ts", "/home/me/a b.ts"},
		{mapURL, "", `C:\shop\a.ts`, "C:/shop/a.ts"},
		{mapURL, "https://git.example/shop/", "src/a.ts", "https://git.example/shop/src/a.ts"},
	} {
		if got := pathOf(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func vlq(n int) string {
	rest := n << 1
	if n < 0 {
		rest = -n<<1 | signBit
	}
	digits := ""
	for ; rest >= continuesBit; rest /= continuesBit {
		digits += string(vlqDigits[rest%continuesBit|continuesBit])
	}
	return digits + string(vlqDigits[rest])
}

func TestFindAgreesWithAScanOfTheSegments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		var want [][60]string
		var last Offset
		for range rapid.IntRange(1, 4).Draw(t, "lines") {
			columns := rapid.SliceOfNDistinct(rapid.IntRange(0, 50), 0, 6, rapid.ID).Draw(t, "columns")
			slices.SortFunc(columns, cmp.Compare)
			var segments []string
			var places [60]string
			previous := 0
			for _, column := range columns {
				segment, place := vlq(column-previous), ""
				if fields := rapid.SampledFrom([]int{1, 4, 5}).Draw(t, "fields"); fields > 1 {
					to := Offset{rapid.IntRange(0, 5000).Draw(t, "line"), rapid.IntRange(0, 99).Draw(t, "column")}
					segment += "A" + vlq(to.Line-last.Line) + vlq(to.Column-last.Column) + strings.Repeat("C", fields-4)
					last, place = to, fmt.Sprintf("/a:%d:%d", to.Line+1, to.Column+1)
				}
				for i := column; i < len(places); i++ {
					places[i] = place
				}
				segments, previous = append(segments, segment), column
			}
			lines, want = append(lines, strings.Join(segments, ",")), append(want, places)
		}
		m, err := Parse(mapURL, plain("a", strings.Join(lines, ";")))
		if err != nil {
			t.Fatal(err)
		}
		for line, places := range want {
			for column, place := range places {
				if got := found(m, line+1, column+1); got != place {
					t.Fatalf("%d:%d of %q: got %q, want %q", line+1, column+1, lines, got, place)
				}
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(plain("a", "AAAA,E;;gBCDEF"), 1, 1)
	f.Add(index(part(1, 2, plain("a", "AAAA"))), 2, 3)
	f.Fuzz(func(t *testing.T, text string, line, column int) {
		m, err := Parse(mapURL, text)
		if err != nil {
			return
		}
		if place, ok := m.Find(line, column); ok && (place.Line < 1 || place.Column < 1 || strings.Contains(place.Code(), "\n")) {
			t.Fatalf("%+v", place)
		}
	})
}
