package probe

import (
	"maps"
	"slices"
	"strings"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"
	"pgregory.net/rapid"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

const shop = `export function outer(unusedInside, shared) {
  const pattern = /[{(]"/;
  note(pattern, pattern, unusedInside, "é😀");
  return function inner(first, { second }) {
    for (const item of first) {
      mark1(item, second, shared);
    }
    first.map((each) => mark2(each));
    return mark3(first);
  };
}
export function other(stranger) {
  return mark4(stranger);
}
`

func minified(t *testing.T) wire.LoadedScript {
	t.Helper()
	built := esbuild.Transform(shop, esbuild.TransformOptions{
		Sourcefile: "../src/shop.js", Sourcemap: esbuild.SourceMapExternal, MinifyIdentifiers: true, MinifyWhitespace: true,
	})
	if len(built.Errors) > 0 {
		t.Fatal(built.Errors)
	}
	return wire.LoadedScript{URL: "http://a.test/dist/a.js", MapURL: "http://a.test/dist/a.js.map", Code: string(built.Code), Map: string(built.Map)}
}

func TestOnlyVariablesInScopeGetTheirOriginalNames(t *testing.T) {
	script := minified(t)
	for mark, want := range map[string]struct{ args, absent []string }{
		"mark1": {[]string{"item", "second", "shared"}, []string{"each", "stranger"}},
		"mark2": {[]string{"each"}, []string{"item", "stranger"}},
		"mark3": {[]string{"first"}, []string{"item", "each"}},
		"mark4": {[]string{"stranger"}, []string{"first", "shared"}},
	} {
		before, after, _ := strings.Cut(script.Code, mark+"(")
		args, _, _ := strings.Cut(after, ")")
		found, err := ReadPlaces(wire.PlacesQuery{Script: script, Locations: []wire.ScriptLocation{{ColumnNumber: len(before)}}})
		if err != nil {
			t.Fatal(err)
		}
		names := map[string]string{}
		for _, each := range found.Places[0].Renamed {
			names[each.Original] = each.Generated
		}
		for i, generated := range strings.Split(args, ",") {
			if names[want.args[i]] != generated {
				t.Errorf("at %s, %s is %s, not as in %v", mark, want.args[i], generated, names)
			}
		}
		if slices.ContainsFunc(want.absent, func(name string) bool { return names[name] != "" }) {
			t.Errorf("at %s, %v has one of %v", mark, names, want.absent)
		}
		if generated := slices.Sorted(maps.Values(names)); len(slices.Compact(generated)) != len(names) {
			t.Errorf("at %s, a hidden variable passes for the one that hides it: %v", mark, names)
		}
	}
}

func TestAMinifiedNameDoesNotPassForAnOriginalOne(t *testing.T) {
	script := minified(t)
	before, after, _ := strings.Cut(script.Code, "mark4(")
	name, _, _ := strings.Cut(after, ")")
	found, err := ReadPlaces(wire.PlacesQuery{Script: script, Locations: []wire.ScriptLocation{{ColumnNumber: len(before)}}, Uses: []string{name}})
	if err != nil || !slices.Equal(found.Places[0].Renamed, []wire.Renamed{{Original: name, Generated: name + removed}}) {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestALineIsFoundByItsNumberOrItsText(t *testing.T) {
	script := minified(t)
	for _, query := range []wire.LineQuery{
		{Place: api.Position{URL: "/repo/src/shop.js", Line: 6}},
		{Place: api.Position{URL: "shop.js", Line: 11}, Like: "mark1(item, second, shared);"},
	} {
		query.Script = script
		found, err := FindLine(query)
		if err != nil || len(found.Matches) != 1 || !strings.HasPrefix(script.Code[found.Matches[0].Start.ColumnNumber:], "mark1(") {
			t.Errorf("%v gives %+v, %v", query.Place, found, err)
		}
	}
}

func TestPathsAgreeByTheirEnds(t *testing.T) {
	for at, bestFirst := range map[string][]string{
		"src/a/index.ts:1":               {"src/a/index.ts", "/repo/src/a/index.ts", "a/index.ts", "index.ts", "b/index.ts", "src/a/myindex.ts"},
		`C:\repo\src\cart.ts:1:5`:        {"c:/repo/src/cart.ts", "src/cart.ts", "src/Cart.ts", ""},
		"./web/../src/cart.ts:1":         {"src/cart.ts", "web/src/cart.ts", "lib/cart.ts"},
		"http://a.test:80/js/a.js?v=2:1": {"js/a.js", "a.js", "b.js"},
	} {
		path := (&api.ProbeInput{At: at}).Place().URL
		for i := 1; i < len(bestFirst); i++ {
			if rankOf(path, bestFirst[i-1]) <= rankOf(path, bestFirst[i]) {
				t.Errorf("%s does not prefer %s to %s", at, bestFirst[i-1], bestFirst[i])
			}
		}
	}
}

func TestARuleKnowsItsVariables(t *testing.T) {
	rule, err := RuleOf(&api.ProbeInput{At: "a.js:1", Log: "{sum, n: items.map(x => x.price)} // All", When: "sum > limit"})
	if err != nil || !slices.Equal(rule.Uses, []string{"items", "limit", "sum"}) {
		t.Errorf("%+v, %v", rule, err)
	}
	for _, log := range []string{"a; b", "a) + (b", "await a", "a as number", "/* a"} {
		if _, err := RuleOf(&api.ProbeInput{At: "a.js:1", Log: log}); err == nil {
			t.Errorf("%q is taken", log)
		}
	}
}

func TestAListLogsEachValue(t *testing.T) {
	for log, want := range map[string][2]string{
		"a, b":             {"[a, b\n]", ""},
		"(a, b)":           {"(a, b)", ""},
		"f(a, b)":          {"f(a, b)", ""},
		"{a, password}":    {"{a, password}", ""},
		"{a}, password":    {"[{a}, password\n]", "password"},
		"{password}.other": {"{password}.other", "password"},
	} {
		rule, err := RuleOf(&api.ProbeInput{At: "a.js:1", Log: log})
		if err != nil || [2]string{rule.Log, rule.Label} != want {
			t.Errorf("%q gives %+v, %v", log, rule, err)
		}
	}
}

func TestAnyTextHasAPlaceForEachLocation(t *testing.T) {
	pieces := strings.Fields("( ) { } [ ] => for if of a b , ; / ` ${ \" ' . function \\ é 010 /* \xff #")
	rapid.Check(t, func(t *rapid.T) {
		code := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "code"), " ")
		at := wire.ScriptLocation{ColumnNumber: rapid.IntRange(0, len(code)).Draw(t, "column")}
		found, err := ReadPlaces(wire.PlacesQuery{Script: wire.LoadedScript{Code: code}, Locations: []wire.ScriptLocation{at}})
		if err != nil || len(found.Places) != 1 || len(found.Places[0].Renamed) > 0 {
			t.Fatalf("%+v, %v", found, err)
		}
	})
}
