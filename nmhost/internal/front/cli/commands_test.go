package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "write docs/commands.md")

func TestThePageOfCommandsIsCurrent(t *testing.T) {
	const path = "../../../../docs/commands.md"
	var page strings.Builder
	page.WriteString("<!-- Generated from each command's help by `go generate ./...`. Do not edit. -->\n\n# Commands\n\n" +
		"The commands that work on a page are in [the reference](reference.md).\n")
	for _, cmd := range new(app).rootCommand().Commands() {
		if cmd.GroupID != "The browser" || cmd.HasSubCommands() {
			writeHelp(&page, cmd)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); string(written) != page.String() {
		t.Errorf("docs/commands.md is stale; run `go generate ./...` (%v)", err)
	}
}

func writeHelp(page *strings.Builder, cmd *cobra.Command) {
	if !cmd.HasSubCommands() && !cmd.Hidden {
		cmd.DisableFlagsInUseLine = true
		fmt.Fprintf(page, "\n## %s\n\n```text\n%s\n\nUsage: %s\n%s```\n",
			strings.TrimPrefix(cmd.CommandPath(), "nmhost "), cmp.Or(cmd.Long, cmd.Short+"."), cmd.UseLine(), cmd.Flags().FlagUsages())
	}
	for _, child := range cmd.Commands() {
		writeHelp(page, child)
	}
}
