package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestTheManualsCommandLinesExist(t *testing.T) {
	commandLine := regexp.MustCompile("(?m)(?:^|[`(/]|\\$ )nmhost ([a-z][^`#|)\n]*)")
	root := (&app{}).rootCommand()
	root.InitDefaultCompletionCmd()
	for path, text := range manual(t) {
		for _, match := range commandLine.FindAllStringSubmatch(text, -1) {
			if match[1] == "not found" { // What VS Code's status bar says.
				continue
			}
			cmd, rest, err := root.Find(strings.Fields(match[1]))
			if err != nil || cmd.HasSubCommands() && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
				t.Errorf("%s: `nmhost %s` names no command", path, match[1])
				continue
			}
			cmd.InitDefaultHelpFlag()
			for _, word := range rest {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag && name != "" && cmd.Flags().Lookup(name) == nil {
					t.Errorf("%s: `%s` has no %s", path, cmd.CommandPath(), word)
				}
			}
		}
	}
}

// The reference covers the operations, whose flags are their fields.
func TestTheManualNamesEveryOtherFlag(t *testing.T) {
	var whole strings.Builder
	for _, text := range manual(t) {
		whole.WriteString(text)
	}
	named := map[string]bool{}
	for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(whole.String(), -1) {
		named[flag] = true
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !named["--"+flag.Name] {
				t.Errorf("no page names `%s --%s`", cmd.CommandPath(), flag.Name)
			}
		})
		for _, child := range cmd.Commands() {
			if child.GroupID != "The browser" {
				visit(child)
			}
		}
	}
	visit((&app{}).rootCommand())
}
