package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/journal/store"
)

// document is a context, ready for any format.
type document struct {
	XMLName   xml.Name          `json:"-" xml:"context"`
	About     string            `json:"about" xml:"about"`
	Commits   []documentCommit  `json:"commits" xml:"commit"`
	Sessions  []documentSession `json:"sessions" xml:"session"`
	Truncated string            `json:"truncated,omitempty" xml:"truncated,omitempty"`
}

type documentCommit struct {
	Hash    string     `json:"commitHash" xml:"hash,attr"`
	Time    stamp.Time `json:"committedAt,omitempty" xml:"time,attr,omitempty"`
	Message string     `json:"message,omitempty" xml:"message,omitempty"`
	Files   []string   `json:"changedFiles,omitempty" xml:"file"`
}

type documentSession struct {
	ID     string       `json:"id" xml:"id,attr"`
	Time   stamp.Time   `json:"createdAt" xml:"time,attr"`
	Model  string       `json:"model" xml:"model,attr"`
	Origin store.Origin `json:"origin" xml:"origin,attr"`
	// Basis says how the session is known to have led to the commit that was asked about.
	Basis     store.Basis `json:"basis,omitempty" xml:"basis,attr,omitempty"`
	Request   string      `json:"prompt" xml:"prompt"`
	Reasoning string      `json:"reasoning,omitempty" xml:"reasoning,omitempty"`
	Outcome   string      `json:"response" xml:"response"`
	Note      string      `json:"note,omitempty" xml:"note,omitempty"`
	Files     []string    `json:"affectedFiles,omitempty" xml:"file"`
	Evidence  []excerpt   `json:"evidence,omitempty" xml:"evidence"`
	Turns     []excerpt   `json:"transcript,omitempty" xml:"turn"`
}

// excerpt is a turn under its role, or evidence under its kind.
type excerpt struct {
	Kind string `json:"kind" xml:"kind,attr"`
	Text string `json:"text" xml:",chardata"`
}

func (a *allowance) document(subject Subject, w words) document {
	d := document{About: w.preamble, Commits: []documentCommit{}, Sessions: []documentSession{}}
	for _, c := range latest(a, subject.Commits, max(a.items, 1)) {
		d.Commits = append(d.Commits, documentCommit{c.Hash, c.CommittedAt, a.text(c.Message, max(a.detail, min(a.core, 100))), a.files(c.Files)})
	}
	for _, s := range latest(a, subject.Sessions, a.sessions) {
		d.Sessions = append(d.Sessions, a.session(s))
	}
	if a.cut {
		d.Truncated = w.shortened
	}
	if leftOut := len(subject.Sessions) - len(d.Sessions); leftOut > 0 {
		d.Truncated += " " + fmt.Sprintf(w.leftOut, leftOut)
	}
	return d
}

func (a *allowance) session(s store.Session) documentSession {
	result := outcome(s)
	if !strings.HasSuffix(result, s.Response) {
		result += "\n\n" + s.Response
	}
	d := documentSession{
		ID: plaintext.OneLine(s.ID, 100), Time: s.CreatedAt, Model: plaintext.OneLine(s.Model, 100), Origin: store.Origin(plaintext.OneLine(string(s.Origin), 20)),
		Request: a.text(s.Prompt, a.core), Outcome: a.text(result, a.core),
		Reasoning: a.text(s.Reasoning, a.detail), Note: a.text(s.Note, a.detail), Files: a.files(s.Files),
	}
	if len(s.Requests) > 0 && s.Origin != store.FromCommit && !s.IsRepro() {
		d.Basis = s.Requests[0].Basis
	}
	evidence := s.Evidence
	if len(evidence) > a.items {
		// Errors are why the work was done, so they are the last to go.
		evidence = slices.DeleteFunc(slices.Clone(evidence), func(e store.Evidence) bool { return e.Fingerprint == "" })
		a.cut = true
	}
	for _, e := range latest(a, evidence, a.items) {
		d.Evidence = append(d.Evidence, excerpt{plaintext.OneLine(e.Kind, 100), a.text(e.Text, a.detail)})
	}
	// What stands above already needs no repeating.
	turns := slices.DeleteFunc(slices.Clone(s.Turns), func(t store.Turn) bool {
		return t.Role != store.Tool && (t.Content == "" || t.Content == s.Prompt || t.Content == s.Response)
	})
	for _, t := range latest(a, turns, a.turns) {
		text := strings.TrimSpace(a.text(t.ToolInput, a.detail/2) + "\n" + a.text(t.Content, a.detail))
		d.Turns = append(d.Turns, excerpt{plaintext.OneLine(string(t.Role)+" "+t.ToolName, 100), text})
	}
	return d
}

func (a *allowance) text(text string, limit int) string {
	cut := plaintext.Cut(text, limit)
	a.cut = a.cut || len(cut) != len(text)
	return cut
}

func (a *allowance) files(files []string) []string {
	a.cut = a.cut || len(files) > a.items
	return files[:min(len(files), a.items)]
}

func latest[T any](a *allowance, items []T, limit int) []T {
	a.cut = a.cut || len(items) > limit
	return items[max(0, len(items)-limit):]
}

func (d document) render(format string, w words) (string, error) {
	switch format {
	case "json":
		data, err := codec.Marshal(d)
		return plaintext.Printable(string(data)) + "\n", err
	case "xml":
		data, err := xml.MarshalIndent(d, "", " ")
		// The encoder spells out what XML needs no escape for within an element, and a model reads worse.
		plain := strings.NewReplacer("&#xA;", "\n", "&#x9;", "\t", "&#39;", "'").Replace(string(data))
		return plaintext.Printable(plain) + "\n", err
	default:
		var out strings.Builder
		d.markdown(&markdown{out: &out}, w)
		return out.String(), nil
	}
}

func (d document) markdown(m *markdown, w words) {
	section := func(heading, text string) {
		if text != "" {
			m.line("\n### %s\n%s", heading, fenced(text))
		}
	}
	files := func(files []string) {
		if len(files) > 0 {
			m.line("\n%s: %s", w.files, codeList(files))
		}
	}
	excerpts := func(heading string, items []excerpt) {
		if len(items) > 0 {
			m.line("\n### %s", heading)
		}
		for _, item := range items {
			m.line("%s:\n%s", inline(item.Kind, titleChars), fenced(item.Text))
		}
	}
	m.line("# %s\n\n%s", w.context, d.About)
	for _, c := range d.Commits {
		m.line("\n## %s %s %s", w.commit, c.Hash, c.Time)
		if c.Message != "" {
			m.line("%s", fenced(c.Message))
		}
		files(c.Files)
	}
	for _, s := range d.Sessions {
		by := inline(s.Model, titleChars)
		if s.Origin == store.FromCommit {
			by = w.fromCommit
		} else if s.Basis == store.ByTime {
			by += ", " + w.byTime
		}
		m.line("\n## %s %s %s (%s)", w.session, code(s.ID), s.Time, by)
		section(w.request, s.Request)
		section(w.reasoning, s.Reasoning)
		section(w.outcome, s.Outcome)
		section(w.note, s.Note)
		files(s.Files)
		excerpts(w.evidence, s.Evidence)
		excerpts(w.turns, s.Turns)
	}
	if d.Truncated != "" {
		m.line("\n%s", d.Truncated)
	}
}
