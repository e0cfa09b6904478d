package mcp

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/api/render"
)

func (s *Server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if request.Params.Name == api.RunTask.Tool {
		return s.callTask(ctx, request), nil
	}
	return s.perform(ctx, request, api.Watcher{}), nil
}

func (s *Server) session(request *mcp.CallToolRequest) api.Session {
	session := api.Session{Client: "mcp", Tab: s.memory.currentTab()}
	if client := request.ClientInfo(); client != nil {
		session.Client += ":" + plaintext.Cut(client.Name, 60)
	}
	// Two agents of one kind must not share what a snapshot's diff compares with.
	session.Client += "#" + s.id
	if !s.options.sessionless {
		session.Owner = s.id
	}
	return session
}

func (s *Server) perform(ctx context.Context, request *mcp.CallToolRequest, watcher api.Watcher) *mcp.CallToolResult {
	session := s.session(request)
	session.Errors, session.Watcher = new(api.PageErrors), watcher
	// Looking for the repository takes place while the browser works.
	found, started := make(chan *recording, 1), time.Now()
	go func() { found <- s.startRecording(request, started) }()
	aim := aimOf(request.Params)
	result, err := s.run(api.WithSession(ctx, session), request.Params, aim)
	recording := <-found
	elsewhere := false
	if err != nil {
		failure := api.AsError(err)
		s.memory.failed(failure)
		result = failed(failure)
	} else if page, ok := result.Value.(api.AboutPage); ok && !aim.closes {
		s.memory.use(page.Page().TabID)
		elsewhere = !page.Page().Active || s.caller.InBackground(ctx, page.Page().TabID)
	}
	noteSeenBefore := recording.seenBefore(result.Value)
	reply := s.reply(result, func(text *render.Text) {
		noteSeenBefore(text)
		if tab := s.memory.currentTab(); s.options.sessionless {
			if tab != "" && !aim.namesTab() {
				text.Note("No tab is remembered between calls: pass pageId=%s to stay on this one.", tab)
			}
		} else if elsewhere {
			text.Note("The user is looking at another tab; pageId=active moves there.")
		}
		if count, first := s.seen.missing(session.Errors, api.EntriesIn(result.Value)); count > 0 {
			noun := "unseen error"
			if s.options.sessionless {
				noun = "error" // An earlier reply may have shown them.
			}
			text.Note("%s on this page: logs with level=error since=%d", plaintext.Count(count, noun, noun+"s"), first-1)
		}
	})
	reply.IsError = err != nil
	recording.record(result.Value)
	if ctx.Err() == nil { // A client ignores the reply to a call that it cancelled.
		s.seen.add(api.EntriesIn(result.Value))
	}
	return reply
}

func failed(failure *api.Error) api.Result {
	whole := *failure
	return api.Result{Value: api.ErrorBody{Error: failure}, Render: func(text *render.Text) {
		*failure = whole // An earlier rendering, to another budget, may have cut it.
		failure.Render(text)
	}}
}

func (s *Server) run(ctx context.Context, call *mcp.CallToolParamsRaw, aim aim) (api.Result, error) {
	op, input, err := api.Resolve(call.Name, call.Arguments)
	if err != nil {
		return api.Result{}, err
	}
	if !s.options.offers(op) || s.options.ReadOnly && !api.OnlyReads(op, input) {
		what := op.Describe().Name
		if action := op.Describe().ReadAction; action != "" {
			what += ", but for " + action
		}
		return api.Result{}, errs.Errorf(errs.NotAllowed, "this server is read-only, so it does not offer %s", what).
			WithHint("Ask the user to start `nmhost mcp` without --read-only.")
	}
	if !s.options.offersSet(api.SetExperiment) && api.HasConditions(input) {
		return api.Result{}, errs.Errorf(errs.NotAllowed, "this server offers no emulate, mock or probe, so it does not take with").
			WithHint("Nothing was done. Ask the user to add experiment to the --tools of `nmhost mcp`.")
	}
	if s.options.sessionless && aim.pageID == "" && !aim.opens && !op.Describe().ReadOnly {
		// The active tab need not be the one that the agent last saw, and an action cannot be taken back.
		return api.Result{}, errs.Errorf(errs.InvalidInput, "%s needs a pageId, since no tab is remembered between calls", op.Describe().Name).
			WithHint("Nothing was done. Pass the id from an earlier reply, or pageId=active for the tab that the user is looking at now.")
	}
	result, err := op.Run(ctx, s.caller, s.files, input)
	if page, ok := result.Value.(api.AboutPage); ok && op.Describe().Alters && !s.options.sessionless {
		s.holds.keep(ctx, s.caller, page.Page().TabID)
	}
	return result, err
}

// maxReplyLines is where OpenCode cuts a reply, however few its bytes.
const maxReplyLines = 2000

// reply renders a result and the closing notes, to an ever smaller budget until all of it fits.
// Several clients show the model structuredContent instead of the text, so it is there only on request,
// and then has to fit as well.
func (s *Server) reply(result api.Result, closing func(*render.Text)) *mcp.CallToolResult {
	image := imageIn(result.Value)
	for budget := api.MaxReplyBytes; ; budget = budget * 3 / 4 {
		text := &render.Text{Style: render.Style{Agent: true, Budget: budget, Structured: s.options.Structured}}
		result.Render(text)
		closing(text)
		written := text.String()
		fits := len(written) < api.MaxReplyBytes && strings.Count(written, "\n") < maxReplyLines
		reply := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: plaintext.CutBytes(written, api.MaxReplyBytes-1)}}}
		if image != nil {
			reply.Content = append(reply.Content, image)
		}
		if s.options.Structured {
			data, _ := codec.Marshal(result.Value)
			reply.StructuredContent = json.RawMessage(data)
			fits = fits && (len(data) < api.MaxReplyBytes || image != nil) // An image cannot be cut.
		}
		if fits || budget < api.MaxReplyBytes/10 {
			return reply
		}
	}
}

func imageIn(result any) *mcp.ImageContent {
	if picture, ok := result.(api.Picture); ok {
		if data, mimeType := picture.Image(); len(data) > 0 {
			return &mcp.ImageContent{Data: data, MIMEType: mimeType}
		}
	}
	return nil
}
