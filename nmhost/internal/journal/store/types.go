package store

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"tabwire/internal/stamp"
)

// Origin says how a session came into the journal.
type Origin string

// The origins.
const (
	FromAgent  Origin = "agent"
	FromImport Origin = "import"
	// FromCommit marks an entry that was made from a commit's message and diff, with no agent's word in it.
	FromCommit Origin = "commit"
	FromPull   Origin = "pull"
	// FromRepro marks the entry that holds the user's own verdicts on a repro.
	FromRepro Origin = "repro"
)

// Unknown stands for a provider, a model or a source that nobody named.
const Unknown = "unknown"

// Session is one conversation with an agent. Its JSON is a superset of AgentLog's.
type Session struct {
	ID        string     `json:"id"`
	Origin    Origin     `json:"origin"`
	CreatedAt stamp.Time `json:"createdAt"`
	ActiveAt  stamp.Time `json:"lastActivityAt"`
	Provider  string     `json:"provider"`
	Model     string     `json:"model"`
	Source    string     `json:"source"`
	Workspace string     `json:"workspacePath"`
	// Repository is the root of the main worktree.
	Repository string `json:"repositoryPath,omitempty"`
	Prompt     string `json:"prompt"`
	// Task holds the agent's own summaries, a paragraph each.
	Task       string          `json:"task,omitempty"`
	Reasoning  string          `json:"reasoning,omitempty"`
	Response   string          `json:"response"`
	Files      []string        `json:"affectedFiles"`
	DurationMs int64           `json:"durationMs"`
	Tags       []string        `json:"tags"`
	Note       string          `json:"note,omitempty"`
	Metadata   json.RawMessage `json:"metadata,omitempty"`
	Usage      Usage           `json:"tokenUsage"`
	TurnCount  int             `json:"turnCount"`
	Progress   *TaskProgress   `json:"progress,omitempty"`
	// CommitHash is the last of Links.
	CommitHash string `json:"commitHash,omitempty"`
	Links      []Link `json:"sessionCommits,omitempty"`

	// The rest is read only for a whole session.
	Turns       []Turn     `json:"transcript,omitempty"`
	Intents     []Intent   `json:"intents,omitempty"`
	Evidence    []Evidence `json:"evidence,omitempty"`
	Commits     []Commit   `json:"commits,omitempty"`
	UnboundFrom []string   `json:"unboundFrom,omitempty"`
	// Requests has, for each commit, those whose lines it carries.
	Requests []Request `json:"requests,omitempty"`

	number       int64
	repositoryID int64
	// edited has the files of which the journal knows an edit.
	edited map[string]bool
}

// Role says who speaks in a turn.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Enum lists the values.
func (Role) Enum() []string { return []string{string(User), string(Assistant), string(Tool)} }

// Turn is one message, or one use of a tool with its result as the content.
type Turn struct {
	Role      Role       `json:"role"`
	Content   string     `json:"content"`
	Reasoning string     `json:"reasoning,omitempty"`
	ToolName  string     `json:"toolName,omitempty"`
	ToolInput string     `json:"toolInput,omitempty"`
	Time      stamp.Time `json:"timestamp,omitempty"`
	// ImportKey, if set, keeps the turn from being added to its session twice.
	ImportKey string `json:"importKey,omitempty"`
	// Edits are what a tool changed. An Entry keeps fingerprints of their lines, and never their text.
	Edits []Edit `json:"-"`
}

// DatedKey is the ImportKey of a turn whose own is taken by another. Two copies of a transcript that went
// separate ways give the same numbers to different rows.
func (t Turn) DatedKey() string { return t.ImportKey + " at " + string(t.Time) }

// Usage is a session's running total of tokens.
type Usage struct {
	Input         Count `json:"inputTokens"`
	Output        Count `json:"outputTokens"`
	CacheCreation Count `json:"cacheCreationTokens"`
	CacheRead     Count `json:"cacheReadTokens"`
	APICalls      Count `json:"apiCallCount"`
	Estimated     bool  `json:"estimated"`
}

// Exceeds reports whether u is the larger total, and so the later one.
func (u Usage) Exceeds(other Usage) bool {
	total := func(u Usage) float64 {
		return float64(u.Input) + float64(u.Output) + float64(u.CacheCreation) + float64(u.CacheRead)
	}
	return total(u) > total(other)
}

// Evidence is something that an agent saw or did in the browser.
type Evidence struct {
	Kind string     `json:"kind"`
	Text string     `json:"text"`
	URL  string     `json:"url,omitempty"`
	Time stamp.Time `json:"time"`
	// Fingerprint is set for an error, and is the same whenever that error occurs. A Verdict has one too.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Page is one page of a list.
type Page[T any] struct {
	Data     []T `json:"data"`
	Total    int `json:"total"`
	Page     int `json:"page"`
	PageSize int `json:"pageSize"`
}

// NewID makes a session's id, which cannot be taken for a commit's hash.
func NewID() string { return "s-" + randomName() }

func randomName() string { return strings.ToLower(rand.Text()[:12]) }
