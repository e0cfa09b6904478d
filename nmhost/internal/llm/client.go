// Package llm asks a model on any OpenAI-compatible server.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"tabwire/nmhost/internal/api"
)

const (
	maxRetries    = 3
	maxReplyBytes = 4 << 20
)

// Endpoint is a model on a server.
type Endpoint struct {
	BaseURL string
	Model   string
	APIKey  string
	// Extra holds further fields of the request.
	Extra map[string]json.RawMessage
	// Timeout bounds each attempt.
	Timeout time.Duration
}

// Request is one question, to be answered by a call of the tool.
type Request struct {
	System string
	User   string
	Tool   Tool
}

// Tool describes a function to the model.
type Tool struct {
	Name        string
	Description string
	Parameters  map[string]any
}

// Reply is what the model said, which need not be what it was asked for.
type Reply struct {
	Content string
	Calls   []Call
	// Cut is set when the server stopped the model at its token limit.
	Cut   bool
	Usage api.Usage
}

// Call is a tool call. Arguments is JSON: usually a string that holds JSON in turn.
type Call struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Client asks models, and remembers what each server would not take.
type Client struct{ dialects dialects }

// Ask returns the model's reply. Its errors are model_error, or the context's own.
func (c *Client) Ask(ctx context.Context, endpoint Endpoint, request Request) (Reply, error) {
	tried := c.dialects.of(endpoint)
	var first error
	for {
		reply, err := send(ctx, endpoint, request, tried)
		if err == nil {
			c.dialects.remember(endpoint, tried)
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		status, message := refusalOf(err)
		next, named, ok := tried.next(status, message, endpoint)
		// After a blind guess, the first complaint is the one that explains what is wrong.
		if first == nil && !named {
			first = err
		}
		if !ok {
			if first == nil || !isRejection(status) {
				first = err
			}
			return Reply{}, explain(first, endpoint)
		}
		tried = next
	}
}

func send(ctx context.Context, endpoint Endpoint, request Request, d dialect) (Reply, error) {
	// A service made directly, unlike openai.NewClient, takes no key or URL from OPENAI_* variables.
	options := []option.RequestOption{
		option.WithBaseURL(endpoint.BaseURL), option.WithMaxRetries(maxRetries),
		option.WithHTTPClient(&http.Client{
			Timeout: endpoint.Timeout,
			// The key goes to the URL it was stored with, and no other.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}),
		option.WithMiddleware(readWhole),
	}
	if endpoint.APIKey != "" {
		options = append(options, option.WithAPIKey(endpoint.APIKey))
	}
	for name, value := range d.fields(endpoint, request.Tool) {
		options = append(options, option.WithJSONSet(strings.ReplaceAll(name, ".", `\.`), value))
	}
	var body []byte
	service := openai.NewChatCompletionService(append(options, option.WithResponseBodyInto(&body))...)
	_, err := service.New(ctx, openai.ChatCompletionNewParams{
		Model:    endpoint.Model,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System), openai.UserMessage(request.User)},
	})
	if err != nil {
		return Reply{}, err
	}
	return parseReply(body)
}

// readWhole bounds a reply, and makes one that breaks off count as a failed attempt.
func readWhole(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		// The library reads OpenAI's own shape of error alone.
		message := serverMessage(body)
		if target := response.Header.Get("Location"); target != "" {
			response.StatusCode, message = http.StatusMisdirectedRequest, "it redirects to "+target
		}
		body, _ = json.Marshal(map[string]any{"error": map[string]string{"message": message}})
	}
	response.Body = io.NopCloser(strings.NewReader(string(body)))
	return response, nil
}

func refusalOf(err error) (status int, message string) {
	var refusal *openai.Error
	if errors.As(err, &refusal) {
		return refusal.StatusCode, refusal.Message
	}
	return 0, err.Error()
}

func explain(err error, endpoint Endpoint) error {
	status, message := refusalOf(err)
	hint := "Check llm.base_url, and that the server is running."
	var slow interface{ Timeout() bool }
	switch {
	case errors.As(err, &slow) && slow.Timeout():
		message, hint = fmt.Sprintf("no answer within %v", endpoint.Timeout), "Raise llm.timeout if the model is that slow."
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		hint = "Check llm.api_key. A stored key is sent only to the stored llm.base_url."
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		hint = "Try again later."
	case status != 0:
		hint = "Check llm.model, llm.extra, and llm.base_url, which usually ends in /v1."
	}
	if status != 0 {
		message = fmt.Sprintf("status %d: %s", status, message)
	}
	if endpoint.APIKey != "" {
		message = strings.ReplaceAll(message, endpoint.APIKey, "[key]")
	}
	return api.Errorf(api.ModelError, "the model's server failed: %s", api.OneLine(message, 600)).WithHint(hint)
}
