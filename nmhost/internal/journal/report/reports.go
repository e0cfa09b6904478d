package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/store"
)

// How much of a session a report quotes.
const (
	titleChars   = 200
	excerptChars = 600
	listedItems  = 20
	listedFiles  = 200
)

func (e *exporter) weeklyReport() error {
	m := &markdown{out: e.out}
	stats, err := e.tx.Stats(e.Filter)
	if err != nil {
		return err
	}
	m.line("# %s\n", e.weekly)
	if stats.Total == 0 {
		m.line("%s", e.noSession)
		return m.err
	}
	from, to, _ := e.Filter.Span()
	m.line(e.span+"\n", localDay(cmp.Or(from, stats.First)), localDay(cmp.Or(to, max(from, stats.Last))))
	m.line(e.totals, stats.Total, stats.Bound, stats.Commits, stats.Usage.Input, stats.Usage.Output)
	if stats.Usage.Estimated {
		m.line("%s", e.estimated)
	}
	var week, day string
	return e.each(store.Summary, func(s store.Session) error {
		if s.CreatedAt < from || to != "" && s.ActiveAt > to {
			if s, err = e.tx.Session(s.ID, store.Whole); err != nil {
				return err
			}
			s = clipped(s, from, to)
		}
		if s.CreatedAt < from {
			if e.count == 1 {
				m.line("\n## %s\n", e.continued)
			}
			m.line("- %s (%s, "+e.begun+")", inline(title(s), titleChars), e.byline(s), localDay(s.CreatedAt))
			e.details(m, s)
			return m.err
		}
		started, _ := store.ParseTime(string(s.CreatedAt))
		started = started.Local()
		if monday := started.AddDate(0, 0, -(int(started.Weekday())+6)%7).Format(time.DateOnly); monday != week {
			week = monday
			m.line("\n## "+e.week, week)
		}
		if date := started.Format(time.DateOnly); date != day {
			day = date
			m.line("\n### %s\n", day)
		}
		m.line("- %s %s (%s)", started.Format("15:04"), inline(title(s), titleChars), e.byline(s))
		e.details(m, s)
		return m.err
	})
}

func localDay(at stamp.Time) string { return store.Local(at, time.DateOnly) }

// clipped describes a session by what was asked and answered within a span.
func clipped(s store.Session, from, to stamp.Time) store.Session {
	within := func(at stamp.Time) bool { return at >= from && (to == "" || at <= to) }
	var asked, answered, summed string
	for _, turn := range s.Turns {
		if within(turn.Time) && turn.Role == store.User {
			asked = cmp.Or(asked, turn.Content)
		} else if within(turn.Time) && turn.Role == store.Assistant {
			answered = cmp.Or(turn.Content, answered)
		}
	}
	for _, intent := range s.Intents {
		if within(intent.Time) {
			summed = intent.Task
		}
	}
	s.Prompt = cmp.Or(asked, title(s))
	if len(s.Turns)+len(s.Intents) > 0 {
		s.Response, s.Task = answered, summed
	}
	return s
}

func (e *exporter) byline(s store.Session) string {
	if s.Origin == store.FromCommit {
		return e.fromCommit
	} else if s.IsRepro() {
		return code(s.ID)
	}
	return inline(s.Model, titleChars) + ", " + code(s.ID)
}

func (e *exporter) details(m *markdown, s store.Session) {
	var commits []string
	for _, hash := range hashes(s) {
		commits = append(commits, shortHash(hash))
	}
	for _, detail := range [][2]string{
		{e.outcome, inline(outcome(s), excerptChars)}, {e.note, inline(s.Note, excerptChars)},
		{e.files, firstItems(s.Files)}, {e.commits, firstItems(commits)}, {e.tags, firstItems(s.Tags)},
	} {
		if detail[1] != "" {
			m.line("  - %s: %s", detail[0], detail[1])
		}
	}
}

func firstItems(items []string) string {
	if len(items) > listedItems {
		return codeList(items[:listedItems]) + ", …"
	}
	return codeList(items)
}

// outcome prefers the agent's own summary to its last message.
func outcome(s store.Session) string { return cmp.Or(s.Task, s.Response) }

// title is never empty, though a session that only saw the browser has no request.
func title(s store.Session) string { return cmp.Or(strings.TrimSpace(s.Prompt), outcome(s), s.ID) }

// pullRequest takes a pass for each section, and so holds no more than a bounded list of files and errors.
func (e *exporter) pullRequest() error {
	m := &markdown{out: e.out}
	m.line("## %s\n", e.why)
	err := e.eachRequest(func(s store.Session) error {
		m.line("- %s", inline(title(s), excerptChars))
		if s.Reasoning != "" {
			m.line("  - %s: %s", e.reasoning, inline(s.Reasoning, excerptChars))
		}
		return m.err
	})
	if e.count == 0 || err != nil {
		m.line("%s", e.noSession)
		return cmp.Or(err, m.err)
	}
	m.line("\n## %s\n", e.changes)
	files, errorsSeen := boundedSet{limit: listedFiles}, boundedSet{limit: listedItems}
	err = e.eachRequest(func(s store.Session) error {
		by := e.byline(s)
		if len(s.Requests) > 0 && s.Requests[0].Basis == store.ByTime && s.Origin != store.FromCommit {
			by += ", " + e.byTime
		}
		m.line("- %s (%s)", inline(cmp.Or(outcome(s), title(s)), excerptChars), by)
		for _, commit := range s.Commits {
			m.line("  - %s %s", shortHash(commit.Hash), inline(commit.Message, titleChars))
		}
		files.add(s.Files...)
		for _, evidence := range s.Evidence {
			if evidence.Fingerprint != "" {
				errorsSeen.add(evidence.Text)
			}
		}
		return m.err
	})
	files.write(m, e.files, e.moreFiles)
	errorsSeen.write(m, e.browser, "…")
	return cmp.Or(err, e.writeProofs(m), m.err)
}

// writeProofs tells of the repros that ran on the chosen commits, and of those that the filter itself picks.
func (e *exporter) writeProofs(m *markdown) error {
	var chosen, repros []string
	err := e.each(store.Summary, func(s store.Session) error {
		for _, link := range s.Links {
			if e.isChosen(store.Commit{Hash: link.CommitHash, ReplacedBy: link.ReplacedBy}) {
				chosen = append(chosen, link.CommitHash)
			}
		}
		if s.IsRepro() {
			repros = append(repros, s.ID)
		}
		return nil
	})
	proofs, proofsErr := e.tx.Proofs(slices.Compact(slices.Sorted(slices.Values(chosen)))...)
	for _, id := range repros {
		proof, failure := e.tx.Proof(id, chosen)
		if err = cmp.Or(err, failure); len(proof.Runs) > 0 && !slices.ContainsFunc(proofs, func(p store.Proof) bool { return p.Repro == proof.Repro }) {
			proofs = append(proofs, proof)
		}
	}
	if len(proofs) > 0 {
		m.line("\n## %s\n", e.repros)
	}
	for _, proof := range proofs {
		m.line("- %s %s", code(proof.File), proof.Tell(e.proof))
	}
	return cmp.Or(err, proofsErr)
}

// eachRequest visits a session once for each request behind the chosen commits, or whole if it has no commit.
func (e *exporter) eachRequest(visit func(store.Session) error) error {
	return e.each(store.Whole, func(s store.Session) error {
		if s.IsRepro() {
			return nil
		}
		var groups [][]store.Request
		commits := slices.DeleteFunc(slices.Clone(s.Commits), func(c store.Commit) bool { return !e.isChosen(c) })
		for _, commit := range commits {
			for _, r := range s.RequestsOf(commit.Hash) {
				if i := slices.IndexFunc(groups, func(g []store.Request) bool { return g[0].Prompt == r.Prompt && g[0].Response == r.Response }); i >= 0 {
					groups[i] = append(groups[i], r)
				} else {
					groups = append(groups, []store.Request{r})
				}
			}
		}
		if len(groups) == 0 {
			s.Commits, s.Requests = nil, nil
			return visit(s)
		}
		for _, group := range groups {
			part := s.Narrowed(group)
			part.Commits = slices.DeleteFunc(slices.Clone(commits), func(c store.Commit) bool {
				return !slices.ContainsFunc(group, func(r store.Request) bool { return r.CommitHash == c.Hash })
			})
			if err := visit(part); err != nil {
				return err
			}
		}
		return nil
	})
}

// isChosen holds for the commits that the filter names, or else for all that no rewrite has replaced.
func (e *exporter) isChosen(commit store.Commit) bool {
	if e.Filter.Commits == nil {
		return commit.ReplacedBy == ""
	}
	return slices.ContainsFunc(e.Filter.Commits, func(hash string) bool {
		hash = strings.ToLower(strings.TrimSpace(hash))
		return strings.HasPrefix(commit.Hash, hash) || strings.HasPrefix(hash, commit.Hash)
	})
}

type boundedSet struct {
	limit    int
	items    map[string]bool
	overflow bool
}

func (b *boundedSet) add(items ...string) {
	if b.items == nil {
		b.items = map[string]bool{}
	}
	for _, item := range items {
		if len(b.items) < b.limit {
			b.items[item] = true
		}
		b.overflow = b.overflow || !b.items[item]
	}
}

func (b *boundedSet) write(m *markdown, heading, more string) {
	if len(b.items) > 0 {
		m.line("\n## %s\n", heading)
	}
	for _, item := range slices.Sorted(maps.Keys(b.items)) {
		m.line("- %s", code(item))
	}
	if b.overflow {
		m.line("- %s", more)
	}
}
