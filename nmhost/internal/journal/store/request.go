package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/lines"
)

// Basis says how the journal knows that a request led to a commit.
type Basis string

// The bases, from the surest to the least sure.
const (
	// ByPatch means that the commit has lines of a tool's patch.
	ByPatch Basis = "patch"
	// ByWorktree means that it has lines that were new in a file when the agent named that file.
	ByWorktree Basis = "worktree"
	ByHand     Basis = "manual"
	ByTime     Basis = "time"
)

// Enum lists the values.
func (Basis) Enum() []string {
	return []string{string(ByPatch), string(ByWorktree), string(ByHand), string(ByTime)}
}

// IsContent reports whether the basis is the commit's own lines.
func (b Basis) IsContent() bool { return b == ByPatch || b == ByWorktree }

// Request is one thing that the user asked for, as far as it led to one commit.
type Request struct {
	CommitHash string     `json:"commitHash"`
	Basis      Basis      `json:"basis"`
	Time       stamp.Time `json:"time"`
	Prompt     string     `json:"prompt"`
	Reasoning  string     `json:"reasoning,omitempty"`
	Response   string     `json:"response,omitempty"`
	// Files has what the request wrote in each of the commit's files.
	Files []Written `json:"files,omitempty"`

	// Earlier are the user's words before it that led to no edit. FollowUps are later ones that time cannot part from it.
	Earlier   []string `json:"-"`
	FollowUps []string `json:"-"`
	// Span is its time up to the commit, and until is its end.
	Span  Stretch `json:"-"`
	until stamp.Time
}

// Written is a request's part of a file.
type Written struct {
	Path string `json:"path"`
	// Lines is empty where it only removed some.
	Lines []lines.Range `json:"lines"`
}

// Wrote reports whether the request wrote a line of its commit.
func (r Request) Wrote(path string, line int) bool {
	return slices.ContainsFunc(r.Files, func(w Written) bool { return w.Path == path && lines.Holds(w.Lines, line) })
}

func (r *Request) add(w Written) {
	place := slices.IndexFunc(r.Files, func(other Written) bool { return other.Path == w.Path })
	if place < 0 {
		place, r.Files = len(r.Files), append(r.Files, Written{w.Path, []lines.Range{}})
	}
	file := &r.Files[place]
	file.Lines = append(file.Lines, w.Lines...)
	slices.SortFunc(file.Lines, func(a, b lines.Range) int { return cmp.Compare(a[0], b[0]) })
}

// RequestsOf takes a whole session, and the stored hash of one of its commits. It gives at least one request.
func (s Session) RequestsOf(hash string) []Request {
	own := slices.DeleteFunc(slices.Clone(s.Requests), func(r Request) bool { return r.CommitHash != hash })
	if len(own) == 0 {
		return []Request{s.byTime(hash)}
	}
	return own
}

// MayHaveWritten gives the request that could have written a line of a commit's file without the journal's knowing.
func (s Session) MayHaveWritten(hash, path string) (Request, bool) {
	request := s.RequestsOf(hash)[0]
	if !request.Basis.IsContent() {
		return request, request.Basis == ByHand || s.Origin == FromCommit || !s.namesOnlyOthers(hash, path)
	}
	request = s.byTime(hash)
	return request, request.Basis == ByHand || s.Origin != FromPull && slices.Contains(s.Files, path) && !s.edited[path]
}

// namesOnlyOthers reports whether other files of a commit are why a session is bound to it.
func (s Session) namesOnlyOthers(hash, path string) bool {
	files := s.Commits[slices.IndexFunc(s.Commits, func(c Commit) bool { return c.Hash == hash })].Files
	return !slices.Contains(s.Files, path) && slices.ContainsFunc(s.Files, func(file string) bool { return slices.Contains(files, file) })
}

// byTime takes for one request all that the session did between the commit before and this one.
func (s Session) byTime(hash string) Request {
	span := s.stretchOf(hash)
	r := Request{CommitHash: hash, Basis: ByTime, Time: max(span.After, s.CreatedAt), Reasoning: s.Reasoning, Response: s.Response, Span: span, until: never}
	if span.Link.Source == Manual {
		r.Basis = ByHand
	}
	var asked, reasoning []string
	before, response, respondedAt := "", "", stamp.Time("")
	for _, turn := range s.Turns {
		switch {
		case turn.Role == User && turn.Time <= span.After:
			before = turn.Content
		case !span.Holds(turn.Time):
			continue
		case turn.Role == User:
			asked = append(asked, turn.Content)
		case turn.Role == Assistant && turn.Content != "":
			response, respondedAt = turn.Content, turn.Time
		}
		if turn.Reasoning != "" && span.Holds(turn.Time) {
			reasoning = append(reasoning, turn.Reasoning)
		}
	}
	summary := ""
	for _, intent := range s.Intents {
		if span.Holds(intent.Time) {
			if summary = cmp.Or(summary, intent.Task); intent.Time >= respondedAt {
				response = intent.Task
			}
		}
	}
	switch r.Prompt = s.Prompt; {
	case span.After != "" && len(asked) > 0:
		r.Prompt = asked[0]
	case span.After != "":
		r.Prompt = cmp.Or(before, s.promptOr(summary))
	}
	r.FollowUps = slices.DeleteFunc(asked, func(words string) bool { return words == r.Prompt })
	// The session's own fields hold its latest words, which may be about other work.
	if span.WentOn {
		r.Response, r.until = response, span.Through
	} else if s.saidBy(r.Response, span.After) {
		r.Response = response
	}
	if span.WentOn || len(reasoning) > 0 {
		r.Reasoning = strings.Join(reasoning, "\n\n")
	}
	return r
}

// saidBy reports whether the agent had answered or summed up with these words by a time.
func (s Session) saidBy(words string, at stamp.Time) bool {
	return slices.ContainsFunc(s.Turns, func(t Turn) bool { return t.Time <= at && t.Content == words }) ||
		slices.ContainsFunc(s.Intents, func(i Intent) bool { return i.Time <= at && i.Task == words })
}

// promptOr gives the session's prompt, unless that only repeats its first summary, for which another then stands.
func (s Session) promptOr(summary string) string {
	if len(s.Intents) > 0 && s.Intents[0].Task == s.Prompt {
		return cmp.Or(summary, s.Prompt)
	}
	return s.Prompt
}

// moment is when an edit was made.
type moment struct {
	time stamp.Time
	// turn is the seq of the last turn before it, and orders those of one time.
	turn int
}

func (m moment) follows(seq int, turn Turn) bool {
	return turn.Time < m.time || turn.Time == m.time && seq <= m.turn
}

// part is a request's place in a session. A user's turn begins a request, and a summary ends one.
type part struct {
	// first and end bound its turns, and summary is the place of its intent, or -1.
	first, end, summary int
}

func (s Session) partAt(at moment) part {
	p := part{end: len(s.Turns)}
	for i, turn := range s.Turns {
		if turn.Role != User {
			continue
		}
		if !at.follows(i+1, turn) {
			p.end = i
			break
		}
		p.first = i
	}
	p.summary = slices.IndexFunc(s.Intents, func(intent Intent) bool {
		return intent.Time == at.time || intent.Time > at.time && intent.Time < s.endOf(p)
	})
	return p
}

func (s Session) endOf(p part) stamp.Time {
	if p.end < len(s.Turns) {
		return s.Turns[p.end].Time
	}
	return never
}

func justBefore(at stamp.Time) stamp.Time {
	if parsed, known := ParseTime(string(at)); known {
		return stamp.Of(parsed.Add(-time.Millisecond))
	}
	return at
}

// requestAt describes the request that made an edit. parts has those that made any.
func (s Session) requestAt(at moment, hash string, parts map[int]bool) Request {
	p, span := s.partAt(at), s.stretchOf(hash)
	r := Request{CommitHash: hash, Time: at.time, until: max(justBefore(s.endOf(p)), at.time)}
	turns, summary, latest := s.Turns[p.first:p.end], "", ""
	if span.After = ""; p.first > 0 {
		span.After = justBefore(turns[0].Time)
	}
	for i, intent := range s.Intents {
		switch {
		case i == p.summary:
			summary = intent.Task
		case intent.Time < at.time:
			span.After, latest = max(span.After, intent.Time), intent.Task
		case p.summary >= 0 && intent.Time <= r.until:
			r.until = s.Intents[p.summary].Time
		}
	}
	if r.Prompt = s.promptOr(cmp.Or(summary, latest)); len(turns) > 0 && turns[0].Role == User {
		r.Prompt, r.Earlier = turns[0].Content, s.askedBefore(p.first, parts)
	}
	var reasoning []string
	for _, turn := range turns {
		if turn.Time <= span.After || turn.Time > r.until {
			continue
		}
		if turn.Reasoning != "" {
			reasoning = append(reasoning, turn.Reasoning)
		}
		if turn.Role == Assistant {
			r.Response = laterOutcome(r.Response, turn.Content)
		}
	}
	r.Response = laterOutcome(r.Response, summary)
	if r.Reasoning = strings.Join(reasoning, "\n\n"); span.After == "" && r.until == never {
		r.Response, r.Reasoning = cmp.Or(r.Response, s.Response), cmp.Or(r.Reasoning, s.Reasoning)
	}
	span.Through = min(span.Through, r.until)
	r.Span = span
	return r
}

// laterOutcome prefers the later of two messages, unless that only tells of the commit.
func laterOutcome(earlier, later string) string {
	const remarkBytes = 60
	if len(later) < remarkBytes && (strings.Contains(strings.ToLower(later), "commit") || strings.Contains(later, "提交")) {
		return cmp.Or(earlier, later)
	}
	return cmp.Or(later, earlier)
}

// askedBefore gives the user's words that led up to a turn without an edit, since a request may be only "Do that".
func (s Session) askedBefore(turn int, edited map[int]bool) (words []string) {
	const most = 2
	for i := turn - 1; i >= 0 && len(words) < most && !edited[i]; i-- {
		if s.Turns[i].Role == User {
			words = slices.Insert(words, 0, s.Turns[i].Content)
		}
	}
	return words
}

// Narrowed gives a whole session with no more than some of its requests.
func (s Session) Narrowed(requests []Request) Session {
	outside := func(at stamp.Time) bool {
		return !slices.ContainsFunc(requests, func(r Request) bool { return at > r.Span.After && at <= r.until })
	}
	s.Turns = slices.DeleteFunc(slices.Clone(s.Turns), func(t Turn) bool { return outside(t.Time) })
	s.Intents = slices.DeleteFunc(slices.Clone(s.Intents), func(i Intent) bool { return outside(i.Time) })
	s.Evidence = slices.DeleteFunc(slices.Clone(s.Evidence), func(e Evidence) bool { return outside(e.Time) })
	var prompts, reasoning, responses, files []string
	for _, r := range requests {
		prompts, reasoning, responses = append(prompts, r.Prompt), append(reasoning, r.Reasoning), append(responses, r.Response)
		for _, written := range r.Files {
			files = append(files, written.Path)
		}
		// A file's time is that of its last edit, so the commit says which files belong to the work.
		for _, commit := range s.Commits {
			if commit.Hash == r.CommitHash && !r.Basis.IsContent() {
				files = append(files, slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool {
					return len(commit.Files) > 0 && !slices.Contains(commit.Files, file)
				})...)
			}
		}
	}
	s.Prompt, s.Reasoning, s.Response = paragraphs(prompts), paragraphs(reasoning), paragraphs(responses)
	if s.Task = ""; !requests[0].Basis.IsContent() {
		s.Task = tasksOf(s)
	}
	s.Files, s.Requests = slices.Compact(slices.Sorted(slices.Values(files))), requests
	return s
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(union(nil, texts), func(text string) bool { return text == "" }), "\n\n")
}
