package serve

import (
	"context"
	"encoding/json"
	"net/http"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/agent/tasks"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/dashboard"
	"tabwire/nmhost/internal/host/tag"
	"tabwire/nmhost/internal/ipc/client"
	"tabwire/nmhost/internal/ipc/handler"
)

// routes is the one table of what is served, and to whom.
func routes(ctx context.Context, parts Parts, journal http.Handler, g guard) http.Handler {
	signIn := newSignIn(g.tokens)
	mux := http.NewServeMux()
	mux.Handle("/v1/", g.withToken(nameDashboard(handler.Routes(offered{parts.Browsers}))))
	mux.Handle("POST /v1/hosts", g.withToken(listHosts(parts.Browsers)))
	mux.Handle("GET /v1/repro", g.withToken(dashboard.Trail(parts.Browsers)))
	mux.Handle("POST /v1/signin-codes", g.withToken(http.HandlerFunc(signIn.issue)))
	mux.Handle("/mcp", g.withToken(parts.MCP))
	mux.Handle("/mcp/{$}", g.withToken(parts.MCP))
	mux.Handle("/api/", g.withToken(journal))

	mux.Handle("POST /v1/signin", ownOrigin(http.HandlerFunc(signIn.redeem)))
	mux.Handle("/health", ownOrigin(journal))
	mux.Handle("/health/{$}", ownOrigin(journal))
	mux.Handle("/", ownOrigin(dashboard.Handler()))

	// Pages of other origins are this one's clients, so it has a credential and a check of its own.
	mux.Handle("/tag/", tag.New(ctx, parts.Home, tasks.Add))
	return dashboard.Isolate(g.ownHost(mux))
}

// nameDashboard tells the user's own calls from a program's in the host's log. The dashboard's WebSocket can set no
// header, but it is the only page whose Origin the guard lets by.
func nameDashboard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" && r.Header.Get(api.HeaderClient) == "" {
			r = r.Clone(r.Context())
			r.Header.Set(api.HeaderClient, "dashboard")
			r.Header.Set(api.HeaderWatching, "1")
		}
		next.ServeHTTP(w, r)
	})
}

// offered is what a token's holder may call: the operations, but not the restart of the extension.
type offered struct{ api.Caller }

func (o offered) Call(ctx context.Context, operation string, input json.RawMessage) (json.RawMessage, error) {
	if operation == api.Reload.Name {
		return nil, errs.Errorf(errs.NotAllowed, "%s is offered only on a host's own socket", operation).
			WithHint("To reload a page, use navigate with action=reload.")
	}
	if operation == api.ServerOutput.Name {
		return nil, errs.Errorf(errs.NotAllowed, "%s is offered only on a host's own socket", operation)
	}
	return o.Caller.Call(ctx, operation, input)
}

func listHosts(browsers client.Browsers) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		live, silent := browsers.Hosts(r.Context())
		list := api.HostList{Hosts: live}
		for _, err := range silent {
			list.Warnings = append(list.Warnings, err.Error())
		}
		handler.WriteResult(w, list)
	}
}
