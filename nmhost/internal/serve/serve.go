// Package serve offers the browsers, the journal and the dashboard over TCP, behind a token.
package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"tabwire/nmhost/internal/client"
	"tabwire/nmhost/internal/dashboard"
	"tabwire/nmhost/internal/home"
	"tabwire/nmhost/internal/rest"
	"tabwire/nmhost/internal/server"
	"tabwire/nmhost/internal/tag"
)

// DefaultPort is the port of the contract.
const DefaultPort = 7892

// Options are the flags of `nmhost serve`.
type Options struct {
	// Port 0 picks a free one.
	Port int
}

// Addresses says where a server listens.
type Addresses struct {
	URL string `json:"url"`
}

// Run serves until the context ends. It calls ready once it listens.
func Run(ctx context.Context, dir home.Dir, options Options, ready func(Addresses) error) error {
	if _, err := Token(dir); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(options.Port))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	addresses := Addresses{URL: "http://" + listener.Addr().String()}
	withdraw, err := announce(dir, addresses.URL)
	if err != nil {
		return err
	}
	defer withdraw()
	g := guard{tokens: &keeper{home: dir}}
	go g.tokens.watch(ctx)
	signIn := newSignIn(g.tokens)
	routes := http.NewServeMux()
	routes.Handle("/v1/", g.withToken(server.Routes(client.New(dir))))
	routes.Handle("POST /v1/signin-codes", g.withToken(http.HandlerFunc(signIn.issue)))
	routes.Handle("POST /v1/signin", ownOrigin(http.HandlerFunc(signIn.redeem)))
	routes.Handle("/tag/", tag.New(ctx, dir))
	journal := rest.New(dir)
	routes.Handle("/health", ownOrigin(journal))
	routes.Handle("/api/", g.withToken(journal))
	routes.Handle("/", ownOrigin(dashboard.Handler()))
	web := &http.Server{Handler: g.ownHost(routes), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := ready(addresses); err != nil {
		return err
	}
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
