// Package demo serves a shop with a bug, and takes that from a user's clicks to a proven fix and a test.
package demo

import (
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

const (
	// sourcePath is where the shop's script lies in its imagined project.
	sourcePath = "src/shop.js"
	faultyLine = "for (const item of cart) cents += item.price.cents;"
	fixedLine  = "for (const item of cart) cents += item.price?.cents ?? 0;"
)

var (
	//go:embed shop/index.html
	shopPage []byte
	//go:embed shop/shop.js
	shopScript string
)

// Shop is served, minified as in production, on a free loopback port until it is closed.
type Shop struct {
	URL string
	*http.Server
	script atomic.Pointer[esbuild.TransformResult]
}

// Serve starts the shop, with its bug.
func Serve() (*Shop, error) {
	shop, routes := new(Shop), http.NewServeMux()
	if err := shop.build(shopScript); err != nil {
		return nil, err
	}
	routes.Handle("GET /shop/{$}", file("text/html", func() []byte { return shopPage }))
	routes.Handle("GET /shop/shop.min.js", file("text/javascript", func() []byte {
		return fmt.Appendf(nil, "%s//# sourceMappingURL=shop.min.js.map", shop.script.Load().Code)
	}))
	routes.Handle("GET /shop/shop.min.js.map", file("application/json", func() []byte { return shop.script.Load().Map }))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	shop.URL, shop.Server = "http://"+listener.Addr().String()+"/shop/", &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = shop.Serve(listener) }()
	return shop, nil
}

func (s *Shop) build(source string) error {
	built := esbuild.Transform(source, esbuild.TransformOptions{
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
		Sourcemap: esbuild.SourceMapExternal, Sourcefile: "../" + sourcePath,
	})
	if len(built.Errors) > 0 {
		return fmt.Errorf("minifying the shop: %s", built.Errors[0].Text)
	}
	s.script.Store(&built)
	return nil
}

func (s *Shop) fix() error { return s.build(strings.Replace(shopScript, faultyLine, fixedLine, 1)) }

func file(contentType string, content func() []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType+"; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write(content())
	}
}
