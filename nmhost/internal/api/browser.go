package api

import "context"

const (
	// HeaderBrowser carries the choice of a browser profile to `nmhost serve`.
	HeaderBrowser = "Tabwire-Browser"
	// HeaderServer marks each answer on /v1, so that another server's 200 does not pass for a result.
	HeaderServer = "Tabwire-Server"
)

type browserKey struct{}

// WithBrowser keeps the calls made with the context to one browser profile, given by its name, its id or its
// browser's name. The empty name chooses none. It is no part of a Session, which front ends set anew for each call.
func WithBrowser(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, browserKey{}, name)
}

// BrowserOf returns what WithBrowser chose.
func BrowserOf(ctx context.Context) string {
	name, _ := ctx.Value(browserKey{}).(string)
	return name
}
