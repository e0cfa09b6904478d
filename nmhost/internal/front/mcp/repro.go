package mcp

import (
	"context"
	"reflect"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/api/render"
	"tabwire/nmhost/internal/repro"
)

// reproSet is the name of both the set and its one tool.
const reproSet = "repro"

// onlyShows reports whether the tool lacks the right or the disk for its other actions.
func (o Options) onlyShows() bool { return o.ReadOnly || o.overHTTP }

func reproTool(options Options) *mcp.Tool {
	if options.onlyShows() {
		return &mcp.Tool{
			Name: reproSet, Description: "Show what the user just did in the tab, and its errors.",
			InputSchema: schemaOf(reflect.TypeFor[showInput]()), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true},
		}
	}
	return &mcp.Tool{
		Name: reproSet, InputSchema: schemaOf(reflect.TypeFor[repro.Input]()),
		Description: "The user's last steps and errors are kept: show them, save as JSON, run to prove a fix.",
	}
}

type showAction string

func (showAction) Enum() []string { return []string{"show"} }

type showInput struct {
	Action showAction `json:"action"`
	api.Target
}

func (s *Server) callRepro(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	result, err := s.doRepro(api.WithSession(ctx, s.session(request)), request)
	if err != nil {
		result = failed(api.AsError(err))
	} else if trail, ok := result.Value.(*repro.Trail); ok {
		s.memory.use(trail.TabID)
	} else if report, ok := result.Value.(*repro.Report); ok {
		s.startRecording(request, time.Now()).recordReplays(report)
	}
	reply := s.reply(result, func(*render.Text) {})
	reply.IsError = err != nil
	return reply, nil
}

func (s *Server) doRepro(ctx context.Context, request *mcp.CallToolRequest) (api.Result, error) {
	var in repro.Input
	if err := codec.DecodeStrict(request.Params.Arguments, &in); err != nil {
		return api.Result{}, err
	}
	if s.options.onlyShows() && in.Action != "show" {
		return api.Result{}, errs.Errorf(errs.NotAllowed, "this server is read-only or shares no disk with its client, so repro can only show").
			WithHint("Use `nmhost repro` in a shell.")
	}
	repros := s.options.Repros
	repros.Browser, repros.Named, repros.Files = s.caller, s.files, s.files
	if s.options.Journal != nil {
		repros.Journal = s.journal.fromWorkspace()
	}
	return repros.Do(ctx, in)
}
