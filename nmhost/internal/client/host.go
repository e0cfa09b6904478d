package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"time"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/socket"
)

// answerGrace lets a host's own, better explanation of a timeout arrive first.
const answerGrace = 3 * time.Second

// Host calls one host over its socket.
type Host struct {
	path string
	http *http.Transport
}

// NewHost returns a Host that connects on first use.
func NewHost(path string) *Host {
	return &Host{path: path, http: &http.Transport{
		MaxIdleConnsPerHost: 4,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := socket.Dial(ctx, path)
			if err == nil {
				return conn, nil
			}
			if errors.Is(err, fs.ErrPermission) {
				return nil, api.Errorf(api.NoBrowser, "this process may not open %s", path).
					WithHint("Run as the user who runs the browser, outside any sandbox that blocks Unix sockets.")
			}
			socket.ClearIfStale(path)
			return nil, api.Errorf(api.NoBrowser, "no host listens on %s", path)
		},
	}}
}

// Call implements api.Caller. A POST is never sent twice, so a broken link leaves the outcome unknown.
func (h *Host) Call(ctx context.Context, operation string, input json.RawMessage) (json.RawMessage, error) {
	op, input, err := api.Resolve(operation, input)
	if err != nil {
		return nil, err
	}
	if len(input) > api.MaxRequestBytes {
		return nil, api.RequestTooLarge() // The host would hang up on it, which looks like a broken link.
	}
	limit, err := op.Deadline(input)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit+answerGrace)
	defer cancel()

	status, body, err := h.post(ctx, op.Describe().Name, input)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, api.AsError(ctx.Err())
	case api.HasCode(err, api.NoBrowser):
		return nil, api.AsError(err)
	case err != nil:
		return nil, api.Errorf(api.OutcomeUnknown, "the host went away during the call")
	case status == http.StatusOK:
		return body, nil
	}
	var failure api.ErrorBody
	if json.Unmarshal(body, &failure) != nil || failure.Error == nil {
		return nil, api.Errorf(api.OutcomeUnknown, "the host answered with status %d", status).WithHint(api.HintReinstall)
	}
	return nil, failure.Error
}

func (h *Host) post(ctx context.Context, operation string, input []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://tabwire/v1/"+operation, bytes.NewReader(input))
	if err != nil {
		return 0, nil, err
	}
	session := api.SessionOf(ctx)
	request.Header.Set(api.HeaderClient, url.PathEscape(session.Client))
	request.Header.Set(api.HeaderTab, session.Tab)
	if session.Errors != nil {
		request.Header.Set(api.HeaderErrors, "1")
	}
	if session.Watcher.Step != nil {
		request.Header.Set("Accept", api.StreamType)
	}
	if session.Watcher.Ask != nil {
		request.Header.Set(api.HeaderAnswers, "1")
	}
	response, err := h.http.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if report := response.Header.Get(api.HeaderErrors); report != "" && session.Errors != nil {
		_ = json.Unmarshal([]byte(report), session.Errors) // The answer stands without it.
	}
	if response.Header.Get("Content-Type") == api.StreamType {
		return h.follow(ctx, response.Body, session.Watcher)
	}
	body, err := io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

// Status makes a round trip through the host to its extension.
func (h *Host) Status(ctx context.Context) (*api.HostStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	return api.Status.Call(ctx, h, &struct{}{})
}

// Reload restarts the extension from its files, and with it the host.
func (h *Host) Reload(ctx context.Context) error {
	_, err := api.Reload.Call(ctx, h, &struct{}{})
	return err
}
