package mcpserver

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/server"
)

const (
	// Many clients never end their session, so the one unused for longest makes room.
	maxSessions    = 256
	sessionTimeout = 24 * time.Hour
	headerSession  = "Mcp-Session-Id"
)

// HTTP serves MCP's streamable HTTP. Each session has a Server of its own, and so remembers what a connection on
// stdio does. It checks no credential, Host or Origin.
type HTTP struct {
	ctx       context.Context
	stop      context.CancelFunc
	caller    Browsers
	options   Options
	transport http.Handler
	// ends holds the way to end each session, by its id.
	ends *lru.Cache[string, context.CancelFunc]

	mu      sync.Mutex
	running sync.WaitGroup
}

type serverKey struct{}

// NewHTTP returns a handler whose sessions end with the context.
func NewHTTP(ctx context.Context, caller Browsers, options Options) *HTTP {
	options.overHTTP = true
	h := &HTTP{caller: caller, options: options}
	h.ctx, h.stop = context.WithCancel(ctx)
	h.ends, _ = lru.NewWithEvict(maxSessions, func(_ string, end context.CancelFunc) { end() })
	h.transport = mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		sdk, _ := r.Context().Value(serverKey{}).(*mcp.Server)
		return sdk
	}, &mcp.StreamableHTTPOptions{
		SessionTimeout: sessionTimeout, MaxRequestBodyBytes: 2 * api.MaxRequestBytes,
		DisableLocalhostProtection: true, // It would refuse the names of --allow-host.
	})
	return h
}

func (h *HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if id := r.Header.Get(headerSession); id != "" || r.Method != http.MethodPost {
		h.ends.Get(id) // Marks it as used.
		h.transport.ServeHTTP(w, r)
		return
	}
	s, err := New(h.caller, noFiles{}, h.options)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	ctx, end := context.WithCancel(api.WithBrowser(h.ctx, server.BrowserOf(r)))
	s.sdk.AddReceivingMiddleware(within(ctx))
	h.transport.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), serverKey{}, s.sdk)))
	for session := range s.sdk.Sessions() {
		h.ends.Add(session.ID(), end)
		h.keep(ctx, s, session)
		return
	}
	end() // The request was no initialize.
}

// keep does for a session what ServeStdio does for its connection.
func (h *HTTP) keep(ctx context.Context, s *Server, session *mcp.ServerSession) {
	context.AfterFunc(ctx, func() { _ = session.Close() })
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx.Err() != nil {
		return
	}
	go s.awaitModel(ctx)
	h.running.Go(func() {
		_ = session.Wait()
		h.ends.Remove(session.ID())
		s.evidence.Close()
	})
}

// Close ends the sessions, and waits for their evidence to reach the journal.
func (h *HTTP) Close() {
	h.mu.Lock()
	h.stop()
	h.mu.Unlock()
	h.running.Wait()
}

// within ends each call with its session, which would else wait for it, and gives it the session's browser.
func within(session context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(api.WithBrowser(ctx, api.BrowserOf(session)))
			defer cancel()
			defer context.AfterFunc(session, cancel)()
			return next(ctx, method, request)
		}
	}
}

// noFiles is the disk as a client over HTTP sees it.
type noFiles struct{}

func (noFiles) refusal() error {
	return api.Errorf(api.InvalidInput, "MCP over HTTP takes no file paths").
		WithHint("Leave out saveTo, and give an upload as files:[{name, mimeType, data}]. `nmhost mcp` takes paths.")
}

func (n noFiles) Writable(string) (string, error)  { return "", n.refusal() }
func (n noFiles) Write(string, []byte) error       { return n.refusal() }
func (n noFiles) Read(string, int) ([]byte, error) { return nil, n.refusal() }
