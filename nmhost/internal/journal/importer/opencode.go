package importer

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3/driver"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/store"
)

// openCodeMessage and openCodePart are the JSON in two tables of OpenCode's SQLite file.
type openCodeMessage struct {
	Role  store.Role `json:"role"`
	Model string     `json:"modelID"`
	// Summary is true for the reply that sums a long conversation up.
	Summary bool `json:"summary"`
	Tokens  *struct {
		Input     tokens `json:"input"`
		Output    tokens `json:"output"`
		Reasoning tokens `json:"reasoning"`
		Cache     struct {
			Read  tokens `json:"read"`
			Write tokens `json:"write"`
		} `json:"cache"`
	} `json:"tokens"`
}

type openCodePart struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Synthetic text is OpenCode's own, such as a file that the user pointed at.
	Synthetic bool `json:"synthetic"`
	Time      *struct {
		End int64 `json:"end"`
	} `json:"time"`
	Tool  string `json:"tool"`
	State struct {
		Status string          `json:"status"`
		Input  json.RawMessage `json:"input"`
		Output string          `json:"output"`
		Error  string          `json:"error"`
		Time   struct {
			End int64 `json:"end"`
		} `json:"time"`
		Metadata struct {
			Diff string `json:"diff"`
		} `json:"metadata"`
	} `json:"state"`
}

// openCode imports the sessions of an SQLite file, one at a time. OpenCode may be writing to it meanwhile.
func (im *Importer) openCode(ctx context.Context, path string) error {
	whole, _ := filepath.Abs(path)
	db, err := driver.Open((&url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(whole), RawQuery: "mode=ro"}).String())
	var sessions []*transcript
	if err == nil {
		defer db.Close()
		sessions, err = openCodeSessions(ctx, db)
	}
	for i := 0; err == nil && i < len(sessions); i++ {
		t := sessions[i]
		sessions[i] = nil
		if err = readOpenCode(ctx, db, t); err != nil {
			break
		}
		if err := im.store(ctx, path, t); err != nil {
			return err
		}
	}
	if err != nil {
		im.problem("%s cannot be read as OpenCode's database: %v", path, err)
		return ctx.Err()
	}
	im.Summary.Files++
	return nil
}

func openCodeSessions(ctx context.Context, db *sql.DB) (sessions []*transcript, err error) {
	rows, err := db.QueryContext(ctx, `SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_created`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		t := newTranscript("", "opencode")
		err, sessions = rows.Scan(&t.id, &t.workspace), append(sessions, t)
	}
	return sessions, errors.Join(err, rows.Err())
}

// readOpenCode reads a session, and the edits of its subagents, which have sessions below it.
func readOpenCode(ctx context.Context, db *sql.DB, t *transcript) error {
	rows, err := db.QueryContext(ctx, `WITH RECURSIVE family (id) AS (SELECT ?1 UNION SELECT s.id FROM session s JOIN family f ON parent_id = f.id)
		SELECT m.session_id <> ?1, m.id, m.data, p.id, p.time_created, p.data
		FROM family f JOIN message m ON m.session_id = f.id JOIN part p ON p.message_id = m.id ORDER BY p.time_created, p.id`, t.id)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			subagent              bool
			messageID, id         string
			messageData, partData []byte
			created               int64
			message               openCodeMessage
			part                  openCodePart
		)
		if err := rows.Scan(&subagent, &messageID, &messageData, &id, &created, &partData); err != nil {
			return err
		}
		decode(messageData, &message)
		decode(partData, &part)
		t.now = stamp.Of(time.UnixMilli(created))
		if !subagent {
			message.count(t, messageID)
		}
		if !message.Summary && (!subagent || isEdit(part.Tool, string(part.State.Input))) {
			part.read(t, id, message.Role)
		}
	}
	return rows.Err()
}

func (m openCodeMessage) count(t *transcript, id string) {
	t.model = cmp.Or(m.Model, t.model)
	if u := m.Tokens; u != nil {
		t.usageByReply[id] = store.Usage{
			Input: t.count(u.Input), Output: t.count(u.Output) + t.count(u.Reasoning), CacheRead: t.count(u.Cache.Read), CacheCreation: t.count(u.Cache.Write),
		}
	}
}

// read passes over a part that is still being written, which a later import takes whole.
func (p openCodePart) read(t *transcript, id string, role store.Role) {
	switch state := p.State; {
	case p.Synthetic, role == store.Assistant && p.Time != nil && p.Time.End == 0:
	case p.Type == "text" && role == store.User:
		t.say(turnKey{name: id}, role, typedToOpenCode(p.Text), "")
	case p.Type == "text":
		t.say(turnKey{name: id}, store.Assistant, p.Text, "")
	case p.Type == "reasoning":
		t.say(turnKey{name: id}, store.Assistant, "", p.Text)
	case state.Status == "completed" || state.Status == "error":
		t.now = max(t.now, stamp.Of(time.UnixMilli(state.Time.End)))
		t.call(id, p.Tool, string(state.Input), t.workspace)
		out := result{text: cmp.Or(state.Output, state.Error), failed: state.Status == "error"}
		if !strings.Contains(p.Tool, "patch") { // A patch says more than its diff, such as where a file has moved.
			out.edits = store.ParsePatch("", state.Metadata.Diff)
		}
		t.answer(id, out)
	}
}

var quotedArgument = plaintext.Pattern(`^"((?:[^"]|\\")* (?:[^"]|\\")*)"$`)

// typedToOpenCode takes off the quotes that `opencode run` puts around an argument with a space in it.
func typedToOpenCode(text string) string {
	if found := quotedArgument().FindStringSubmatch(text); found != nil {
		return strings.ReplaceAll(found[1], `\"`, `"`)
	}
	return text
}
