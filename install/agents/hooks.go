package agents

import (
	"fmt"
	"path/filepath"
	"strings"

	"tabwire/internal/jsonedit"
	"tabwire/internal/textfile"
)

const hookArguments = " journal import --hook"

// TranscriptFolders lists where Claude Code and Codex keep their conversations.
func (s System) TranscriptFolders() []string {
	return append(in(s.folder("CLAUDE_CONFIG_DIR", ".claude"), "projects"), in(s.folder("CODEX_HOME", ".codex"), "sessions", "archived_sessions")...)
}

// ClaudeHooksFile is the file of Claude Code's hooks: the user's, or with a folder that project's. A project's
// is the local one, which is not committed, since a hook names a path on this machine.
func (s System) ClaudeHooksFile(project string) string {
	if project != "" {
		return filepath.Join(project, ".claude", "settings.local.json")
	}
	return filepath.Join(s.folder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
}

// ConnectHooks makes Claude Code feed the journal, and reports whether the file had to change.
// After an error the file is as it was.
func ConnectHooks(file, binary string) (changed bool, err error) {
	return textfile.Edit(file, func(text string) (string, error) {
		edited, err := withHooks(text, binary)
		if err != nil {
			return "", fmt.Errorf("%s, %w", file, err)
		}
		return edited, nil
	})
}

// HooksEntry returns a settings file that holds nothing but the journal's hooks.
func HooksEntry(binary string) (string, error) { return withHooks("", binary) }

func withHooks(text, binary string) (string, error) {
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return "", err
	}
	// Claude Code runs a hook through a POSIX shell, on Windows too.
	command := "'" + strings.ReplaceAll(filepath.ToSlash(binary), "'", `'\''`) + "'" + hookArguments
	// An edit is reported at once, since the agent may commit it before it stops.
	for _, event := range [][2]string{{"PostToolUse", "Edit|MultiEdit|Write|NotebookEdit"}, {"Stop"}, {"SessionEnd"}} {
		if err := setHook(doc, event[0], event[1], command); err != nil {
			return "", err
		}
	}
	return doc.String(), nil
}

func setHook(doc *jsonedit.Document, event, matcher, command string) error {
	path := []string{"hooks", event}
	groups, isList := doc.Get(path).([]any)
	if !isList && doc.Get(path) != nil {
		return fmt.Errorf("hooks.%s is not a list", event)
	}
	switch hook := findHook(groups); {
	case hook == nil:
		group := map[string]any{"hooks": []any{map[string]any{"type": "command", "command": command}}}
		if matcher != "" {
			group["matcher"] = matcher
		}
		groups = append(groups, group)
	case hook["command"] == command:
		return nil
	default:
		hook["command"] = command
	}
	return doc.Set(path, groups)
}

// findHook finds the journal's hook, whatever binary it names.
func findHook(groups []any) map[string]any {
	for _, group := range groups {
		fields, _ := group.(map[string]any)
		hooks, _ := fields["hooks"].([]any)
		for _, item := range hooks {
			hook, _ := item.(map[string]any)
			if command, _ := hook["command"].(string); strings.HasSuffix(command, hookArguments) {
				return hook
			}
		}
	}
	return nil
}
