package jsonedit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSetKeepsValuesAndComments(t *testing.T) {
	gaps := rapid.SampledFrom([]string{"", " ", "\n\t", "\r\n", "/* note, } */", " // note, } \n"})
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([]string{
			`_`, `_{_}_`, `{_"k"_:_1_}`, `{_"k":1_,_}`, `{"a"_:_null_}`, `{"a":{_},"k":1}`, `{"a":{"b":0},"a":{_"b"_:2_}}`,
		}).Draw(t, "shape")
		for strings.Contains(shape, "_") {
			shape = strings.Replace(shape, "_", gaps.Draw(t, "gap"), 1)
		}
		doc, err := Parse(shape)
		if err != nil {
			t.Fatal(err)
		}
		other, value := doc.Get([]string{"k"}), rapid.String().Draw(t, "value")
		if err := doc.Set([]string{"a", "b"}, value); err != nil {
			t.Fatal(err)
		}
		if doc.Get([]string{"a", "b"}) != value || doc.Get([]string{"k"}) != other ||
			strings.Count(doc.String(), "note, } ") != strings.Count(shape, "note, } ") {
			t.Fatalf("%q became %q", shape, doc)
		}
	})
}

func TestRemoveKeepsOtherValuesAndComments(t *testing.T) {
	gaps := rapid.SampledFrom([]string{"", " ", "\n\t", "\r\n", "/* note, } */", " // note, } \n"})
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([]string{`{_"a":[1]_}`, `{_"a":1,_"k":1_}`, `{_"k":1_,_"A":{}_}_`, `{"k":1_,_"a":2,_}`, `{_"k":1_}`}).Draw(t, "shape")
		for strings.Contains(shape, "_") {
			shape = strings.Replace(shape, "_", gaps.Draw(t, "gap"), 1)
		}
		doc, err := Parse(shape)
		if err != nil {
			t.Fatal(err)
		}
		other := doc.Get([]string{"k"})
		if err := doc.Remove("a"); err != nil || strings.Contains(strings.ToLower(doc.String()), `"a"`) || doc.Get([]string{"k"}) != other ||
			strings.Count(doc.String(), "note, } ") != strings.Count(shape, "note, } ") {
			t.Fatalf("%q became %q (%v)", shape, doc, err)
		}
	})
}
