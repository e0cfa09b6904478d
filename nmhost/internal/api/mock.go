package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/render"
)

// Mock answers a tab's requests in place of their server.
var Mock = declare(&Op[MockInput, MockResult]{
	Spec: Spec{
		Name: "mock", Rank: 13, Summary: "Answer, delay or fail this tab's requests",
		Tool: "mock", Set: SetExperiment, Alters: true,
	},
	Check:    checkMock,
	UseFiles: readMockFile,
	Render:   renderMock,
})

// The limits of a mock. The browser bounds how many a tab has.
const (
	MaxMockBytes   = 8 << 20
	maxHeaderBytes = 64 << 10
)

// MockInput is the input of Mock.
type MockInput struct {
	Target
	MockRule
	Body   Text   `json:"body,omitempty"`
	File   string `json:"file,omitempty" path:"true"`
	Remove int    `json:"remove,omitempty" help:"An id"`
	Reset  bool   `json:"reset,omitempty"`
}

// MockRule says which requests a mock takes, and what it does with them.
type MockRule struct {
	Match    string            `json:"match,omitempty" help:"Part of the URL; * is a wildcard"`
	Method   string            `json:"method,omitempty"`
	Status   int               `json:"status,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
	Data     []byte            `json:"data,omitempty" wire:"true" help:"The body, if it is not text"`
	MimeType string            `json:"mimeType,omitempty" wire:"true" help:"Its type, unless headers has one"`
	DelayMs  int               `json:"delayMs,omitempty" max:"120000" help:"Alone, delays the real answer"`
	Abort    bool              `json:"abort,omitempty"`
	Times    int               `json:"times,omitempty"`
}

// Text is a string, for which any other JSON value stands as it is written.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = Text(data)
	return nil
}

// MockResult is the result of Mock.
type MockResult struct {
	PageRef
	ID    int         `json:"id,omitempty" help:"Of the mock that the call added"`
	Mocks []MockState `json:"mocks" help:"Those in force, oldest first"`
	Notes []string    `json:"notes,omitempty" help:"What else mocking changes in this page"`
}

// MockState is a mock in force.
type MockState struct {
	ID    int    `json:"id"`
	Match string `json:"match"`
	Hits  int    `json:"hits" help:"How many requests it has taken"`
}

// Rule fills in what the input leaves to be understood. It has no Status if it aborts, or only delays.
func (in *MockInput) Rule() MockRule {
	rule := in.MockRule
	rule.normalize()
	if delaysOnly := in.DelayMs > 0 && !in.answers(); in.Status == 0 && !in.Abort && !delaysOnly {
		rule.Status = http.StatusOK
	}
	if in.Body != "" {
		rule.Data = []byte(in.Body)
	}
	if rule.MimeType == "" && json.Valid(rule.Data) {
		rule.MimeType = "application/json"
	} else if rule.MimeType == "" && len(rule.Data) > 0 {
		rule.MimeType = http.DetectContentType(rule.Data)
	}
	return rule
}

func (r *MockRule) normalize() {
	r.Match, r.Method = strings.TrimSpace(r.Match), strings.ToUpper(r.Method)
	if slices.Contains([]string{"*", "ANY", "ALL"}, r.Method) {
		r.Method = "" // Taken as a method's name, it would be in force and never match.
	}
}

// answers reports whether the input describes a response.
func (in *MockInput) answers() bool {
	return in.Status != 0 || len(in.Headers) > 0 || in.Body != "" || in.File != "" || len(in.Data) > 0 || in.MimeType != ""
}

func checkMock(in *MockInput) error {
	invalid := func(format string, args ...any) *errs.Error { return errs.Errorf(errs.InvalidInput, format, args...) }
	in.normalize()
	scheme, _, hasScheme := strings.Cut(strings.ToLower(in.Match), "://")
	switch size := len(in.Body) + len(in.Data); {
	case size > MaxMockBytes:
		return errs.Errorf(errs.TooLarge, "body has %d bytes, and may have at most %d", size, MaxMockBytes)
	case len(in.Match) > MaxURLChars:
		return errs.Errorf(errs.TooLarge, "match has %d bytes, and may have at most %d", len(in.Match), MaxURLChars)
	case in.Match == "" && (in.answers() || in.Abort || in.Method != "" || in.DelayMs+in.Times > 0):
		return invalid("a mock needs match").WithHint("Give a part of the URL, or * for every request.")
	case in.Remove != 0 && (in.Match != "" || in.Reset):
		return invalid("remove takes no other field")
	case hasScheme && (scheme == "ws" || scheme == "wss"):
		return invalid("the browser lets nobody mock a WebSocket").WithHint("emulate with network=offline keeps one from opening.")
	case in.Abort && in.answers():
		return invalid("abort gives no response, so it takes no status, headers, body or file")
	case in.Body != "" && (in.File != "" || len(in.Data) > 0):
		return invalid("give body or file, not both")
	case in.Status != 0 && (in.Status < 200 || in.Status > 599):
		return invalid("status is %d, and must be from 200 to 599", in.Status).WithHint("For a network failure, use abort.")
	case (size > 0 || in.File != "") && (in.Status == http.StatusNoContent || in.Status == http.StatusResetContent || in.Status == http.StatusNotModified):
		return invalid("a response with status %d has no body", in.Status)
	case in.Method != "" && (len(in.Method) > maxNameBytes || !httpguts.ValidHeaderFieldName(in.Method)):
		return invalid("method is %q, and must be one word, such as POST", plaintext.Cut(in.Method, 100))
	}
	return checkHeaders(in.Headers)
}

func checkHeaders(headers map[string]string) error {
	size := 0
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return errs.Errorf(errs.InvalidInput, "the header %q has a character that HTTP forbids in its name or its value", plaintext.Cut(name, 100))
		}
		if size += len(name) + len(value); size > maxHeaderBytes {
			return errs.Errorf(errs.TooLarge, "headers may have at most %d bytes", maxHeaderBytes)
		}
	}
	return nil
}

func readMockFile(files Files, in *MockInput) (func(*MockResult) error, error) {
	if in.File == "" {
		return nil, nil
	}
	data, err := files.Read(in.File, MaxMockBytes)
	in.Data, in.MimeType, in.File = data, cmp.Or(in.MimeType, mimeTypeOf(in.File, data)), ""
	return nil, err
}

func renderMock(text *render.Text, in *MockInput, out *MockResult) {
	text.Header(out.PageID, out.URL)
	if out.ID != 0 {
		text.Line("Added mock %d.", out.ID)
	}
	if len(out.Mocks) == 0 {
		text.Line("No mocks.")
	}
	for _, mock := range out.Mocks {
		if mock.ID != out.ID {
			text.Line("mock %d %s: %s", mock.ID, plaintext.OneLine(mock.Match, 60), plaintext.Count(mock.Hits, "hit", "hits"))
		}
	}
	if in.Reset || in.Remove != 0 {
		text.Note(keepsLoaded)
	}
	for _, note := range out.Notes {
		text.Note("%s", note)
	}
}
