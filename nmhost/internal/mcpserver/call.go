package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/nmhost/internal/api"
)

func (s *Server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	session := api.Session{Client: "mcp", Tab: s.memory.currentTab()}
	if client := request.ClientInfo(); client != nil {
		session.Client += ":" + client.Name
	}
	result, err := s.run(api.WithSession(ctx, session), request.Params.Name, request.Params.Arguments)
	if err != nil {
		failure := api.AsError(err)
		s.memory.failed(failure)
		reply := s.reply(api.Result{Value: api.ErrorBody{Error: failure}, Render: failure.Render})
		reply.IsError = true
		return reply, nil
	}
	if page, ok := result.Value.(api.AboutPage); ok {
		s.memory.use(page.Page().TabID)
		render := result.Render
		result.Render = func(text *api.Text) {
			render(text)
			if !page.Page().Active {
				text.Note("The user is looking at another tab; pageId=active moves there.")
			}
		}
	}
	return s.reply(result), nil
}

func (s *Server) run(ctx context.Context, tool string, arguments json.RawMessage) (api.Result, error) {
	op, input, err := api.Resolve(tool, arguments)
	if err != nil {
		return api.Result{}, err
	}
	if !s.options.offers(op) {
		return api.Result{}, api.Errorf(api.NotAllowed, "this server is read-only, so it does not offer %s", op.Describe().Name).
			WithHint("Ask the user to start `nmhost mcp` without --read-only.")
	}
	return op.Run(ctx, s.caller, s.files, input)
}

// reply renders a result within the budget. Several clients show the model structuredContent instead
// of the text, so it is there only on request, and then has to fit as well.
func (s *Server) reply(result api.Result) *mcp.CallToolResult {
	for budget := api.MaxReplyChars; ; budget = budget * 3 / 4 {
		text := &api.Text{Style: api.Style{Agent: true, Budget: budget}}
		result.Render(text)
		reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: api.Cut(text.String(), api.MaxReplyChars-1)}}}
		if picture, ok := result.Value.(api.Picture); ok {
			if data, mimeType := picture.Image(); len(data) > 0 {
				reply.Content = append(reply.Content, &mcp.ImageContent{Data: data, MIMEType: mimeType})
				budget = 0 // An image cannot be cut.
			}
		}
		if !s.options.Structured {
			return reply
		}
		data, _ := api.Marshal(result.Value)
		if api.Length(string(data)) < api.MaxReplyChars || budget < api.MaxReplyChars/10 {
			reply.StructuredContent = json.RawMessage(data)
			return reply
		}
	}
}
