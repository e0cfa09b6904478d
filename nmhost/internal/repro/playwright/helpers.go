package playwright

import (
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

// helperFiles has a template for each function that a test may call. What only TypeScript takes is in «guillemets».
//
//go:embed helpers
var helperFiles embed.FS

var typeAnnotation = plaintext.Pattern(`«([^»]*)»`)

// helper spells a call, and has the function written below the test.
func (w *writer) helper(name string, args ...string) string {
	if !slices.Contains(w.helpers, name) {
		w.helpers = append(w.helpers, name)
	}
	return call(name, args...)
}

// NeverHydrates, in a repro's ignore, says that HTML from the server of Vue or Svelte is meant to stay as it is.
const NeverHydrates = "never hydrates"

// HydrationCheck is an expression that is true in a page whose controls do not work yet. Replays and tests share it.
func HydrationCheck(repro api.Repro) string {
	source, _ := helperFiles.ReadFile("helpers/isHydrating.tmpl")
	return "(" + typeAnnotation().ReplaceAllString(string(source), "") + ")(" + strconv.FormatBool(slices.Contains(repro.Ignore, NeverHydrates)) + ")"
}

func (w *writer) helperSource(typed bool) (string, error) {
	templates, err := template.ParseFS(helperFiles, "helpers/*")
	if err != nil {
		return "", err
	}
	data := map[string]bool{"Mocks": len(w.Mocks) > 0, "WatchesElements": slices.ContainsFunc(w.Symptoms, func(symptom api.Symptom) bool {
		return symptom.Kind == "resource" || symptom.Kind == "csp" ||
			strings.Contains(symptom.Text, "Failed to load <") || strings.Contains(symptom.Text, "Content Security Policy")
	})}
	data["LendsRoles"] = slices.ContainsFunc(slices.Concat(w.Steps, w.Expect), func(step api.Step) bool { return step.Role == "button" || step.Role == "textbox" })
	var source strings.Builder
	for i, name := range w.helpers {
		source.WriteString(when(i > 0, "\n"))
		if err := templates.ExecuteTemplate(&source, name+".tmpl", data); err != nil {
			return "", err
		}
	}
	return typeAnnotation().ReplaceAllString(source.String(), when(typed, "$1")), nil
}

// imports names just what the test uses. typedHelpers is blank for JavaScript.
func (w *writer) imports(typedHelpers string) string {
	names := []string{when(w.touches(), "devices"), "expect", "test"}
	for _, name := range []string{"Frame", "FrameLocator", "Locator", "Page", "Request", "Route"} {
		names = append(names, when(regexp.MustCompile(`[ <]`+name+`\b`).MatchString(typedHelpers), "type "+name))
	}
	mocks := slices.Contains(w.helpers, "mockRequests")
	return when(slices.Contains(w.helpers, "besideTest"), `import { dirname, resolve } from "node:path";`+"\n") +
		when(mocks, `import querystring from "node:querystring";`+"\n") +
		when(mocks, `import { scheduler } from "node:timers/promises";`+"\n") +
		"import { " + strings.Join(slices.DeleteFunc(names, isBlank), ", ") + ` } from "@playwright/test";`
}
