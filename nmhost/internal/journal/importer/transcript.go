package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/journal"
)

// A tool's input and output are mostly files, which git keeps better.
const (
	maxToolChars    = 4000
	maxMessageChars = 1_000_000
)

// transcript is one session as an agent's file tells it.
type transcript struct {
	id, source, workspace, model string
	usage                        *journal.Usage
	// usageByReply holds Claude Code's figures, which every row of a reply repeats.
	usageByReply map[string]journal.Usage
	// unreadCounts counts the figures of tokens that are no numbers.
	unreadCounts int
	steps        []*step
	openCalls    map[string]*step
	// now is the time of the latest row that had one.
	now api.Time
}

// step is a turn and the files that it changed.
type step struct {
	journal.Turn
	files []string
	// callKey is the ImportKey that a tool's turn has while its result is missing.
	callKey string
}

type transcripts []*transcript

func (all *transcripts) get(id, source string) *transcript {
	for _, t := range *all {
		if t.id == id {
			return t
		}
	}
	t := &transcript{id: id, source: source, openCalls: map[string]*step{}, usageByReply: map[string]journal.Usage{}}
	*all = append(*all, t)
	return t
}

func (t *transcript) at(timestamp string) {
	if at, ok := journal.ParseTime(timestamp); ok {
		t.now = journal.TimeOf(at)
	} else if t.now == "" {
		t.now = api.Time(timestamp) // The journal refuses it by name, where no time would mean today.
	}
}

func (t *transcript) say(key string, role journal.Role, content, reasoning string) {
	if content, reasoning = strings.TrimSpace(content), strings.TrimSpace(reasoning); content != "" || reasoning != "" {
		t.steps = append(t.steps, &step{Turn: journal.Turn{
			Role: role, Content: content, Reasoning: reasoning, Time: t.now, ImportKey: key,
		}})
	}
}

// call notes a use of a tool, whose relative paths start at dir.
func (t *transcript) call(id, name, input, dir string) {
	s := &step{callKey: "call " + id, files: editedFiles(name, input, dir)}
	s.Turn = journal.Turn{Role: journal.Tool, ToolName: name, ToolInput: input, Time: t.now, ImportKey: s.callKey}
	t.steps, t.openCalls[id] = append(t.steps, s), s
}

func editedFiles(tool, input, dir string) []string {
	files := journal.EditedFiles(tool, input)
	for i, file := range files {
		if !filepath.IsAbs(file) {
			files[i] = filepath.Join(dir, file)
		}
	}
	return files
}

func (t *transcript) answer(id, output string, failed bool) {
	if s := t.openCalls[id]; s != nil {
		delete(t.openCalls, id)
		s.Content, s.ImportKey = output, "tool "+id
		if failed {
			s.files = nil
		}
	}
}

// shortener masks a text before it cuts it, since half a secret may not be recognised as one.
type shortener func(string) string

func (mask shortener) text(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	masked := mask(text)
	if cut := api.Cut(masked, limit); cut != masked {
		return fmt.Sprintf("%s … [%d bytes in all]", strings.TrimSuffix(cut, "…"), len(text))
	}
	return masked
}

func (mask shortener) turn(t journal.Turn) journal.Turn {
	limit := maxMessageChars
	if t.Role == journal.Tool {
		limit = maxToolChars
	}
	t.Content, t.Reasoning, t.ToolInput = mask.text(t.Content, limit), mask.text(t.Reasoning, limit), mask.text(t.ToolInput, limit)
	return t
}

// store adds the turns that the journal lacks.
func (im *Importer) store(ctx context.Context, t *transcript) error {
	if len(t.steps) == 0 {
		return nil
	}
	mark, err := im.Store.ImportMark(ctx, t.id)
	if err != nil {
		return err
	}
	mask, err := im.Store.Mask(ctx)
	if err != nil {
		return err
	}
	entry := journal.Entry{SessionID: t.id, Origin: journal.FromImport, Source: t.source, Workspace: t.workspace, Model: t.model, Usage: t.total()}
	for _, s := range t.steps {
		entry.Time = max(entry.Time, s.Time)
		if mark.Keys[s.ImportKey] || mark.DeletedThrough != "" && s.Time <= mark.DeletedThrough {
			continue
		}
		mark.Keys[s.ImportKey] = true
		if s.callKey != s.ImportKey && mark.Keys[s.callKey] {
			s.ToolInput = "" // An earlier import has the call, so this turn is its result alone.
		}
		entry.Turns, entry.Files = append(entry.Turns, shortener(mask).turn(s.Turn)), append(entry.Files, s.files...)
	}
	// An agent may write its count of tokens after its last turn.
	moreTokens := mark.Exists && entry.Usage != nil && (mark.Usage.Estimated || entry.Usage.Output > mark.Usage.Output)
	changed, spooled := len(entry.Turns) > 0 || moreTokens, false
	if changed {
		spooled, err = im.Store.Submit(ctx, &entry)
	}
	if err == nil {
		im.Summary.count(spooled, changed && !mark.Exists, changed, len(entry.Turns))
	}
	return err
}

func (t *transcript) total() *journal.Usage {
	if len(t.usageByReply) == 0 {
		return t.usage
	}
	total := &journal.Usage{APICalls: int64(len(t.usageByReply))}
	for _, reply := range t.usageByReply {
		total.Input += reply.Input
		total.Output += reply.Output
		total.CacheCreation += reply.CacheCreation
		total.CacheRead += reply.CacheRead
	}
	return total
}

// block is a piece of a message, in either agent's format.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   blocks          `json:"content"`
	IsError   bool            `json:"is_error"`
}

// blocks reads a list of blocks, a single one, or a bare string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	var one block
	switch data[0] {
	case '[':
		decode(data, (*[]block)(b))
		return nil
	case '"':
		decode(data, &one.Text)
	default:
		decode(data, &one)
	}
	*b = blocks{one}
	return nil
}

func (b blocks) text() string {
	var texts []string
	for _, piece := range b {
		if text := cmp.Or(piece.Text, piece.Content.text()); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// typed returns the text that the user wrote, without the blocks that an agent adds in the user's name.
func (b blocks) typed(added ...string) string {
	var own blocks
blocks:
	for _, piece := range b {
		for _, start := range added {
			if strings.HasPrefix(strings.TrimSpace(piece.Text), start) {
				continue blocks
			}
		}
		own = append(own, block{Text: piece.Text})
	}
	return own.text()
}
