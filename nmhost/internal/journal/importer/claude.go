package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"tabwire/nmhost/internal/journal"
)

const claudeSource = "claude-code"

// claudeRow is a row of Claude Code's transcript.
type claudeRow struct {
	SessionID        string `json:"sessionId"`
	UUID             string `json:"uuid"`
	Cwd              string `json:"cwd"`
	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	IsSidechain      bool   `json:"isSidechain"`
	Message          struct {
		ID      string `json:"id"`
		Model   string `json:"model"`
		Content blocks `json:"content"`
		Usage   *struct {
			Input         tokens `json:"input_tokens"`
			Output        tokens `json:"output_tokens"`
			CacheCreation tokens `json:"cache_creation_input_tokens"`
			CacheRead     tokens `json:"cache_read_input_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

func readClaude(all *transcripts, r row) {
	t := all.get(r.SessionID, claudeSource)
	if r.Type != "user" && r.Type != "assistant" || r.IsMeta || r.IsCompactSummary {
		return
	}
	t.at(r.Timestamp)
	t.workspace = cmp.Or(t.workspace, r.Cwd)
	key := cmp.Or(r.UUID, fmt.Sprint("row ", len(t.steps)))
	switch {
	case r.IsSidechain: // Of a subagent's work, only its edits belong to the session.
	case r.Type == "user":
		t.say(key, journal.User, typedToClaude(r.Message.Content), "")
	case r.Message.Model != "<synthetic>":
		readClaudeReply(t, key, r.claudeRow)
	}
	for _, b := range r.Message.Content {
		switch {
		case b.Type == "tool_use" && (!r.IsSidechain || len(journal.EditedFiles(b.Name, string(b.Input))) > 0):
			t.call(cmp.Or(b.ID, fmt.Sprint(key, len(t.steps))), b.Name, string(b.Input), r.Cwd)
		case b.Type == "tool_result":
			t.answer(b.ToolUseID, b.Content.text(), b.IsError)
		}
	}
}

func readClaudeReply(t *transcript, key string, r claudeRow) {
	var thoughts blocks
	for _, b := range r.Message.Content {
		thoughts = append(thoughts, block{Text: b.Thinking})
	}
	t.say(key, journal.Assistant, r.Message.Content.text(), thoughts.text())
	t.model = cmp.Or(r.Message.Model, t.model)
	if u := r.Message.Usage; u != nil {
		t.usageByReply[cmp.Or(r.Message.ID, key)] = journal.Usage{
			Input: t.count(u.Input), Output: t.count(u.Output), CacheCreation: t.count(u.CacheCreation), CacheRead: t.count(u.CacheRead),
		}
	}
}

// typedToClaude keeps a slash command only if it has arguments: the others ask for nothing.
func typedToClaude(content blocks) string {
	text := content.typed("<system-reminder>", "<local-command-", "<ide_", "<task-notification>", "[Request interrupted")
	if !strings.HasPrefix(strings.TrimSpace(text), "<command-") {
		return text
	}
	if arguments := element(text, "command-args"); arguments != "" {
		return element(text, "command-name") + " " + arguments
	}
	return ""
}

func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	inner, _, _ := strings.Cut(rest, "</"+name+">")
	return strings.TrimSpace(inner)
}

// hookEvent is what Claude Code writes to a hook's standard input.
type hookEvent struct {
	SessionID   string          `json:"session_id"`
	Transcript  string          `json:"transcript_path"`
	Cwd         string          `json:"cwd"`
	Event       string          `json:"hook_event_name"`
	ToolName    string          `json:"tool_name"`
	ToolInput   json.RawMessage `json:"tool_input"`
	LastMessage string          `json:"last_assistant_message"`
}

// Hook imports what one of Claude Code's hooks reports. The transcript may lag behind the event, so an edit's
// file and the last message come from the event itself.
func (im *Importer) Hook(ctx context.Context, input io.Reader) error {
	var event hookEvent
	if err := json.NewDecoder(io.LimitReader(input, maxLineBytes)).Decode(&event); err != nil || event.SessionID == "" {
		return errors.New("standard input is not an event of Claude Code's hooks; `nmhost connect claude --journal` sets them up")
	}
	mark, err := im.Store.ImportMark(ctx, event.SessionID)
	if err != nil {
		return err
	}
	// An agent waits for this hook after every edit, so that one doesn't read a long transcript again.
	if _, err := os.Stat(event.Transcript); err == nil && (event.Event != "PostToolUse" || !mark.Exists) {
		if err := im.file(ctx, event.Transcript, false); err != nil {
			return err
		}
	}
	mask, err := im.Store.Mask(ctx)
	if err != nil {
		return err
	}
	entry := journal.Entry{
		SessionID: event.SessionID, Origin: journal.FromImport, Source: claudeSource, Workspace: event.Cwd,
		Files: editedFiles(event.ToolName, string(event.ToolInput), event.Cwd), Response: shortener(mask).text(event.LastMessage, maxMessageChars),
	}
	if len(entry.Files) > 0 || entry.Response != "" {
		_, err = im.Store.Submit(ctx, &entry)
	}
	return err
}
