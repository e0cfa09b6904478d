package importer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/nmhost/internal/journal/store"
)

// geminiRow is a row of Gemini CLI's chat: its header, a message, or a change to what the model is shown.
// Older versions wrote a single object, the header with all the messages.
type geminiRow struct {
	SessionID   string          `json:"sessionId"`
	ProjectHash string          `json:"projectHash"`
	Kind        string          `json:"kind"`
	Messages    []geminiMessage `json:"messages"`
	Set         struct {
		Messages []geminiMessage `json:"messages"`
	} `json:"$set"`
	Patch    json.RawMessage `json:"$patch"`
	RewindTo string          `json:"$rewindTo"`
	geminiMessage
}

type geminiMessage struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Content   blocks `json:"content"`
	// Typed is what the user wrote, where Content has more, such as a command's expansion.
	Typed    blocks `json:"displayContent"`
	Model    string `json:"model"`
	Thoughts []struct {
		Subject     string `json:"subject"`
		Description string `json:"description"`
	} `json:"thoughts"`
	Tokens *struct {
		Input    tokens `json:"input"`
		Cached   tokens `json:"cached"`
		Output   tokens `json:"output"`
		Thoughts tokens `json:"thoughts"`
	} `json:"tokens"`
	ToolCalls []geminiCall `json:"toolCalls"`
}

type geminiCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Args      json.RawMessage `json:"args"`
	Status    string          `json:"status"`
	Timestamp string          `json:"timestamp"`
	Result    []struct {
		FunctionResponse struct {
			ID       string `json:"id"`
			Response struct {
				Output string `json:"output"`
				Error  string `json:"error"`
			} `json:"response"`
		} `json:"functionResponse"`
	} `json:"result"`
	Display struct {
		Path string `json:"filePath"`
		Diff string `json:"fileDiff"`
	} `json:"resultDisplay"`
}

// geminiReader gathers a chat's messages, each of which is written again whenever it gains something. What is later
// rewound or summed up stays, since it happened.
type geminiReader struct {
	header   *geminiRow
	messages []geminiMessage
	places   map[string]int
	// replaying is set from a summary to the end of the copies of recent messages that follow it, under new ids.
	replaying bool
}

func (g *geminiReader) read(all *transcripts, file string, line []byte) {
	var r geminiRow
	decode(line, &r)
	switch {
	case r.ProjectHash != "":
		g.finish(all, file) // Files may have been joined.
		*g = geminiReader{header: &r, places: map[string]int{}}
		g.add(r.Messages...)
	case r.ID != "":
		g.add(r.geminiMessage)
	case r.Patch != nil || r.RewindTo != "" || r.Set.Messages != nil:
		g.replaying = false
	}
}

func (g *geminiReader) add(messages ...geminiMessage) {
	for _, m := range messages {
		summary := m.Type == "user" && strings.Contains(m.Content.text(), "</state_snapshot>")
		// Only a reply that really came from the model names it.
		g.replaying = summary || g.replaying && m.Model == ""
		if place, known := g.places[m.ID]; known {
			g.messages[place] = m
		} else if !g.replaying {
			g.places[m.ID], g.messages = len(g.messages), append(g.messages, m)
		}
	}
}

// finish makes the transcript of the chat in a file. A subagent's chat is in a folder named after its session.
func (g *geminiReader) finish(all *transcripts, file string) {
	if g.header == nil {
		return
	}
	file, _ = filepath.Abs(file)
	id, chats := g.header.SessionID, filepath.Dir(file)
	subagent := g.header.Kind == "subagent" && filepath.Base(filepath.Dir(chats)) == "chats"
	if subagent {
		id, chats = filepath.Base(chats), filepath.Dir(chats)
	}
	t := all.get(id, "gemini-cli")
	t.workspace = g.projectRoot(chats)
	for _, m := range g.messages {
		t.at(m.Timestamp)
		switch {
		case subagent:
		case m.Type == "user":
			t.say(turnKey{name: m.ID}, store.User, typedToGemini(m), "")
		case m.Type == "gemini" && m.Model != "":
			readGeminiReply(t, m)
		}
		for _, call := range m.ToolCalls {
			if !subagent || isEdit(call.Name, string(call.Args)) {
				readGeminiCall(t, call)
			}
		}
	}
}

// projectRoot finds the folder of which the chat has only a hash: in a file beside the chats, or above a file that
// the chat names.
func (g *geminiReader) projectRoot(chats string) string {
	noted, _ := os.ReadFile(filepath.Join(chats, "..", ".project_root"))
	paths := []string{strings.TrimSpace(string(noted))}
	for _, m := range g.messages {
		for _, call := range m.ToolCalls {
			paths = append(paths, call.Display.Path)
			for _, edit := range store.EditsOf(call.Name, string(call.Args)) {
				paths = append(paths, edit.Path)
			}
		}
	}
	for _, path := range paths {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if hash := sha256.Sum256([]byte(path)); hex.EncodeToString(hash[:]) == g.header.ProjectHash {
				return path
			}
		}
	}
	return paths[0]
}

func typedToGemini(m geminiMessage) string {
	content := m.Content
	if m.Typed.text() != "" {
		content = m.Typed
	}
	if end := slices.IndexFunc(content, func(b block) bool { return strings.Contains(b.Text, "--- Content from referenced files ---") }); end > 0 {
		content = content[:end]
	}
	text := content.typed("<session_context>", "<hook_context>", "System: ", "### [System Note:")
	// It sends this by itself when the model stops short.
	if text == "Please continue." {
		return ""
	}
	return text
}

func readGeminiReply(t *transcript, m geminiMessage) {
	var thoughts blocks
	for _, thought := range m.Thoughts {
		thoughts = append(thoughts, block{Text: thought.Subject}, block{Text: thought.Description})
	}
	t.say(turnKey{name: m.ID}, store.Assistant, m.Content.text(), thoughts.text())
	t.model = m.Model
	if u := m.Tokens; u != nil {
		cached := t.count(u.Cached)
		t.usageByReply[m.ID] = store.Usage{Input: max(0, t.count(u.Input)-cached), CacheRead: cached, Output: t.count(u.Output) + t.count(u.Thoughts)}
	}
}

func readGeminiCall(t *transcript, call geminiCall) {
	if !slices.Contains([]string{"success", "error", "cancelled"}, call.Status) {
		return
	}
	t.at(call.Timestamp)
	t.call(call.ID, call.Name, string(call.Args), t.workspace)
	out := result{failed: call.Status != "success", edits: diffEdits(call.Display.Path, call.Display.Diff)}
	// After a resume, each call holds the results of all that ran with it.
	for i, part := range call.Result {
		if response := part.FunctionResponse.Response; i == 0 || part.FunctionResponse.ID == call.ID {
			out.text = cmp.Or(response.Output, response.Error)
		}
	}
	t.answer(call.ID, out)
}
