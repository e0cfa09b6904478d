package api

import "context"

// Session is what a front end knows about a call besides its input.
type Session struct {
	// Client names the front end in the host's log.
	Client string
	// Tab stands in for the active tab when the input has no pageId.
	Tab string
	// Errors, when set, is filled in with the errors that the host holds of the page that the call was about.
	Errors *PageErrors
	// Watcher follows a task.
	Watcher Watcher
	// Owner names a connection whose emulation, mocks and probes end with it; see Hold. Without one they stay.
	Owner string
	// Watching marks a call that a program makes by itself, such as a poll. It keeps no alteration from ending for
	// want of use, and does not count as telling anybody that one has ended.
	Watching bool
}

// The HTTP headers that carry a Session.
const (
	HeaderClient   = "Tabwire-Client"
	HeaderTab      = "Tabwire-Tab"
	HeaderOwner    = "Tabwire-Owner"
	HeaderWatching = "Tabwire-Watching"
	// HeaderErrors asks for PageErrors in a request, and carries them in its response.
	HeaderErrors = "Tabwire-Errors"
)

type sessionKey struct{}

// WithSession attaches a Session to the calls made with the context.
func WithSession(ctx context.Context, session Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

// Watching sets the field of that name in the context's Session.
func Watching(ctx context.Context) context.Context {
	session := SessionOf(ctx)
	session.Watching = true
	return WithSession(ctx, session)
}

// SessionOf returns the attached Session.
func SessionOf(ctx context.Context) Session {
	session, _ := ctx.Value(sessionKey{}).(Session)
	return session
}
