package mcp

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire"
)

// addPrompt offers the skill to clients that have no skills.
func addPrompt(server *mcp.Server) {
	prompt := &mcp.Prompt{
		Name: "debug", Description: "Go from a symptom in the browser to a proven fix",
		Arguments: []*mcp.PromptArgument{{Name: "symptom", Description: "What is wrong with the page"}},
	}
	server.AddPrompt(prompt, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		_, text, _ := strings.Cut(strings.ReplaceAll(tabwire.Skill, "\r\n", "\n"), "\n---\n\n") // After the front matter.
		if symptom := strings.TrimSpace(request.Params.Arguments["symptom"]); symptom != "" {
			text += "\nThe symptom: " + symptom + "\n"
		}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
	})
}
