package lines

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tabwire/nmhost/internal/redact"
)

func claimsOf(old, updated string, edits ...[2]string) map[int][]Range {
	var sources []Source
	for _, edit := range edits {
		patch := Fingerprint(Diff(edit[0], edit[1]), nil)
		sources = append(sources, Source{Patch: PatchOf(patch.Bytes())})
	}
	claims, _ := Claims(Diff(old, updated), sources)
	found := map[int][]Range{}
	for _, claim := range claims {
		found[claim.Source] = claim.Lines
	}
	return found
}

// Several authors insert lines at random, and then a formatter may break or indent any line.
func TestEveryLineGoesToItsAuthor(t *testing.T) {
	type line struct {
		text   string
		author int
	}
	const nobody = -1
	textOf := func(all []line) (text string) {
		for _, l := range all {
			text += l.text + "\n"
		}
		return text
	}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var file []line
		for i := range 20 {
			file = append(file, line{fmt.Sprintf("start(%d, 'kept');", i), nobody})
		}
		start := textOf(file)
		var edits [][2]string
		for step := range 8 {
			before, author := textOf(file), len(edits)
			if random.IntN(3) == 0 {
				author = nobody
			}
			at := random.IntN(len(file) + 1)
			for i := range 1 + random.IntN(3) {
				file = slices.Insert(file, at+i, line{fmt.Sprintf("step%d(%d, 'some words that tell of their author');", step, i), author})
			}
			if author != nobody {
				edits = append(edits, [2]string{before, textOf(file)})
			}
		}
		var formatted []line
		for _, l := range file {
			if random.IntN(2) == 0 {
				l.text = strings.NewReplacer("(", "(\r\n\t", ", ", ",\r\n\t", "'", `"`, ");", ",\r\n)").Replace(l.text)
			}
			for piece := range strings.SplitSeq(l.text, "\n") {
				formatted = append(formatted, line{piece, l.author})
			}
		}
		claims := claimsOf(start, textOf(formatted), edits...)
		for i, l := range formatted {
			for author := range edits {
				if Holds(claims[author], i+1) != (author == l.author) {
					t.Fatalf("seed %d: line %d is by %d, but the claims are %v in\n%s", seed, i+1, l.author, claims, textOf(formatted))
				}
			}
		}
	}
}

func TestWhatIsTooLittleToClaim(t *testing.T) {
	const old = "first();\nsecond();\nthird();\nfourth();\n"
	after := func(line, added string) string { return strings.Replace(old, line+"();\n", line+"();\n"+added+"\n", 1) }
	for name, c := range map[string]struct {
		edit, commit string
		want         []Range
	}{
		"a brace":                    {after("first", "}"), after("first", "}"), nil},
		"a brace among telling ones": {after("first", "if (ready) {\n\n}"), after("first", "if (ready) {\n\n}"), []Range{{2, 4}}},
		"only its plain lines":       {after("first", "if (a) {\nreturn null;\n}"), after("first", "if (b) {\nreturn null;\n}"), nil},
		"a short line elsewhere":     {after("first", "log(items);"), after("third", "log(items);"), nil},
		"a comma in a string":        {after("first", `say("Hello you");`), after("first", `say("Hello, you");`), nil},
		"part of a line":             {after("first", "retry(3)"), after("first", "retry(3).catch(report)"), nil},
	} {
		if got := claimsOf(old, c.commit, [2]string{old, c.edit})[0]; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: claims %v, want %v", name, got, c.want)
		}
	}
}

// The right sides are what Prettier and gofmt make of the left ones.
func TestAFormattersParenthesesLoseNoLine(t *testing.T) {
	for written, formatted := range map[string]string{
		"const prices = items.map(item => item.price)\n":              "const prices = items.map((item) => item.price);\n",
		"const options = {'retries': 3, mode: \"it's\"}\n":            "const options = { retries: 3, mode: \"it's\" };\n",
		"return <ul>{items.map(item => <li>{item.name}</li>)}</ul>\n": "return (\n  <ul>\n    {items.map((item) => (\n      <li>{item.name}</li>\n    ))}\n  </ul>\n);\n",
		"heading(title, '')\n":                                        "heading(\n  title,\n  \"\",\n);\n",
		"if (size>limit) {return size}\n":                             "if size > limit {\n\treturn size\n}\n",
	} {
		count := strings.Count(formatted, "\n")
		if got := claimsOf("", formatted, [2]string{"", written})[0]; !reflect.DeepEqual(got, []Range{{1, count}}) {
			t.Errorf("the claim is %v in\n%s", got, formatted)
		}
		for number := 1; number <= count; number++ {
			if Reformatted(written, formatted, number) != 1 {
				t.Errorf("line %d counts as new in\n%s", number, formatted)
			}
		}
	}
}

func TestWhatNoFormatterChangesIsAChange(t *testing.T) {
	for old, updated := range map[string]string{
		`text.split(" ")`:     `text.split("")`,
		`label = "It's on"`:   `label = "It'son"`,
		`total = a + b * c;`:  `total = (a + b) * c;`,
		`round(sum) * 100;`:   `round(sum * 100);`,
		`return items.count;`: `return items.count();`,
		`limit = "10";`:       `limit = 10;`,
	} {
		if CountAdded(Diff(old, updated)) != 1 || Reformatted(old, updated, 1) != 0 {
			t.Errorf("%s counts as %s", updated, old)
		}
	}
}

func TestAFingerprintConfirmsNoGuessAtASecret(t *testing.T) {
	masker, err := redact.New()
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range [][2]string{
		{"", "password=hunter####"},
		{"", "const password =\n  'hunter####';\n"},
		{"", "{\r\n  \"apiKey\":\r\n    \"hunter####\"\r\n}\r\n"},
		{"const password =\n  'hunter####';\n", "const password =\n  process.env.WORD;\n"},
	} {
		changeWith := func(pin int) []Block {
			fill := strings.NewReplacer("####", fmt.Sprintf("%04d", pin)).Replace
			return Diff(fill(edit[0]), fill(edit[1]))
		}
		kept, fitting := Fingerprint(changeWith(1234), masker.Text), 0
		for guess := range 10_000 {
			if slices.Equal(Fingerprint(changeWith(guess), masker.Text), kept) {
				fitting++
			}
		}
		if fitting < 10 {
			t.Errorf("only %d guesses fit %q", fitting, edit)
		}
		if _, complete := Claims(changeWith(1234), []Source{{Patch: kept}}); !complete {
			t.Errorf("%q is not found again", edit)
		}
	}
}

func TestEqualLinesMakeFewRuns(t *testing.T) {
	const count = 20_000
	blocks := Diff("", strings.Repeat("again();\n", count))
	runs := findRuns(blocks, []Source{{Patch: Fingerprint(blocks, nil)}}, addedMark)
	pieces := 0
	for _, r := range runs {
		pieces += len(r.pieces)
	}
	if taken := len(assign(runs)); pieces > maxRivals*count || taken != count {
		t.Errorf("%d pieces were tried, and %d taken", pieces, taken)
	}
}
