package notes

import (
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/journal/store"
)

// pushAttempts allows for teammates who push between our fetch and our push.
const pushAttempts = 3

// Extras are the parts of a session that are published only on request.
type Extras struct{ Turns, Evidence bool }

// Record is what a push changes in one commit's note.
type Record struct {
	CommitHash string          `json:"commitHash"`
	Subject    string          `json:"subject"`
	Sessions   []store.Session `json:"sessions"`
	// Withdrawn are sessions that were published for the commit, and that the user has since unbound.
	Withdrawn []string `json:"withdrawn,omitempty"`
}

// Plan lists what the remote lacks of the commits' records. It publishes nothing.
func (r Remote) Plan(ctx context.Context, db *store.Store, hashes []string, extras Extras) ([]Record, error) {
	var records []Record
	err := db.Read(ctx, func(tx *store.Tx) error {
		for _, hash := range hashes {
			record, err := recordOf(tx, hash, extras)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			if len(record.Sessions)+len(record.Withdrawn) > 0 {
				records = append(records, record)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_, published, err := r.published(ctx, records)
	planned := []Record{}
	for _, record := range records {
		lines := published[record.CommitHash]
		record.Sessions = slices.DeleteFunc(record.Sessions, func(s store.Session) bool { return slices.Contains(lines, lineOf(s)) })
		record.Withdrawn = slices.DeleteFunc(record.Withdrawn, func(id string) bool {
			return !slices.ContainsFunc(lines, func(line string) bool { return idOf(line) == id })
		})
		if len(record.mergeInto(lines)) > maxNoteBytes {
			return nil, tooLarge(record.CommitHash)
		}
		if len(record.Sessions)+len(record.Withdrawn) > 0 {
			planned = append(planned, record)
		}
	}
	return planned, err
}

func tooLarge(hash string) error {
	return errs.Errorf(errs.TooLarge, "the note on %.12s has more than %d MB", hash, maxNoteBytes>>20).WithHint("Leave out --turns, or that commit.")
}

// recordOf takes the user's own sessions: not a teammate's, nor an entry that only repeats the commit.
func recordOf(tx *store.Tx, hash string, extras Extras) (Record, error) {
	commit, err := tx.Commit(hash)
	if err != nil {
		return Record{}, err
	}
	record := Record{CommitHash: hash, Sessions: []store.Session{}}
	record.Subject, _, _ = strings.Cut(commit.Message, "\n")
	for _, id := range commit.SessionIDs {
		s, err := tx.Session(id, store.Whole)
		if err != nil {
			return record, err
		}
		if s.Origin != store.FromCommit && s.Origin != store.FromPull {
			record.Sessions = append(record.Sessions, publishable(s, commit.Hash, extras))
		}
	}
	record.Withdrawn, err = tx.UnboundSessions(commit.Hash)
	return record, err
}

// publishable names each field that leaves the machine, so that a new one stays here until it is added.
func publishable(s store.Session, hash string, extras Extras) store.Session {
	// What else was said in the session is no part of the commit's record.
	own := s.Narrowed(s.RequestsOf(hash))
	// A request goes with the numbers of its lines. Their fingerprints stay here, since they would confirm a guess.
	out := store.Session{
		Requests: own.Requests,
		ID:       s.ID, Origin: s.Origin, CreatedAt: s.CreatedAt, ActiveAt: s.ActiveAt, Provider: s.Provider, Model: s.Model, Source: s.Source,
		Prompt: own.Prompt, Task: own.Task, Reasoning: own.Reasoning, Response: own.Response, DurationMs: s.DurationMs, Tags: s.Tags, Usage: s.Usage,
		// The preview shows Task, so no summary goes that it has dropped.
		Intents: slices.DeleteFunc(own.Intents, func(intent store.Intent) bool { return !strings.Contains(own.Task, intent.Task) }),
		Files:   slices.DeleteFunc(own.Files, func(file string) bool { return !filepath.IsLocal(file) }),
		Links:   slices.DeleteFunc(s.Links, func(link store.Link) bool { return link.CommitHash != hash }),
	}
	out.Links[0].ReplacedBy = ""
	if extras.Turns {
		out.Turns, out.TurnCount = s.Turns, s.TurnCount
	}
	if extras.Evidence {
		out.Evidence = s.Evidence
	}
	if s.IsRepro() {
		out.Requests, out.Prompt, out.Response = nil, s.Prompt, s.Response
		if !extras.Evidence {
			out.Evidence = bareVerdicts(s.Evidence)
		}
	}
	return out
}

// bareVerdicts say what failed or passed on which code, and quote nothing of the page.
func bareVerdicts(evidence []store.Evidence) (bare []store.Evidence) {
	for _, item := range evidence {
		if verdict, ok := item.Verdict(); ok {
			verdict.URL, verdict.Detail = "", ""
			bare = append(bare, verdict.Evidence())
		}
	}
	return bare
}

func lineOf(s store.Session) string {
	data, _ := codec.Marshal(s)
	return string(data)
}

// mergeInto keeps the lines of all other sessions, and any that it can't read.
func (r Record) mergeInto(lines []string) string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		id := idOf(line)
		return slices.Contains(r.Withdrawn, id) || slices.ContainsFunc(r.Sessions, func(s store.Session) bool { return s.ID == id })
	})
	for _, s := range r.Sessions {
		lines = append(lines, lineOf(s))
	}
	return strings.Join(lines, "\n")
}

// published fetches the notes, and gives their commit and the lines that they have for the records' commits.
func (r Remote) published(ctx context.Context, records []Record) (tip string, lines map[string][]string, err error) {
	if tip, err = r.fetch(ctx); err != nil {
		return "", nil, err
	}
	all, err := r.list(ctx, tip)
	if err != nil {
		return "", nil, err
	}
	lines = map[string][]string{}
	for _, record := range records {
		lines[record.CommitHash] = nil
	}
	all = slices.DeleteFunc(all, func(n note) bool { _, wanted := lines[n.commit]; return !wanted })
	if i := slices.IndexFunc(all, func(n note) bool { return n.size > maxNoteBytes }); i >= 0 {
		return "", nil, tooLarge(all[i].commit)
	}
	texts, err := r.read(ctx, all)
	for i, text := range texts {
		lines[all[i].commit] = strings.Split(strings.TrimSpace(text), "\n")
	}
	return tip, lines, err
}

// Push publishes what Plan listed.
func (r Remote) Push(ctx context.Context, records []Record) (err error) {
	refused := "none yet"
	for range pushAttempts {
		tip, lines, failure := r.published(ctx, records)
		if failure != nil {
			return failure
		}
		// Unless the remote has moved, it would refuse again.
		if tip == refused {
			break
		}
		if refused, err = tip, r.pushOnto(ctx, tip, lines, records); err == nil {
			break
		}
	}
	return err
}

func (r Remote) pushOnto(ctx context.Context, tip string, lines map[string][]string, records []Record) (err error) {
	draft := Ref + "-draft-" + rand.Text()
	defer func() { _, _ = r.Repository.Run(context.WithoutCancel(ctx), "update-ref", "-d", draft) }()
	if tip != "" {
		_, err = r.Repository.Run(ctx, "update-ref", draft, tip)
	}
	for i := 0; err == nil && i < len(records); i++ {
		hash := records[i].CommitHash
		if text := records[i].mergeInto(lines[hash]); text != "" {
			_, err = r.Repository.Feed(ctx, text, "notes", "--ref", draft, "add", "--force", "--file=-", hash)
		} else {
			_, err = r.Repository.Run(ctx, "notes", "--ref", draft, "remove", "--ignore-missing", hash)
		}
	}
	if err == nil {
		_, err = r.Repository.Run(ctx, "push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", r.Name, draft+":"+Ref)
	}
	if err == nil {
		_, err = r.Repository.Run(ctx, "update-ref", Ref, draft)
	}
	return err
}
