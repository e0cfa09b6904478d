package config

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"tabwire/internal/plaintext"
	"tabwire/internal/textfile"
	"tabwire/internal/tomledit"
	"tabwire/nmhost/internal/config/access"
)

// Source says where a value came from.
type Source string

// The sources, strongest first.
const (
	FromFlag     Source = "flag"
	FromVariable Source = "variable"
	FromFile     Source = "file"
	FromDefault  Source = "default"
)

// Value is a setting as it is in effect.
type Value struct {
	Setting
	Items  []string // exactly one, unless the setting is a list
	Source Source
}

// Report is the settings with their sources.
type Report struct {
	Settings Settings
	Values   []Value  // in the order of Declared
	Ignored  []string // keys in the file that this version doesn't know
}

// Value returns the value of a declared key.
func (r Report) Value(key string) Value {
	for _, value := range r.Values {
		if value.Key == key {
			return value
		}
	}
	return Value{}
}

// Load reads the settings from TABWIRE_* variables, then the file at path, which may be missing.
// With an error it returns settings that open no site.
func Load(path string) (Settings, error) {
	report, err := Inspect(path, nil)
	return report.Settings, err
}

// Stored is Load without the variables: what a host reads, unless its browser gave it variables of its own.
func Stored(path string) (Settings, error) {
	report, err := read(path, overrides{})
	return report.Settings, err
}

// Inspect is Load with the detail, and with a command's flags, if any, ahead of the variables.
func Inspect(path string, flags *pflag.FlagSet) (Report, error) {
	return read(path, overrides{variables: true, flags: flags})
}

func read(path string, above overrides) (Report, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return Report{Settings: closed()}, err
	}
	return resolve(path, text, above)
}

// overrides picks the sources that outrank the file.
type overrides struct {
	variables bool
	flags     *pflag.FlagSet
}

func resolve(path, text string, above overrides) (Report, error) {
	failed := Report{Settings: closed()}
	file, err := parseFile(path, text)
	if err != nil {
		return failed, err
	}
	ignored, err := file.checkKeys()
	if err != nil {
		return failed, err
	}
	layers := viper.New()
	layers.SetConfigType("toml")
	if err := layers.ReadConfig(strings.NewReader(text)); err != nil {
		return failed, fmt.Errorf("%s: %w", path, err)
	}

	report := Report{Settings: blank(), Ignored: ignored}
	for _, setting := range Declared() {
		value := Value{Setting: setting}
		value.Source, err = above.bind(layers, setting)
		if err == nil {
			value.Items, err = setting.itemsOf(layers.Get(setting.Key), value.Source)
		}
		for i := 0; err == nil && i < len(value.Items); i++ {
			err = setting.store(&report.Settings, value.Items[i])
		}
		if err != nil {
			return failed, fmt.Errorf("%s: %w", file.place(value), err)
		}
		report.Values = append(report.Values, value)
	}
	return report, nil
}

// bind tells viper where to look for a setting, and returns the source that wins.
func (o overrides) bind(layers *viper.Viper, setting Setting) (Source, error) {
	layers.SetDefault(setting.Key, setting.Default)
	switch {
	case o.flags != nil && o.flags.Changed(setting.Flag()):
		return FromFlag, layers.BindPFlag(setting.Key, o.flags.Lookup(setting.Flag()))
	case o.variables && os.Getenv(setting.Variable()) != "":
		return FromVariable, layers.BindEnv(setting.Key, setting.Variable())
	case layers.InConfig(setting.Key):
		return FromFile, nil
	}
	return FromDefault, nil
}

// itemsOf checks a value of any source, and returns it in its standard spelling.
func (s Setting) itemsOf(raw any, source Source) ([]string, error) {
	items, err := s.split(raw, source)
	for i := 0; err == nil && i < len(items); i++ {
		items[i], err = s.check(items[i])
	}
	return items, err
}

func (s Setting) split(raw any, source Source) ([]string, error) {
	text, isText := raw.(string)
	switch {
	case isText && s.IsList() && source != FromFile:
		return s.splitList(text)
	case isText:
		return []string{text}, nil
	case s.isSwitch(), s.Type == Duration:
		return []string{fmt.Sprint(raw)}, nil
	case !s.IsList():
		return nil, fmt.Errorf("the value is not a string; write it in quotes, as in %q", s.Default)
	}
	if items, ok := stringsOf(raw); ok {
		return items, nil
	}
	return nil, errors.New("the value is not a " + string(s.Type) + `; write it as ["…", "…"]`)
}

// quotedItems matches the shape of an array of strings, whatever escapes they hold.
var quotedItems = plaintext.Pattern(`^\s*\[\s*(("(\\.|[^"\\])*"|'[^']*')\s*,?\s*)+\]\s*$`)

// splitList reads a list as it is typed in a shell: with commas, or as a TOML array.
func (s Setting) splitList(text string) ([]string, error) {
	var array struct{ V []string }
	if toml.Unmarshal([]byte("V = "+text), &array) == nil {
		return append([]string{}, array.V...), nil
	}
	if quotedItems().MatchString(text) || strings.HasPrefix(text, `["`) && strings.HasSuffix(text, `"]`) {
		return nil, errors.New("the value looks like a TOML array, and is not a valid one; " + tomledit.BackslashAdvice)
	}
	if (s.Type == Patterns || s.Type == Texts) && text != "" {
		return []string{text}, nil // A comma is part of the item, as in \d{4,8}.
	}
	return append([]string{}, plaintext.Items[string](text)...), nil
}

func stringsOf(raw any) ([]string, bool) {
	if items, ok := raw.([]string); ok {
		return items, true
	}
	list, ok := raw.([]any)
	items := make([]string, len(list))
	for i := 0; ok && i < len(list); i++ {
		items[i], ok = list[i].(string)
	}
	return items, ok
}

func blank() Settings {
	return Settings{Policy: access.Policy{Allow: []access.Rule{}, Deny: []access.Rule{}}, Roots: []string{}}
}

// closed stands in for settings that can't be read, whose deny list is therefore unknown.
func closed() Settings {
	return Settings{Access: "ask", Policy: access.Closed(), Debugger: "never", TrailOff: true, Roots: []string{}}
}
