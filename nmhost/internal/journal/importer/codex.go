package importer

import (
	"cmp"
	"encoding/json"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/journal/store"
)

// codexPayload has the fields of every kind of row that is read.
type codexPayload struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Cwd       string          `json:"cwd"`
	Model     string          `json:"model"`
	Role      store.Role      `json:"role"`
	Content   blocks          `json:"content"`
	Summary   blocks          `json:"summary"`
	Name      string          `json:"name"`
	CallID    string          `json:"call_id"`
	Arguments string          `json:"arguments"`
	Input     string          `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    blocks          `json:"output"`
	Item      codexEvent      `json:"item"`
	// Metadata says what each block of a message is.
	Metadata struct {
		Kinds []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`
	Info struct {
		Total *struct {
			Input  tokens `json:"input_tokens"`
			Cached tokens `json:"cached_input_tokens"`
			Output tokens `json:"output_tokens"`
		} `json:"total_token_usage"`
	} `json:"info"`
}

// codexReader reads a rollout, whose first row names the session of all the others.
type codexReader struct {
	session *transcript
	cwd     string
	// items numbers the rows, which have no ids. The file is only ever appended to.
	items int
	// patches holds how a call's patch ended, until the call's own output comes.
	patches map[string]result
}

func (c *codexReader) read(all *transcripts, r row) {
	var p codexPayload
	decode(r.Payload, &p)
	// A fork repeats its parent's session_meta after its own.
	if c.session == nil && r.Type == "session_meta" && p.ID != "" {
		c.session = all.get(p.ID, "codex")
		c.session.workspace, c.cwd, c.patches = p.Cwd, p.Cwd, map[string]result{}
	}
	if c.session == nil {
		return
	}
	c.session.at(r.Timestamp)
	switch r.Type {
	case "turn_context":
		c.session.model, c.cwd = cmp.Or(p.Model, c.session.model), cmp.Or(p.Cwd, c.cwd)
	case "response_item":
		c.item(p)
	case "event_msg":
		if p.Type == "item_completed" {
			c.event(p.Item)
		}
		if total := p.Info.Total; total != nil {
			input, cached, output := c.session.count(total.Input), c.session.count(total.Cached), c.session.count(total.Output)
			c.count(store.Usage{Input: max(0, input-cached), CacheRead: cached, Output: output})
		}
	}
}

// count takes a running total, and counts a call whenever it has moved.
func (c *codexReader) count(total store.Usage) {
	last := cmp.Or(c.session.usage, &store.Usage{})
	if total.APICalls = last.APICalls; total != *last {
		total.APICalls++
		c.session.usage = &total
	}
}

func (c *codexReader) item(p codexPayload) {
	c.items++
	t, key := c.session, rowKey("item", c.items)
	switch p.Type {
	case "message":
		switch p.Role {
		case store.User:
			typed := typedToCodex(p)
			if t.say(key, p.Role, typed, ""); typed == "" {
				t.untyped = append(t.untyped, store.Turn{ImportKey: key.name, Time: t.now})
			}
		case store.Assistant:
			t.say(key, p.Role, p.Content.text(), "")
		}
	case "reasoning":
		t.say(key, store.Assistant, "", cmp.Or(p.Content.text(), p.Summary.text()))
	case "function_call", "custom_tool_call", "local_shell_call":
		t.call(cmp.Or(p.CallID, key.name), cmp.Or(p.Name, "shell"), cmp.Or(p.Arguments, p.Input, string(p.Action)), c.cwd)
	case "function_call_output", "custom_tool_call_output":
		c.output(p.CallID, p.Output.text())
	}
}

// applied finds what apply_patch prints when it has worked, which for an older version is the only sign of that.
var applied = plaintext.Pattern(`(?m)(^|"output":")Success\b`)

func (c *codexReader) output(id, text string) {
	out, patched := c.patches[id]
	if call := c.session.openCalls[id]; call != nil && !patched && isEdit(call.ToolName, call.ToolInput) {
		out.failed = call.ToolName == "exec" || !applied().MatchString(text) // A script's patches have events of their own.
	}
	out.text = text
	c.session.answer(id, out)
}

// typedToCodex leaves out what Codex sends in the user's name. Newer versions label it, and older ones have a known few.
func typedToCodex(p codexPayload) string {
	for i, kind := range p.Metadata.Kinds {
		if i < len(p.Content) && kind != "unknown" && !strings.HasPrefix(kind, "user.") {
			p.Content[i] = block{}
		}
	}
	return p.Content.typed("# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<skill>", "<turn_aborted>",
		"<subagent_notification>", "<user_shell_command>", "<user_action>", "<hook_prompt", "<codex_internal_context", "<recommended_plugins>",
		"<image>", "<image name=", "</image>", "Warning: apply_patch was", "Warning: The maximum number of unified exec")
}
