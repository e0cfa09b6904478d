package evidence

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/journal/store"
)

// The kinds of evidence.
const (
	KindError = "error"
	// KindGone says that the error with its fingerprint was looked for on later code, and was not there.
	KindGone     = "gone"
	KindEval     = "eval"
	KindAct      = "act"
	KindNavigate = "navigate"
	KindTask     = "task"
)

// maxQueuedChars is well past where the journal cuts, so that the masker sees a secret at that place whole.
const maxQueuedChars = 16_000

var (
	// volatile matches what differs between runs: a query, a port, an id, a time, a position.
	volatile  = plaintext.Pattern(`\?[^\s"')]+|(:\d+)+|(?i:\b[0-9a-f-]*\d[0-9a-f-]{7,}\b)|\d[\d.]{3,}`)
	buildHash = plaintext.Pattern(`[.-][\w-]{8}\.([cm]?js)$|[.-][0-9a-f]{9,}\.([cm]?js)$`)
)

func message(entry api.Entry) string {
	first, _, _ := strings.Cut(entry.Text, "\n")
	return volatile().ReplaceAllString(first, "#")
}

// Fingerprint is the same for an error from the same file, whatever its line, port or build.
func Fingerprint(entry api.Entry) string {
	file := ""
	if entry.Source != nil {
		address, _, _ := strings.Cut(entry.Source.URL, "?")
		file = buildHash().ReplaceAllString(path.Base(address), ".$1$2")
	}
	return digest(message(entry) + "\x00" + file)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// evalDigest tells the same code under other conditions apart, since those may be why an error stayed away.
func evalDigest(input json.RawMessage) string {
	in := decode[api.EvalInput](input)
	conditions, _ := codec.Marshal(api.ConditionsOf(&in))
	return digest(in.Code + "\x00" + string(conditions))
}

func errorEvidence(entry api.Entry, url string) store.Evidence {
	return store.Evidence{Kind: KindError, Text: entry.Text + entry.Whereabouts(), URL: url, Fingerprint: Fingerprint(entry)}
}

// describe tells what a call did. Its evidence has no kind if the call only read.
func describe(call Call) (item store.Evidence) {
	switch call.Operation {
	case api.Eval.Name:
		item.Kind, item.Text = KindEval, plaintext.Cut(decode[api.EvalInput](call.Input).Code, maxQueuedChars)
	case api.Navigate.Name:
		item.Kind, item.Text = KindNavigate, string(decode[api.NavigateInput](call.Input).Action)
		if out, ok := call.Result.(*api.NavigateResult); ok && out.Status > 0 {
			item.Text += fmt.Sprintf(", status %d", out.Status)
		}
	case api.Act.Name:
		item.Kind, item.Text = KindAct, describeSteps(call)
	case api.RunTask.Name:
		item.Kind = KindTask
		// The task may hold a password, which only the result's copy has masked.
		if out, ok := call.Result.(*api.TaskResult); ok {
			item.Text = out.Task + fmt.Sprintf("\nEnded as %s; the model reports success: %t. %s", out.Ending, out.Success, out.Text)
			for _, step := range out.Steps {
				item.Text += fmt.Sprintf("\n%d. %s: %s", step.Step, step.Action, step.Goal)
			}
		}
		item.Text = plaintext.Cut(item.Text, maxQueuedChars)
	}
	if during := call.page().During; len(during) > 0 {
		item.Text = fmt.Sprintf("(with %s)\n%s", strings.Join(during, "; "), item.Text)
	}
	if failure := call.failure(); failure != nil {
		item.Text = fmt.Sprintf("(failed: %s)\n%s", failure.Code, item.Text)
	}
	return item
}

// describeSteps gives only the length of what was typed, since nothing here tells a password's field from another.
func describeSteps(call Call) string {
	steps := decode[api.ActInput](call.Input).Steps
	if failure := call.failure(); failure != nil {
		done := 0
		if failure.Details.Done != nil {
			done = *failure.Details.Done
		}
		steps = steps[:min(done, len(steps))]
	}
	var lines []string
	for _, step := range steps {
		line := strings.TrimSpace(string(step.Action) + " " + step.Place())
		if plaintext.Length(step.Key) > 1 {
			line += " " + step.Key
		}
		if step.Ref != 0 {
			line += fmt.Sprintf(" [%d]", step.Ref)
		}
		switch {
		case step.Text != nil && step.Action == "wait":
			line += " " + *step.Text
		case step.Text != nil:
			line += " (" + plaintext.Count(plaintext.Length(*step.Text), "character", "characters") + ")"
		}
		lines = append(lines, plaintext.Cut(strings.TrimSpace(line+" "+strings.Join(step.Options, ", ")), maxQueuedChars))
	}
	return plaintext.Cut(strings.Join(lines, "\n"), maxQueuedChars)
}

// decode reads an input that the operation has already accepted.
func decode[T any](input json.RawMessage) (in T) {
	_ = codec.DecodeStrict(input, &in)
	return in
}
