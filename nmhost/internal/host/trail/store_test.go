package trail

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

const origin = "http://localhost:3000"

// browser plays one tab.
type browser struct {
	Store
	page, path string
}

func (b *browser) tell(deed wire.Deed) {
	mask, _ := redact.New(`ACME-\d{4}`)
	b.Add(wire.Mark{Deed: deed, TabID: "tab", PageID: b.page, URL: origin + b.path, Sites: []string{origin + b.path}}, mask)
}

func (b *browser) goTo(kind wire.MarkKind, at float64, page, path string) {
	b.page, b.path = page, path
	b.tell(wire.Deed{Kind: kind, Time: at})
}

func (b *browser) click(at float64, name string) {
	b.tell(wire.Deed{Kind: wire.MarkStep, Time: at, Ways: []api.Step{{Action: "click", Element: api.Element{Name: name}}}})
}

func (b *browser) fill(at float64, text string) {
	b.tell(wire.Deed{Kind: wire.MarkStep, Time: at, Run: "field", Ways: []api.Step{{Action: "fill", Text: &text}}})
}

func (b *browser) fail(at float64, text string) {
	b.AddSymptom("tab", origin, api.Entry{PageID: b.page, Text: text}, at)
}

func (b *browser) read() Reading {
	reading, _ := b.Read(api.PageRef{TabID: "tab", PageID: b.page, URL: origin + b.path}, origin, true, false)
	return reading
}

func (b *browser) wantSteps(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, step := range b.read().Repro.Steps {
		got = append(got, step.Words())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the steps are %q, want %q", got, want)
	}
}

func loaded() *browser {
	b := &browser{}
	b.goTo(wire.MarkLoad, 0, "one", "/")
	return b
}

func TestAFillReplacesItsEarlierTextUnlessThatBroughtAnError(t *testing.T) {
	b := loaded()
	b.fill(10, "a")
	b.fill(20, "a(")
	b.fail(25, "bad pattern")
	b.fill(30, "a()")
	b.fill(40, "a()b")
	b.wantSteps(t, `fill text "a("`, `fill text "a()b"`)
}

func TestNoPartOfASecretStays(t *testing.T) {
	b := loaded()
	b.fill(10, "ACME-123")
	b.fail(15, "too short")
	b.fill(20, "ACME-1234")
	b.fill(30, "ACME-123")
	b.wantSteps(t, `fill text "${REPRO_SECRET_1}"`)
	b.click(40, "Copy ACME-1234")
	if gaps := b.read().Gaps; len(gaps) != 1 || strings.Contains(fmt.Sprintf("%+v", *b.tabs["tab"].current), "ACME") {
		t.Errorf("the gaps are %q, and the trail holds %+v", gaps, *b.tabs["tab"].current)
	}
}

func TestADocumentMaySpeakBeforeItsLoadIsTold(t *testing.T) {
	b := loaded()
	b.click(10, "Next")
	b.page, b.path = "two", "/cart/17"
	b.fail(30, "early")
	b.goTo(wire.MarkArrival, 31, "two", "/cart/17")
	b.click(40, "Pay")
	b.wantSteps(t, `click "Next"`, "wait url /cart/", `click "Pay"`)
	if got := b.read(); len(got.Gaps) > 0 || got.Repro.URL != origin+"/" || got.Repro.Symptoms[0].Step != 1 {
		t.Errorf("got %+v", got)
	}

	b.page, b.path = "three", "/other"
	b.fail(50, "at the load")
	b.goTo(wire.MarkLoad, 51, "three", "/other")
	if got := b.read(); len(got.Gaps)+len(got.Repro.Steps) > 0 || got.Repro.URL != origin+"/other" || len(got.Repro.Symptoms) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestTheLastWordsOfADocumentGoToItsOwnTrail(t *testing.T) {
	b := loaded()
	b.click(10, "Edit")
	b.goTo(wire.MarkLoad, 30, "two", "/")
	b.goTo(wire.MarkLoad, 40, "three", "/")
	b.page = "one"
	b.fill(20, "half")
	b.page = "three"
	b.wantSteps(t, `click "Edit"`, `fill text "half"`)
	b.click(50, "New")
	b.wantSteps(t, `click "New"`)
}

func TestADocumentThatCameBackUnseenBeginsATrail(t *testing.T) {
	b := loaded()
	b.goTo(wire.MarkLoad, 10, "two", "/")
	b.page = "one"
	b.click(20, "Again")
	b.wantSteps(t, `click "Again"`)
	if gaps := b.read().Gaps; !slices.Equal(gaps, []string{lateStart}) {
		t.Errorf("the gaps are %q", gaps)
	}
}

func TestAfterMsCountsFromTheEarliestLikelyCause(t *testing.T) {
	b := loaded()
	b.fail(700, "load")
	b.click(10_000, "A")
	b.click(12_000, "B")
	b.fail(12_020, "at once")
	b.fail(13_000, "debounced")
	b.tell(wire.Deed{Kind: wire.MarkStep, Time: 13_500, Idle: true, Ways: []api.Step{{Action: "hover"}}})
	b.fail(13_510, "by chance under the pointer")
	b.tell(wire.Deed{Kind: wire.MarkStep, Time: 29_000, Idle: true, Ways: []api.Step{{Action: "hover"}}})
	b.fail(30_000, "polled")
	var got [][2]int
	for _, symptom := range b.read().Repro.Symptoms {
		got = append(got, [2]int{symptom.Step, symptom.AfterMs})
	}
	if want := [][2]int{{0, 700}, {2, 20}, {2, 3000}, {3, 3510}, {3, 16_500}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestStablePart(t *testing.T) {
	for _, c := range [][3]string{
		{"/", "/orders/17", "/orders/"},
		{"/orders", "/orders/0b9e-44c1/edit?tab=2", "/edit"},
		{"/orders/17", "/orders/18", ""},
		{"/cart", "/", ""},
		{"/search", "/search?q=tea", ""},
		{"/#/home", "/#/v2/settings", "/#/v2/settings"},
		{"/", "/reset/***", "/reset/"},
		{"/", "/docs#install", "/docs"},
	} {
		if got := stablePart(origin+c[0], origin+c[1]); got != c[2] {
			t.Errorf("from %s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAnyEventsLeaveABoundedRepro(t *testing.T) {
	for seed := range uint64(6) {
		random, b := rand.New(rand.NewPCG(seed, 1)), loaded()
		for i := range 2500 {
			at, word := float64(i*10+random.IntN(30)), strings.Repeat(string(rune('a'+random.IntN(26))), 1+random.IntN(9))
			switch n := random.IntN(1000); {
			case n < 400:
				b.click(at, word)
			case n < 550:
				b.fill(at, strings.Repeat(word+" ", int(seed)*100))
			case n < 750:
				b.fail(at, word)
			case n < 999:
				b.goTo(wire.MarkArrival, at, fmt.Sprint("page", i), "/"+word)
			default:
				b.Clear(api.PageRef{TabID: "other"}, n%2 == 0)
			}
		}
		got := b.read()
		if len(got.Repro.Steps) > api.MaxReproSteps || len(got.Repro.Symptoms) != maxSymptoms || len(got.PageIDs) > maxPages || len(got.Gaps) != 2 {
			t.Fatalf("seed %d: %d steps, %d symptoms, %d pages, gaps %q", seed, len(got.Repro.Steps), len(got.Repro.Symptoms), len(got.PageIDs), got.Gaps)
		}
		if slices.ContainsFunc(got.Repro.Symptoms, func(s api.Symptom) bool { return s.Step > len(got.Repro.Steps) || s.AfterMs < 0 }) {
			t.Fatalf("seed %d: %+v", seed, got.Repro.Symptoms)
		}
	}
}

func TestOnlyTheLatestTabsAreKept(t *testing.T) {
	b := loaded()
	for i := range 3 * maxTabs {
		b.AddGap(api.PageRef{TabID: fmt.Sprint(i), PageID: "page"}, "eval", time.Now())
		b.click(float64(i), "Go")
	}
	if steps := b.read().Repro.Steps; len(b.tabs) != maxTabs || len(steps) != 3*maxTabs {
		t.Errorf("%d tabs, and %d steps in the one in use", len(b.tabs), len(steps))
	}
}

func TestALapseIsAGapOnlyIfAnErrorMayBeItsDoing(t *testing.T) {
	correct := func(b *browser, at float64) { b.tell(wire.Deed{Kind: wire.MarkLapse, Time: at}) }
	for name, c := range map[string]struct {
		play  func(*browser)
		isGap bool
	}{
		"at once":          {func(b *browser) { b.fail(101, "boom"); correct(b, 100); b.fill(102, "a") }, true},
		"debounced":        {func(b *browser) { correct(b, 100); b.fill(102, "a"); b.fail(900, "boom") }, true},
		"a text passed by": {func(b *browser) { b.fill(100, "a"); b.fill(600, "ab"); b.fail(700, "boom") }, true},
		"before it":        {func(b *browser) { b.fail(50, "boom"); correct(b, 100) }, false},
		"long after":       {func(b *browser) { correct(b, 100); b.fail(9000, "boom") }, false},
		"after a click":    {func(b *browser) { correct(b, 100); b.fail(210, "boom"); b.click(200, "Save") }, false},
		"many lapses ago": {func(b *browser) {
			b.fail(101, "boom")
			for i := range 3 * maxLapses {
				correct(b, float64(100+i*500))
			}
		}, true},
	} {
		b := loaded()
		c.play(b)
		if gaps := b.read().Repro.Gaps; (len(gaps) == 1) != c.isGap || len(b.tabs["tab"].current.lapses) > maxLapses {
			t.Errorf("%s: the gaps are %q", name, gaps)
		}
	}
}

func TestALookAtTheBugIsNoGapOfItsRepro(t *testing.T) {
	for evalAt, want := range map[int64]int{5: 1, 15: 1, 30: 0} {
		b := loaded()
		b.click(10, "Pay")
		b.fail(20, "boom")
		b.AddGap(api.PageRef{TabID: "tab", PageID: b.page}, api.EvalGap, time.UnixMilli(evalAt))
		if got := b.read(); len(got.Repro.Gaps) != want || len(got.Gaps) != 1 {
			t.Errorf("an eval at %d: %q in the repro, of %q", evalAt, got.Repro.Gaps, got.Gaps)
		}
	}
}
