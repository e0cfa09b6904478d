package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// Code says what kind of thing went wrong.
type Code string

// The codes of the contract; Codes explains each.
const (
	InvalidInput   Code = "invalid_input"
	TooLarge       Code = "too_large"
	NoBrowser      Code = "no_browser"
	NoPage         Code = "no_page"
	PageNotFound   Code = "page_not_found"
	PageGone       Code = "page_gone"
	NotAllowed     Code = "not_allowed"
	Unsupported    Code = "unsupported"
	EvalError      Code = "eval_error"
	Timeout        Code = "timeout"
	PageBusy       Code = "page_busy"
	DialogOpen     Code = "dialog_open"
	StaleRef       Code = "stale_ref"
	NotActionable  Code = "not_actionable"
	OutcomeUnknown Code = "outcome_unknown"
	ModelError     Code = "model_error"
)

// Hints that more than one place gives.
const (
	HintReinstall = "Run `nmhost install`, so that the CLI, the host and the extension are of one version."
	HintListPages = "List the pages and use an id from there."
)

// CodeInfo describes a Code.
type CodeInfo struct {
	Code    Code
	Status  int
	Meaning string
	// Hint is given when the error has no better one.
	Hint string
}

// Codes lists every code.
var Codes = []CodeInfo{
	{InvalidInput, http.StatusBadRequest, "The input, or the settings file, is wrong.", "Correct the input and call again."},
	{TooLarge, http.StatusRequestEntityTooLarge, "The input is past a limit.", "Send less in one call."},
	{NoBrowser, http.StatusServiceUnavailable, "No browser with the extension is connected.",
		"Ask the user to open their browser with the Tabwire extension; `nmhost doctor` finds what is broken."},
	{NoPage, http.StatusNotFound, "The browser has no active tab.", "Ask the user to open the page."},
	{PageNotFound, http.StatusNotFound, "No page, tab or frame has this id.", HintListPages},
	{PageGone, http.StatusGone, "The document was replaced, or its tab closed.", HintListPages},
	{NotAllowed, http.StatusForbidden, "The user has not allowed this site, or has paused Tabwire.",
		"Ask the user to allow the site in the Tabwire toolbar popup."},
	{Unsupported, http.StatusNotImplemented, "The browser cannot do this on this page.", "Use an ordinary web page."},
	{EvalError, http.StatusUnprocessableEntity, "The code threw, or does not parse.", "Correct the code and call again."},
	{Timeout, http.StatusGatewayTimeout, "The call ran out of time; the page still answers.", "Raise timeoutMs if it needs longer."},
	{PageBusy, http.StatusGatewayTimeout, "The page's main thread does not answer.",
		"Try again shortly; if it stays busy, ask the user to resume, reload or close the tab."},
	{DialogOpen, http.StatusConflict, "An alert, confirm or prompt blocks the page.",
		"Answer it with a dialog step of act, or ask the user to close it."},
	{StaleRef, http.StatusConflict, "The element of this ref is gone.", "Take a new snapshot and use its refs."},
	{NotActionable, http.StatusConflict, "The element cannot take the action.", "Take a snapshot to see the page's state."},
	{OutcomeUnknown, http.StatusBadGateway, "The link broke during the call, which may or may not have taken effect.",
		"The link returns by itself. Check the page's state before repeating anything that changes it."},
	{ModelError, http.StatusBadGateway, "The model's server refused or failed.", "Check the llm settings."},
}

// Enum lists the values.
func (Code) Enum() []string {
	names := make([]string, len(Codes))
	for i, info := range Codes {
		names[i] = string(info.Code)
	}
	return names
}

func (c Code) info() CodeInfo {
	for _, info := range Codes {
		if info.Code == c {
			return info
		}
	}
	return CodeInfo{Status: http.StatusInternalServerError}
}

// Status is the HTTP status that carries the code.
func (c Code) Status() int { return c.info().Status }

// Error is a failed operation.
type Error struct {
	Code    Code    `json:"code"`
	Message string  `json:"message"`
	Hint    string  `json:"hint" help:"What to do next"`
	Details Details `json:"details"`
}

// Details holds what a program needs in order to recover from an Error.
type Details struct {
	PageID    string   `json:"pageId,omitempty"`
	TabID     string   `json:"tabId,omitempty"`
	URL       string   `json:"url,omitempty"`
	Successor string   `json:"successor,omitempty" help:"The document now in the tab of a page that is gone"`
	Done      *int     `json:"done,omitempty" help:"How many steps of an act succeeded before the one that failed"`
	Line      int      `json:"line,omitempty" help:"The line of the submitted code that threw"`
	Logs      []Entry  `json:"logs,omitempty" help:"What the page logged before the call failed"`
	MoreLogs  int      `json:"moreLogs,omitempty" help:"How many more it logged; logs has them"`
	Caused    *Effects `json:"caused,omitempty" help:"What else the steps of an act caused before it failed"`
}

// ErrorBody is an Error as HTTP and `--json` carry it.
type ErrorBody struct {
	Error *Error `json:"error"`
}

// Errorf makes an Error with its code's usual hint.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: code.info().Hint}
}

// RequestTooLarge refuses an input of more than MaxRequestBytes.
func RequestTooLarge() *Error {
	return Errorf(TooLarge, "a request may have at most %d bytes", MaxRequestBytes)
}

// WithHint replaces the hint.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// About names the page that the error concerns.
func (e *Error) About(page PageRef) *Error {
	e.Details.PageID, e.Details.TabID, e.Details.URL = page.PageID, page.TabID, page.URL
	return e
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// AsError gives any error a code and a hint.
func AsError(err error) *Error {
	var known *Error
	switch {
	case errors.As(err, &known):
		if known.Hint == "" {
			known.Hint = known.Code.info().Hint
		}
		return known
	case errors.Is(err, context.DeadlineExceeded):
		return Errorf(Timeout, "the browser did not answer in time").
			WithHint("The call may still take effect. `nmhost doctor` checks the link.")
	default:
		return Errorf(OutcomeUnknown, "%v", err)
	}
}

// HasCode reports whether err is an Error with one of the codes.
func HasCode(err error, codes ...Code) bool {
	var known *Error
	if errors.As(err, &known) {
		for _, code := range codes {
			if known.Code == code {
				return true
			}
		}
	}
	return false
}

// Render writes the error as text.
func (e *Error) Render(text *Text) {
	if e.Details.PageID != "" {
		text.Header(PageRef{PageID: e.Details.PageID, URL: e.Details.URL})
	}
	code, message := text.Paint(Red, Printable(string(e.Code))), Printable(e.Message)
	if cut := Cut(message, text.Room()/2); cut != message {
		message, e.Message = cut, cut
	}
	if e.quotesPage() && text.Agent {
		text.Line("%s:", code)
		text.FromPage(message)
	} else {
		text.Line("%s: %s", code, message)
	}
	if e.Details.Caused != nil {
		e.Details.Caused.render(text)
	}
	e.Details.Logs, e.Details.MoreLogs = renderFirstCaused(text, e.Details.Logs, e.Details.MoreLogs)
	text.Note("%s", Cut(Printable(e.Hint), maxHintChars))
}

// maxHintChars fits in the room that a Text keeps for its closing notes.
const maxHintChars = 700

// quotesPage reports whether the message may hold a page's words: what it threw, a dialog's text, the
// name of an element.
func (e *Error) quotesPage() bool {
	switch e.Code {
	case EvalError, DialogOpen, NotActionable:
		return true
	case InvalidInput, StaleRef, Timeout:
		return e.Details.PageID != ""
	default:
		return false
	}
}
