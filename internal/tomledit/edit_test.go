package tomledit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSetFindsTheKeysPlace(t *testing.T) {
	for _, c := range []struct{ key, before, after string }{
		{"a", "# top", "# top\na = 'v'\n"},
		{"a", "# top\n\n# about t\n[t]\n", "# top\n\na = 'v'\n\n# about t\n[t]\n"},
		{"a", "a\t=  [\n1] # mine\n", "a\t=  'v' # mine\n"},
		{"t.a", "[t] # mine\r\n[u]\r\n", "[t] # mine\r\na = 'v'\r\n[u]\r\n"},
		{"t.a", "t.b = 1\n", "t.b = 1\nt.a = 'v'\n"},
		{"t.a", "t = { b = 1 }", "t = { a = 'v', b = 1 }"},
		{"t.a", "t = { b = 1, a = 2 }", "t = { b = 1, a = 'v' }"},
		{"t.u.a", "[t]\nb = 1\n", "[t]\nb = 1\n\n[t.u]\na = 'v'\n"},
		{"a", "b = '''\na = 1\n'''", "b = '''\na = 1\n'''\na = 'v'"},
	} {
		doc, err := Parse(c.before)
		if err == nil {
			err = doc.Set(strings.Split(c.key, "."), "v")
		}
		if err != nil || doc.String() != c.after {
			t.Errorf("%q became %q, %v", c.before, doc, err)
		}
	}
}

func TestListEditsKeepItemsAndComments(t *testing.T) {
	gaps := rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n", " # note, ]\n"})
	items := rapid.SampledFrom([]string{"a", "b", "#", "],"})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(items, 0, 4).Draw(t, "items")
		text := "k = ["
		for i, item := range want {
			text += fmt.Sprintf("%s%q%s", gaps.Draw(t, "gap"), item, gaps.Draw(t, "gap"))
			if i < len(want)-1 || rapid.Bool().Draw(t, "comma") {
				text += ","
			}
		}
		text += gaps.Draw(t, "gap") + "]"
		doc, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range rapid.SliceOfN(items, 1, 5).Draw(t, "edits") {
			same := func(other string) bool { return other == item }
			if rapid.Bool().Draw(t, "append") {
				want, err = append(want, item), doc.Append([]string{"k"}, item)
			} else {
				want, err = slices.DeleteFunc(want, same), doc.Remove([]string{"k"}, same)
			}
			if err != nil || fmt.Sprint(doc.Get([]string{"k"})) != fmt.Sprint(want) ||
				strings.Count(doc.String(), "# note, ]") != strings.Count(text, "# note, ]") {
				t.Fatalf("%q became %q, want %q: %v", text, doc, want, err)
			}
		}
	})
}
