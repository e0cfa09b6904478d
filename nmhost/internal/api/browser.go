package api

import "context"

// HeaderBrowser carries the choice of a browser profile to `nmhost serve`.
const HeaderBrowser = "Tabwire-Browser"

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
