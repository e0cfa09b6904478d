package api

import (
	"context"
	"strings"
)

// ActiveTab is the pageId that names the tab the user is looking at.
const ActiveTab = "active"

// Target is part of every input.
type Target struct {
	PageID    string `json:"pageId,omitempty" help:"A pageId (one document), a tabId (follows reloads) or \"active\""`
	TimeoutMs int    `json:"timeoutMs,omitempty" max:"120000" help:"Time limit in milliseconds"`
}

func (t Target) target() Target { return t }

// TargetOf returns the Target within an input.
func TargetOf(in any) Target {
	if holder, ok := in.(interface{ target() Target }); ok {
		return holder.target()
	}
	return Target{}
}

// Element chooses one element of a page.
type Element struct {
	Ref      int    `json:"ref,omitempty" help:"A ref from snapshot"`
	Selector string `json:"selector,omitempty" help:"CSS, matching one element"`
}

// PageRef is part of every result about a page.
type PageRef struct {
	PageID string `json:"pageId" help:"Names the document"`
	TabID  string `json:"tabId" help:"Names its tab"`
	URL    string `json:"url"`
	Active bool   `json:"active" help:"The user is looking at this tab: it is the active one of the window focused last"`
}

// AboutPage is a result that has a PageRef.
type AboutPage interface{ Page() *PageRef }

// Page implements AboutPage.
func (p *PageRef) Page() *PageRef { return p }

// IsTabID tells a tabId from a pageId.
func IsTabID(id string) bool { return strings.HasPrefix(id, "tab-") }

// ProfileOf returns the browser profile that an id belongs to. Ids are tab-PROFILE-TAB and
// page-PROFILE-TAB-DOCUMENT.
func ProfileOf(id string) (string, bool) {
	parts := strings.Split(id, "-")
	shaped := len(parts) == 3 && parts[0] == "tab" || len(parts) == 4 && parts[0] == "page"
	if !shaped || !ValidProfile(parts[1]) {
		return "", false
	}
	return parts[1], true
}

// ValidProfile reports whether a profile id is safe as the name of a file.
func ValidProfile(profile string) bool {
	return profile != "" && len(profile) <= 16 && strings.Trim(profile, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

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
}

// The HTTP headers that carry a Session.
const (
	HeaderClient = "Tabwire-Client"
	HeaderTab    = "Tabwire-Tab"
	// HeaderErrors asks for PageErrors in a request, and carries them in its response.
	HeaderErrors = "Tabwire-Errors"
)

type sessionKey struct{}

// WithSession attaches a Session to the calls made with the context.
func WithSession(ctx context.Context, session Session) context.Context {
	return context.WithValue(ctx, sessionKey{}, session)
}

// SessionOf returns the attached Session.
func SessionOf(ctx context.Context) Session {
	session, _ := ctx.Value(sessionKey{}).(Session)
	return session
}
