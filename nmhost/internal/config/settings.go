// Package config reads, edits and follows Tabwire's settings.
package config

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"tabwire/internal/tomledit"
	"tabwire/nmhost/internal/config/access"
	"tabwire/nmhost/internal/redact"
)

// Settings are the values in effect.
type Settings struct {
	Access   string // "ask" or "all"
	Policy   access.Policy
	Debugger string // "auto" or "never"
	TrailOff bool
	Roots    []string          // absolute
	Names    map[string]string // of browser profiles, by id
	LogLevel slog.Level
	Redact   Redact
	Model    Model
	Agent    Agent
	Journal  Journal
	TagTasks []access.Rule
}

// Journal holds the journal's settings.
type Journal struct {
	BindWindow time.Duration
	KeyCommand string
}

// Redact says what is masked. Its zero value masks the built-in kinds.
type Redact struct {
	Off      bool
	Patterns []string
}

// Type is the kind of value that a setting takes.
type Type string

// The types of settings.
const (
	Choice   Type = "choice"
	Origins  Type = "list of origins"
	Folders  Type = "list of folders"
	Text     Type = "text"
	Secret   Type = "secret text"
	Texts    Type = "list of texts"
	Duration Type = "duration"
	Patterns Type = "list of regular expressions"
)

// Setting declares one key. Reading, checking, editing, completion and help all derive from it.
type Setting struct {
	Key     string
	Type    Type
	Default string // lists start empty
	Choices []string
	Help    string

	// multiline lets the value hold tabs and line breaks.
	multiline bool
	// store takes the checked value, one item at a time for a list.
	store func(s *Settings, value string) error
}

// Declared lists every setting. To add one, add an entry here and a field to Settings.
func Declared() []Setting {
	return slices.Concat(coreSettings(), modelSettings())
}

func coreSettings() []Setting {
	return []Setting{
		{
			Key: "access", Type: Choice, Default: "ask", Choices: []string{"ask", "all"},
			Help:  "Whether sites other than local ones need your consent",
			store: func(s *Settings, v string) error { s.Access, s.Policy.All = v, v == "all"; return nil },
		},
		{
			Key: "allow", Type: Origins,
			Help:  "Sites that are open to agents",
			store: func(s *Settings, v string) error { return appendRule(&s.Policy.Allow, v) },
		},
		{
			Key: "deny", Type: Origins,
			Help:  "Sites that stay closed, whatever else is set",
			store: func(s *Settings, v string) error { return appendRule(&s.Policy.Deny, v) },
		},
		{
			Key: "debugger", Type: Choice, Default: "auto", Choices: []string{"auto", "never"},
			Help:  "Whether the browser's debugger may be attached when a call needs it",
			store: func(s *Settings, v string) error { s.Debugger = v; return nil },
		},
		{
			Key: "trail", Type: Choice, Default: "true", Choices: []string{"true", "false"},
			Help:  "Whether what is done on allowed sites is kept in memory, for `nmhost repro`",
			store: func(s *Settings, v string) error { s.TrailOff = v == "false"; return nil },
		},
		{
			Key: "roots", Type: Folders,
			Help:  "Folders besides the working directory where an agent may read and save files",
			store: func(s *Settings, v string) error { s.Roots = append(s.Roots, v); return nil },
		},
		{
			Key: namesKey, Type: Texts,
			Help:  "Names for browser profiles, as `nmhost name` gives them; each is `ID NAME`",
			store: storeName,
		},
		{
			Key: "redact.enabled", Type: Choice, Default: "true", Choices: []string{"true", "false"},
			Help:  "Whether credentials are masked in logs, requests, snapshots and tasks",
			store: func(s *Settings, v string) error { s.Redact.Off = v == "false"; return nil },
		},
		{
			Key: "redact.patterns", Type: Patterns,
			Help:  "What to mask besides the built-in names and shapes",
			store: func(s *Settings, v string) error { s.Redact.Patterns = append(s.Redact.Patterns, v); return nil },
		},
		{
			Key: "tag.tasks", Type: Origins,
			Help:  "Sites whose pages may start tasks through the script tag, at the cost of your model",
			store: func(s *Settings, v string) error { return appendRule(&s.TagTasks, v) },
		},
		{
			Key: "journal.key_command", Type: Text,
			Help:  "A command that prints the key with which the journal is encrypted",
			store: func(s *Settings, v string) error { s.Journal.KeyCommand = v; return nil },
		},
		{
			Key: "journal.bind_window", Type: Duration, Default: "5m",
			Help:  "How lately a session that names no files must have been active to be bound to a commit",
			store: func(s *Settings, v string) (err error) { s.Journal.BindWindow, err = parseDuration(v); return err },
		},
		{
			Key: "log.level", Type: Choice, Default: "info", Choices: []string{"debug", "info", "warn", "error"},
			Help:  "The least severe level that the host writes to its own log",
			store: func(s *Settings, v string) error { return s.LogLevel.UnmarshalText([]byte(v)) },
		},
	}
}

// Lookup finds a setting by its key, in any letter case.
func Lookup(key string) (Setting, error) {
	var keys []string
	for _, setting := range Declared() {
		if strings.EqualFold(setting.Key, key) {
			return setting, nil
		}
		keys = append(keys, setting.Key)
	}
	return Setting{}, fmt.Errorf("there is no setting %q; use one of %s", key, strings.Join(keys, ", "))
}

// IsList reports whether the setting holds any number of values.
func (s Setting) IsList() bool {
	return slices.Contains([]Type{Origins, Folders, Patterns, Texts}, s.Type)
}

// isSwitch reports whether the file holds the setting as a boolean.
func (s Setting) isSwitch() bool { return slices.Equal(s.Choices, []string{"true", "false"}) }

// Variable is the environment variable that overrides the file.
func (s Setting) Variable() string {
	return "TABWIRE_" + strings.ToUpper(strings.ReplaceAll(s.Key, ".", "_"))
}

// Flag is the name of the flag that overrides the variable, on a command that has it.
func (s Setting) Flag() string { return strings.NewReplacer(".", "-", "_", "-").Replace(s.Key) }

// check returns the standard spelling of a value, or of one item of a list.
func (s Setting) check(value string) (string, error) {
	if err := s.refuseControls(value); err != nil {
		return "", err
	}
	switch s.Type {
	case Origins:
		rule, err := access.Parse(value)
		return rule.String(), err
	case Folders:
		return absoluteFolder(value)
	case Text, Secret, Texts, Duration:
		value = strings.TrimSpace(value)
		return value, s.store(new(Settings), value)
	case Patterns:
		_, err := redact.New(value)
		return value, err
	default:
		choice := strings.ToLower(strings.TrimSpace(value))
		if !slices.Contains(s.Choices, choice) {
			return "", fmt.Errorf("%q is not a choice; use one of %s", value, strings.Join(s.Choices, ", "))
		}
		return choice, nil
	}
}

// refuseControls catches a backslash that TOML took for an escape, as in "\bword" or "C:\new". It doesn't
// quote the value, which may be a secret.
func (s Setting) refuseControls(value string) error {
	if s.Type != Folders && s.Type != Patterns {
		value = strings.TrimSpace(value)
	}
	for _, char := range value {
		if unicode.IsControl(char) && (!s.multiline || !unicode.IsSpace(char)) {
			return fmt.Errorf("the value holds the control character %q; %s", char, tomledit.BackslashAdvice)
		}
	}
	return nil
}

// absoluteFolder refuses a relative path, which would mean another folder to every program that reads it.
func absoluteFolder(folder string) (string, error) {
	if folder == "~" || strings.HasPrefix(filepath.ToSlash(folder), "~/") {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot expand %q (%w); write the whole path", folder, err)
		}
		folder = filepath.Join(user, folder[1:])
	}
	if !filepath.IsAbs(folder) {
		return "", fmt.Errorf("%q is a relative path; write the whole path, or start it with ~/", folder)
	}
	return filepath.Clean(folder), nil
}

func appendRule(rules *[]access.Rule, origin string) error {
	rule, err := access.Parse(origin)
	*rules = append(*rules, rule)
	return err
}
