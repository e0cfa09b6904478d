package api

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api/render"
)

// RequestType is what a request was for.
type RequestType string

// Enum lists the values.
func (RequestType) Enum() []string {
	return []string{
		"document", "fetch", "xhr", "script", "stylesheet", "image", "font", "media",
		"websocket", "eventsource", "preflight", "other",
	}
}

// RequestSummary is a request as lists show it.
type RequestSummary struct {
	ID         int64       `json:"id" help:"Counts up per tab as requests start"`
	Seq        int64       `json:"seq" help:"What since counts: the id while pending, then a higher number"`
	PageID     string      `json:"pageId"`
	Method     string      `json:"method"`
	URL        string      `json:"url" help:"The last one, after redirects"`
	Type       RequestType `json:"type"`
	Status     int         `json:"status" help:"0 without a response, or when the browser hides it"`
	Error      string      `json:"error,omitempty" help:"Why the browser gave up"`
	DurationMs int         `json:"durationMs" help:"From its start to its end, or until now"`
	Failed     bool        `json:"failed,omitempty" help:"4xx, 5xx, or an error other than an abort"`
	Pending    bool        `json:"pending,omitempty" help:"Not finished; it is listed again when it has"`
	Streaming  bool        `json:"streaming,omitempty" help:"The response has begun, and may never end"`
	Via        string      `json:"via,omitempty" help:"cache, service worker or mock, when no server answered"`
	Redirects  []Redirect  `json:"redirects,omitempty" help:"The hops before url"`

	MessageCount int `json:"messageCount,omitempty" help:"How many messages a WebSocket or an EventSource has carried"`
	// Reason spares a reader the call for the body.
	Reason string `json:"reason,omitempty" help:"In a list, the first 200 characters of a 4xx or 5xx response's body, unless it is HTML or a mock's"`
}

// ViaMock marks a request that a mock answered or failed.
const ViaMock = "mock"

// Redirect is a response that sent a request elsewhere.
type Redirect struct {
	Method     string `json:"method"`
	URL        string `json:"url"`
	Status     int    `json:"status"`
	DurationMs int    `json:"durationMs"`
}

// Headers has names in lower case. The values of a repeated header are one to a line.
type Headers map[string]string

// Request is all that is known of a request.
type Request struct {
	RequestSummary
	Time             stamp.Time `json:"time" help:"When it started"`
	WaitMs           int        `json:"waitMs" help:"From its start to the response's headers"`
	Frame            int        `json:"frame,omitempty" help:"The frameId, when a frame made it"`
	Protocol         string     `json:"protocol,omitempty"`
	RequestHeaders   Headers    `json:"requestHeaders" help:"By lower-case name; repeats are one to a line"`
	ResponseHeaders  Headers    `json:"responseHeaders"`
	RequestBody      string     `json:"requestBody,omitempty" help:"Text, of fetch and XHR only"`
	RequestBodyNote  string     `json:"requestBodyNote,omitempty" help:"Why the body is cut or missing"`
	ResponseBody     string     `json:"responseBody,omitempty"`
	ResponseBodyNote string     `json:"responseBodyNote,omitempty" help:"The same; the word empty if the response has none"`
	Truncated        bool       `json:"truncated,omitempty" help:"A body is cut"`
	Conversation
}

const reasonChars = 200

// Summary gives the request as lists show it. The start of an HTML page says nothing of its error.
func (r *Request) Summary() RequestSummary {
	summary := r.RequestSummary
	if r.Status >= http.StatusBadRequest && r.Via != ViaMock && !strings.Contains(r.ResponseHeaders["content-type"], "html") {
		summary.Reason = plaintext.OneLine(plaintext.Cut(r.ResponseBody, MaxEntryChars), reasonChars)
	}
	return summary
}

const shownURLChars = 200

// renderRequests writes a line for each request, and returns how many of them fit. With a pageID, it marks
// those of other documents.
func renderRequests(text *render.Text, requests []RequestSummary, pageID string) int {
	for i, request := range requests {
		request.URL = text.Relative(request.URL)
		lines := text.DocumentMark(pageID, request.PageID) + request.line(text, shownURLChars)
		if request.Reason != "" {
			lines += "\n  " + request.Reason
		}
		if !text.FromPage(lines) {
			return i
		}
		if pageID != "" {
			pageID = request.PageID
		}
	}
	return len(requests)
}

func (r RequestSummary) line(text *render.Text, urlChars int) string {
	line := fmt.Sprintf("%s %s %s %s %s", text.Paint(render.Dim, fmt.Sprintf("#%d", r.ID)), r.outcome(text),
		plaintext.OneLine(r.Method, 20), plaintext.OneLine(r.URL, urlChars), text.Paint(render.Dim, "("+r.remarks()+")"))
	if r.Error != "" {
		line += " " + plaintext.OneLine(r.Error, 300)
	}
	return line
}

func (r RequestSummary) outcome(text *render.Text) string {
	word, color := "done", render.Plain
	switch {
	case r.Status > 0:
		word = fmt.Sprint(r.Status)
	case r.Pending:
		word, color = "pending", render.Yellow
	case r.Failed:
		word = "failed"
	case r.Error != "":
		word = "aborted"
	}
	if r.Failed {
		color = render.Red
	}
	return text.Paint(color, word)
}

func (r RequestSummary) remarks() string {
	remarks := []string{string(r.Type), fmt.Sprintf("%d ms", r.DurationMs)}
	if r.Via != "" {
		remarks = append(remarks, "from "+r.Via)
	}
	if len(r.Redirects) > 0 {
		remarks = append(remarks, "after "+plaintext.Count(len(r.Redirects), "redirect", "redirects"))
	}
	if r.MessageCount > 0 {
		remarks = append(remarks, plaintext.Count(r.MessageCount, "message", "messages"))
	}
	if r.Streaming {
		remarks = append(remarks, "streaming")
	} else if r.Pending && r.Status > 0 {
		remarks = append(remarks, "body pending")
	}
	return strings.Join(remarks, ", ")
}

// render writes the request in full. Each part may take its share of the room that the earlier ones left.
func (r *Request) render(text *render.Text) {
	head := r.line(text, MaxEntryChars)
	for _, hop := range r.Redirects {
		head += fmt.Sprintf("\n  redirected by %d %s %s", hop.Status, plaintext.OneLine(hop.Method, 20), plaintext.OneLine(hop.URL, shownURLChars))
	}
	text.FromPage(text.Cut(head, text.Room()/2))
	whole := r.RequestHeaders.render(text, "Request headers", text.Room()/5)
	sentNote := r.RequestBodyNote
	if r.RequestBody == "" && sentNote == "" && slices.Contains([]string{"POST", "PUT", "PATCH"}, r.Method) {
		sentNote = "empty"
	}
	whole = renderBody(text, "Request body", &r.RequestBody, sentNote, text.Room()/3) && whole
	whole = r.ResponseHeaders.render(text, "Response headers", text.Room()/3) && whole
	whole = renderBody(text, "Response body", &r.ResponseBody, r.ResponseBodyNote, text.Room()-100) && whole
	whole = r.Conversation.render(text) && whole
	if !whole {
		r.Truncated = true
		text.Note("Cut to fit the reply: add %s for all that was captured.", text.Arg("saveTo", "FILE.har"))
	}
}

// render reports whether all headers fit.
func (h Headers) render(text *render.Text, title string, room int) bool {
	if len(h) == 0 {
		return true
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(h)) {
		for value := range strings.SplitSeq(h[name], "\n") {
			lines = append(lines, "  "+plaintext.Printable(name+": "+value))
		}
	}
	all := strings.Join(lines, "\n")
	shown := text.Cut(all, room)
	text.Note("%s:", title)
	return text.FromPage(shown) && shown == all
}

// renderBody reports whether the body fit, and shortens it if not.
func renderBody(text *render.Text, title string, body *string, note string, room int) bool {
	if note != "" {
		text.Note("%s (%s)", title, note)
	} else if *body != "" {
		text.Note("%s:", title)
	}
	if *body == "" {
		return true
	}
	all := plaintext.Printable(*body)
	shown := text.Cut(all, min(room, text.Room()-1))
	if shown != all {
		*body = shown
	}
	return text.FromPage(shown) && shown == all
}
