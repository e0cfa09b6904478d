// Package playwright writes a repro as a test for @playwright/test, in one file that needs nothing of Tabwire.
package playwright

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/internal/address"
	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

const (
	// settleMs is how far the helper settle advances the page's clock, unless told.
	settleMs = 500
	// lastSettleMs lets a debounce run whose length the file does not give.
	lastSettleMs = 2000
	// testTimeoutMs is Playwright's default. A test that may need more than half of it asks for more.
	testTimeoutMs = 30_000
	stepBudgetMs  = 300
)

// Test is a checked repro, with the absolute paths of its file and of the test.
type Test struct {
	api.Repro
	From, To string
}

// writer collects the statements of a test's body.
type writer struct {
	Test
	origin  string
	lines   []string
	helpers []string
	// budgetMs is roughly how long the test may take.
	budgetMs int
	// dueMs is the time that the page is owed before the next step.
	dueMs   int
	dialogs int
	// place names the step that is being written, for refusal.
	place   string
	refusal error
}

// Source gives the file, in the language that its name asks for.
func (t Test) Source() ([]byte, error) {
	extension := strings.ToLower(filepath.Ext(t.To))
	if !slices.Contains([]string{".ts", ".mts", ".js", ".mjs"}, extension) {
		return nil, errs.Errorf(errs.InvalidInput, "%s is no name for a test", filepath.Base(t.To)).WithHint("End it in .spec.ts or .spec.js.")
	}
	w := &writer{Test: t}
	w.origin, _ = splitOrigin(t.URL)
	w.body()
	if w.refusal != nil {
		return nil, w.refusal
	}
	typed := strings.HasSuffix(extension, "ts")
	helpers, err := w.helperSource(typed)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(t.From)
	title := quote(strings.TrimSuffix(name, filepath.Ext(name)) + " stays fixed")
	options := w.contextOptions()
	parts := []string{
		"// Written by `nmhost repro export` from " + quote(name) + ".\n" + w.imports(when(typed, helpers)),
		when(options != "", call("test.use", options)+";"),
		when(w.budgetMs > testTimeoutMs/2, call("test.describe.configure", object("timeout", fmt.Sprint(testTimeoutMs/1000+(w.budgetMs+9999)/10_000*10, "_000")))+";"),
		fmt.Sprintf("test(%s, async ({ page%s }) => {\n%s\n});", title, when(w.origin != "", ", baseURL"), indent(strings.Join(w.lines, "\n"))),
		helpers,
	}
	return []byte(strings.Join(slices.DeleteFunc(parts, isBlank), "\n\n")), nil
}

func (w *writer) body() {
	watched := object(
		"symptoms", when(len(w.Symptoms) > 0, list(mapped(w.Symptoms, func(symptom api.Symptom) string { return quote(steadyPart(symptom)) }))),
		"ignore", when(len(w.Ignore) > 0, list(mapped(w.Ignore, quote))))
	w.line("const settle = await " + w.helper("watchPage", "page", watched) + ";")
	w.helper("isHydrating")
	w.conditions()
	w.line("")

	all := slices.Concat(w.Steps, w.Expect)
	w.expectDialogs(all)
	w.load()
	for i, step := range all {
		w.place, w.budgetMs = fmt.Sprintf("step %d (%s)", i+1, step.Words()), w.budgetMs+stepBudgetMs
		if i >= len(w.Steps) {
			w.place = fmt.Sprintf("expectation %d (%s)", i+1-len(w.Steps), step.Words())
		}
		switch {
		case step.Action == "dialog":
			if i+1 == len(all) || all[i+1].Action != "dialog" {
				w.await(w.dialogsName())
			}
		case step.IsPause():
			w.dueMs += step.TimeoutMs
		default:
			// A form is filled in without a break.
			if i == 0 || !entersText(step) || !entersText(all[i-1]) || w.dueMs > settleMs {
				w.settle()
			}
			if step.Action != "wait" {
				w.expectDialogs(all[i+1:])
				w.dueMs = settleMs
			}
			w.budgetMs += step.TimeoutMs
			step.Typed = step.Typed && w.showsBug(i+1)
			w.step(step)
		}
		w.awaitSymptoms(i + 1)
	}
	w.dueMs = max(w.dueMs, lastSettleMs)
	w.settle()
}

// showsBug reports whether the bug may be a step's own doing. Only then are a text's single keys worth a test's lines.
func (w *writer) showsBug(step int) bool {
	return step >= len(w.Steps) || slices.ContainsFunc(w.Symptoms, func(symptom api.Symptom) bool { return symptom.Step == step })
}

func entersText(step api.Step) bool { return step.Action == "fill" || step.Action == "type" }

// splitOrigin gives no origin for what is not a web address.
func splitOrigin(page string) (origin, rest string) {
	if parts := address.Split(page); strings.EqualFold(parts.Scheme, "http") || strings.EqualFold(parts.Scheme, "https") {
		return parts.Origin(), cmp.Or(parts.Rest(), "/")
	}
	return "", page
}

// base spells where the app is when the test runs.
func (w *writer) base() string { return "baseURL ?? " + w.text(w.origin) }

// addressPattern spells a test for a part of an address, which split cuts at its wildcards. One that begins with the
// app's origin or host moves with it.
func (w *writer) addressPattern(part string, split func(string) []string) string {
	origin, rest := splitOrigin(part)
	if host := address.Split(w.origin).Host; strings.HasPrefix(part, host+"/") {
		origin, rest = w.origin, part[len(host):]
	}
	if origin == "" || origin != w.origin {
		return pattern(split(part))
	}
	return w.helper("atOrigin", w.base(), pattern(split(rest)))
}

func (w *writer) load() {
	_, rest := splitOrigin(w.URL)
	address := w.text(rest)
	if w.origin != "" {
		// Two slashes would begin another host.
		address = call("new URL", w.text(when(strings.HasPrefix(rest, "//"), "/.")+rest), w.base()) + ".href"
	}
	w.await(call("page.goto", address))
	w.dueMs = settleMs
	if w.emulation().Network == "offline" {
		w.settle()
		w.await("page.context().setOffline(true)")
		w.dueMs = settleMs
	}
	if len(w.Steps)+len(w.Expect) == 0 { // Nothing else would tell a login page from this one.
		path := strings.TrimSuffix(strings.TrimPrefix(rest[:strings.IndexAny(rest+"?", "?#")], "file://"), "/")
		parts := mapped(api.SecretReference().Split(path, -1), func(part string) string { return escape(plaintext.Unescape(part), patternSyntax) })
		w.await(call("expect(page).toHaveURL", "(url) => /^"+strings.Join(parts, ".*")+`\/?$/.test(decodeURIComponent(url.pathname))`))
	}
	w.awaitSymptoms(0)
}

// awaitSymptoms gives those that followed a step more time than they once took.
func (w *writer) awaitSymptoms(step int) {
	for _, symptom := range w.Symptoms {
		// Someone may have taken steps out of the file.
		if min(symptom.Step, len(w.Steps)) == step && symptom.AfterMs > 0 {
			w.dueMs = max(w.dueMs, symptom.AfterMs+max(settleMs, symptom.AfterMs/4))
		}
	}
}

func (w *writer) settle() {
	if ms := (w.dueMs + 99) / 100 * 100; ms > 0 {
		w.await(call("settle", when(ms != settleMs, numberIfGiven(ms))))
		w.budgetMs, w.dueMs = w.budgetMs+ms/2, 0
	}
}

// expectDialogs readies the answers that come before the next action, since Playwright dismisses any other dialog.
func (w *writer) expectDialogs(later []api.Step) {
	var answers []string
	for _, step := range later {
		if step.Action == "wait" {
			continue
		} else if step.Action != "dialog" {
			break
		}
		answer := fmt.Sprint(*step.Accept)
		if *step.Accept && step.Text != nil {
			answer = w.text(*step.Text)
		}
		answers = append(answers, answer)
	}
	if answers != nil {
		w.dialogs++
		w.line("const " + w.dialogsName() + " = " + w.helper("answerDialogs", append([]string{"page"}, answers...)...) + ";")
	}
}

func (w *writer) dialogsName() string { return "answered" + when(w.dialogs > 1, fmt.Sprint(w.dialogs)) }

var (
	uncaught      = plaintext.Pattern(`^Uncaught (\([^)]*\) )?`)
	failedRequest = plaintext.Pattern(`^([A-Z]+ \S+ failed):.*`)
	// loggedObject matches from the first object or array on, which Playwright prints in its own way.
	loggedObject = plaintext.Pattern(`^(.*?\pL.*?) (\{|\[["'{\d]).*|^\{(\w+):.*`)
)

// steadyPart is as much of a symptom's text as Playwright would see again.
func steadyPart(symptom api.Symptom) string {
	text, _, _ := strings.Cut(strings.TrimSpace(symptom.Text), "\n")
	text = failedRequest().ReplaceAllString(uncaught().ReplaceAllString(text, ""), "$1")
	if symptom.Kind == "exception" || symptom.Kind == "rejection" {
		return text
	}
	return loggedObject().ReplaceAllString(text, "$1$3")
}

// text spells a text in which secrets may stand.
func (w *writer) text(text string) string {
	references := api.SecretReference().FindAllStringSubmatch(text, -1)
	if references == nil {
		return quote(text)
	}
	if references[0][0] == text {
		return w.helper("secret", quote(references[0][1]))
	}
	code := "`"
	for i, part := range api.SecretReference().Split(text, -1) {
		if code += strings.ReplaceAll(escape(part, "`"), "${", `\${`); i < len(references) {
			code += "${" + w.helper("secret", quote(references[i][1])) + "}"
		}
	}
	return code + "`"
}

// path spells a file that the repro names, so that the test finds it from any working directory.
func (w *writer) path(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(w.From), path)
	}
	if relative, err := filepath.Rel(filepath.Dir(w.To), path); err == nil {
		path = relative
	}
	return w.helper("besideTest", quote(filepath.ToSlash(path)))
}

func (w *writer) line(code string) { w.lines = append(w.lines, code) }

func (w *writer) await(expression any) { w.line(fmt.Sprintf("await %s;", expression)) }

// refuse keeps the first reason why there can be no test.
func (w *writer) refuse(reason string) {
	if w.refusal == nil {
		w.refusal = errs.Errorf(errs.InvalidInput, "%s cannot be exported: %s", w.place, reason).WithHint("Correct it in the repro file.")
	}
}
