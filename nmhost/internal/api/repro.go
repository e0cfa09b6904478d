package api

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
)

// ReproVersion is the format of the repros that this release writes.
const ReproVersion = 1

// MaxReproSteps bounds a repro's steps, and so a trail's.
const MaxReproSteps = 500

// Repro is a way to meet a bug, and the means to tell whether it is still there. Saved, it is a repro file.
type Repro struct {
	Version  int       `json:"version"`
	URL      string    `json:"url" help:"Where it starts"`
	Steps    []Step    `json:"steps,omitzero" help:"As act takes them, without refs"`
	Symptoms []Symptom `json:"symptoms,omitzero" help:"The errors and failed requests that followed"`
	Expect   []Step    `json:"expect,omitempty" help:"Steps, mostly waits, that succeed once the bug is fixed"`
	Ignore   []string  `json:"ignore,omitempty" help:"Errors that contain one of these texts do not count"`
	Gaps     []string  `json:"gaps,omitempty" help:"What its steps lack. While there is one, it cannot pass"`
	Conditions
}

// SecretReference matches what stands in a repro's url or text for a secret, and captures the variable that holds it.
var SecretReference = plaintext.Pattern(`\$\{(REPRO_SECRET_\d+)\}`)

// MaskedPart matches the masker's mark, with what it says of a token.
var MaskedPart = plaintext.Pattern(`\*\*\*(\([^()]*\))?`)

// Symptom is an error that followed a repro's steps.
type Symptom struct {
	Kind    Kind   `json:"kind,omitempty"`
	Text    string `json:"text"`
	Source  string `json:"source,omitempty" help:"Its original file and line, for the reader alone"`
	Step    int    `json:"step,omitempty" help:"The step that it came after, from 1; none for the load"`
	AfterMs int    `json:"afterMs,omitempty" help:"How long after that step it may take to appear"`
}

// UnmarshalJSON also takes a bare text.
func (s *Symptom) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &s.Text)
	}
	type fields Symptom
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(s))
}

// Matches reports whether an error's text is this symptom again. What was masked in it may be anything.
func (s Symptom) Matches(text string) bool {
	key := ErrorKey(text)
	return !slices.ContainsFunc(MaskedPart().Split(ErrorKey(s.Text), -1), func(part string) bool { return !strings.Contains(key, part) })
}

var (
	uncaughtPrefix = plaintext.Pattern(`^Uncaught (\([^)]*\) )?`)
	failedRequest  = plaintext.Pattern(`^([A-Z]+ \S+ failed):.*`)
	originOrQuery  = plaintext.Pattern(`\b(?:https?|wss?)://[^/\s]+|\?[^\s"')]+`)
	withDigits     = plaintext.Pattern(`(?i:\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)|\w*\d[\w.]*`)
)

// ErrorKey is the same for two errors that differ only in what changes between runs: an origin, a query, a number,
// an id, or the way in which one request failed.
func ErrorKey(text string) string {
	key, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	key = failedRequest().ReplaceAllString(uncaughtPrefix().ReplaceAllString(key, ""), "$1")
	return withDigits().ReplaceAllString(originOrQuery().ReplaceAllString(key, ""), "#")
}

// IsUncaught reports whether the page threw the entry's error and nothing caught it.
func (e Entry) IsUncaught() bool {
	return e.Level == LevelError && (e.Kind == "exception" || e.Kind == "rejection")
}

// IsSymptom reports whether an entry is an error of the page's own. A server's output is not always there to be
// read, and what a mock fails would fail in every replay.
func (e Entry) IsSymptom() bool {
	mocked := e.Kind == "network" && strings.HasSuffix(e.Text, " (mock)")
	return e.Level == LevelError && e.Kind != KindServer && e.Kind != KindProbe && !mocked
}

// Whereabouts gives the lines that go under an error's text: its stack, or else its source.
func (e Entry) Whereabouts() string {
	if len(e.Stack) == 0 && e.Source != nil {
		return StackLines([]StackFrame{{Position: *e.Source}}, e.Code)
	}
	return StackLines(e.Stack, e.Code)
}
