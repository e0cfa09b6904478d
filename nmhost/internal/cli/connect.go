package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/install"
	"tabwire/install/agents"
	"tabwire/nmhost/internal/api"
)

func (a *app) connectCommand() *cobra.Command {
	var project, printOnly bool
	var names, completions []string
	for _, agent := range agents.All() {
		names = append(names, agent.Name)
		completions = append(completions, cobra.CompletionWithDesc(agent.Name, agent.Title))
	}
	known := strings.Join(names, ", ")
	cmd := &cobra.Command{
		Use:       "connect AGENT",
		Short:     "Add Tabwire to an agent's MCP servers",
		Long:      "Add Tabwire to an agent's MCP servers, keeping the rest of its settings.\n\nAGENT is one of " + known + ".",
		ValidArgs: completions,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one agent: %s", known)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			agent, err := agents.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			return a.connectAgent(agent, project, printOnly)
		},
	}
	cmd.Flags().BoolVar(&project, "project", false, "write the settings of the project in this folder, not your own")
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the entry and write nothing")
	a.jsonFlag(cmd)
	return cmd
}

// connection is what `connect --json` prints.
type connection struct {
	Agent   string `json:"agent"`
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	Entry   string `json:"entry"`
}

func (a *app) connectAgent(agent agents.Agent, project, printOnly bool) error {
	file, err := agentFile(agent, project)
	if err != nil {
		return err
	}
	binary := install.BinaryPath(string(a.home))
	if _, err := os.Stat(binary); err != nil {
		return api.Errorf(api.InvalidInput, "Tabwire is not installed: %v", err).WithHint("Run `nmhost install` first.")
	}
	entry, err := agent.Entry(binary)
	if err != nil {
		return err
	}
	result := connection{Agent: agent.Name, File: file, Entry: strings.TrimSpace(entry)}
	if !printOnly {
		if result.Changed, err = agent.Connect(file, binary); err != nil {
			return api.Errorf(api.InvalidInput, "%v", err).
				WithHint("The file is unchanged. Correct it and run this again, or add this by hand:\n" + result.Entry)
		}
	}
	if a.json {
		return a.printJSON(result)
	}
	return a.printText(func(text *api.Text) {
		switch {
		case printOnly:
			text.Line("%s", result.Entry)
		case result.Changed:
			text.Line("Wrote the server tabwire to %s. Restart %s to load it.", file, agent.Title)
		default:
			text.Line("%s already has the server tabwire, in %s.", agent.Title, file)
		}
	})
}

func agentFile(agent agents.Agent, project bool) (string, error) {
	if !project {
		system, err := agents.ThisSystem()
		return agent.UserFile(system), err
	}
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	file, err := agent.ProjectFile(dir)
	if err != nil {
		return "", usageError{err}
	}
	return file, nil
}
