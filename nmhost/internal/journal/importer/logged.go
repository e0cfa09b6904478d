package importer

import (
	"strings"

	"tabwire/internal/plaintext"
)

// sessionIDField also finds the field in JSON that is quoted inside other JSON.
var sessionIDField = plaintext.Pattern(`"(?:session|trace)_id\\*":\s*\\*"([^"\\]+)`)

func sessionIn(text string) string {
	if found := sessionIDField().FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

// isLogging tells the journal's own tools, under whatever prefix the agent gives them.
func isLogging(tool string) bool {
	return strings.HasSuffix(tool, "log_turn") || strings.HasSuffix(tool, "log_intent")
}

// noteLogging takes a successful call of any tool, and gives the session that it wrote to, if it did. A session is
// the agent's own unless it came by the id in some other way than by starting it.
func (t *transcript) noteLogging(tool, input, output string) string {
	if !isLogging(tool) && !strings.HasSuffix(tool, "claim_pending_trace") {
		return ""
	}
	id := sessionIn(output)
	if _, seen := t.logged[id]; id != "" && !seen {
		t.logged[id] = id == t.id || isLogging(tool) && sessionIn(input) == ""
	}
	if !isLogging(tool) {
		return ""
	}
	return id
}
