package why

import (
	"fmt"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
	"tabwire/nmhost/internal/journal/store"
)

const (
	shownChars     = 800
	shownFollowUps = 3
	shownErrors    = 5
)

// Render writes the answer for a terminal.
func (a Answer) Render(text *render.Text) {
	if place := plaintext.OneLine(a.File, 300); a.Line > 0 {
		text.Line("%s  %s", text.Paint(render.Bold, fmt.Sprintf("%s:%d", place, a.Line)), plaintext.OneLine(a.Code, 160))
	} else if place != "" {
		text.Line("%s", text.Paint(render.Bold, place))
	}
	if a.Uncommitted {
		text.Note("Not committed yet. `nmhost journal list --file FILE` shows the sessions that touched a file.")
	}
	for i, commit := range a.Commits {
		if i > 0 {
			text.Line("")
		}
		commit.render(text)
	}
	if a.More {
		text.Note("There are older commits: raise --limit.")
	}
	if a.Warning != "" {
		text.Note("%s", plaintext.Printable(a.Warning))
	}
}

func (c Commit) render(text *render.Text) {
	subject, _, _ := strings.Cut(c.Message, "\n")
	text.Line("%s %s  %s", text.Paint(render.Yellow, fmt.Sprintf("commit %.12s", c.Hash)), plaintext.OneLine(subject, 200),
		text.Paint(render.Dim, plaintext.OneLine(c.AuthorName+" "+store.Local(c.CommittedAt, "2006-01-02 15:04"), 100)))
	if c.ReplacedBy != "" {
		text.Note("  Rewritten as %.12s.", c.ReplacedBy)
	}
	switch {
	case !c.Recorded:
		c.renderMissing(text)
	case len(c.Sessions) == 0 && c.OtherRequests > 0:
		text.Note("  No recorded request is known to have written this line.")
	case len(c.Sessions) == 0:
		text.Note("  No session is bound to it. `nmhost journal bind SESSION %.12s` binds one.", c.Hash)
	}
	for _, work := range c.Sessions {
		work.render(text)
	}
	for _, proof := range c.Proofs {
		renderProof(text, proof)
	}
	if c.OtherRequests > 0 {
		text.Note("  `nmhost why %.12s` shows %s behind the rest of the commit.", c.Hash, plaintext.Count(c.OtherRequests, "request", "requests"))
	}
}

func (c Commit) renderMissing(text *render.Text) {
	if c.off {
		text.Note("  Not in the journal, which is off for this repository. `nmhost journal init` records your commits from now on.")
	} else {
		text.Note("  Not in the journal.")
	}
	switch {
	case c.foreign:
		text.Note("  Someone else made it. `nmhost journal pull` fetches its record, if they have pushed one.")
	case !c.off:
		// Without a revision, sync stops at the journal's beginning.
		text.Note("  `nmhost journal sync '%.12s^!'` records it. If an agent worked on it, run `nmhost journal import` first.", c.Hash)
	}
}

func renderField(text *render.Text, label, value string) {
	if value = strings.TrimSpace(value); value != "" {
		// Indenting keeps recorded text from passing for a label.
		value = strings.ReplaceAll(plaintext.Printable(plaintext.Cut(value, shownChars)), "\n", "\n               ")
		text.Line("    %s %s", text.Paint(render.Bold, fmt.Sprintf("%-10s", label)), value)
	}
}

func renderProof(text *render.Text, proof store.Proof) {
	text.Line("  repro %s %s", text.Paint(render.Cyan, plaintext.OneLine(proof.File, 200)), proof.Story)
	for _, run := range slices.Backward(proof.Runs) {
		if run.Verdict == store.KindFail {
			renderField(text, "Failure", run.Detail)
			return
		}
	}
	text.Note("    With these steps and checks it was never seen to fail, so it proves no fix.")
}

func (w Work) render(text *render.Text) {
	field := func(label, value string) { renderField(text, label, value) }
	if w.Origin == store.FromCommit {
		text.Note("  No session was bound. This entry was made from the commit's message and diff.")
		field("Message", w.Prompt+"\n"+w.Reasoning)
		field("Diff", w.Response)
		field("Note", w.Note)
		return
	}
	about := []string{w.Source}
	if w.Model != store.Unknown {
		about = append(about, w.Model)
	}
	if w.Link != store.Automatic {
		about = append(about, string(w.Link))
	}
	if w.Basis == store.ByTime {
		about = append(about, "by time")
	}
	text.Line("  session %s %s", text.Paint(render.Cyan, plaintext.OneLine(w.ID, 100)), text.Paint(render.Dim, "("+plaintext.OneLine(strings.Join(about, ", "), 200)+")"))
	field("Request", w.Prompt)
	for _, words := range w.Earlier {
		field("Before it", words)
	}
	for _, followUp := range w.FollowUps[max(0, len(w.FollowUps)-shownFollowUps):] {
		field("Then", followUp)
	}
	field("Reasoning", w.Reasoning)
	if w.Response != w.Prompt {
		field("Outcome", w.Response)
	}
	field("Note", w.Note)
	if !w.WroteLine {
		field("Wrote", w.written())
	} else if w.Basis == store.ByWorktree {
		text.Note("    No patch was logged: the line was new in the file when the agent named it, so it could also be yours or another agent's.")
	}
	for _, e := range w.Errors[:min(len(w.Errors), shownErrors)] {
		field("Error", e.Text)
		field("Seen at", e.URL)
		switch {
		case e.Gone:
			field("Afterwards", e.Verdict)
		case e.CameBack:
			field("Afterwards", "It occurred again.")
		default:
			field("Afterwards", "No load was seen without it.")
		}
	}
	if more := len(w.Errors) - shownErrors; more > 0 {
		text.Note("    %s: see --json.", plaintext.Count(more, "more error", "more errors"))
	}
}

// written lists files and lines, as in "cart.js:3-5,9".
func (w Work) written() string {
	var files []string
	for _, file := range w.Files {
		var ranges []string
		for _, r := range file.Lines {
			ranges = append(ranges, strings.TrimSuffix(fmt.Sprint(r[0], "-", r[1]), fmt.Sprint("-", r[0])))
		}
		files = append(files, strings.TrimSuffix(file.Path+":"+strings.Join(ranges, ","), ":"))
	}
	return strings.Join(files, " ")
}
