// Package server offers an api.Caller over HTTP and a WebSocket.
package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"tabwire/nmhost/internal/api"
)

// New returns a server for the /v1 routes.
func New(caller api.Caller) *http.Server {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/{operation}", func(w http.ResponseWriter, r *http.Request) { serveCall(caller, w, r) })
	routes.HandleFunc("GET /v1/ws", func(w http.ResponseWriter, r *http.Request) { serveWebSocket(caller, w, r) })
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, http.StatusNotFound, api.Errorf(api.InvalidInput, "there is no route %s %s", r.Method, r.URL.Path).
			WithHint("Use POST /v1/<operation>, or GET /v1/ws."))
	})
	return &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
}

func serveCall(caller api.Caller, w http.ResponseWriter, r *http.Request) {
	input, err := readInput(w, r)
	var output []byte
	if err == nil {
		output, err = caller.Call(withSession(r, "http"), r.PathValue("operation"), input)
	}
	if err != nil {
		failure := api.AsError(err)
		writeError(w, failure.Code.Status(), failure)
		return
	}
	writeJSON(w, http.StatusOK, output)
}

func readInput(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > api.MaxRequestBytes {
		return nil, requestTooLarge()
	}
	input, err := io.ReadAll(http.MaxBytesReader(w, r.Body, api.MaxRequestBytes))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, requestTooLarge()
	} else if err != nil {
		return nil, api.Errorf(api.InvalidInput, "cannot read the request: %v", err)
	}
	return input, nil
}

func requestTooLarge() *api.Error {
	return api.Errorf(api.TooLarge, "a request may have at most %d bytes", api.MaxRequestBytes)
}

func withSession(r *http.Request, unnamed string) context.Context {
	client, _ := url.PathUnescape(r.Header.Get(api.HeaderClient))
	if client == "" {
		client = unnamed
	}
	return api.WithSession(r.Context(), api.Session{Client: api.Cut(client, 80), Tab: r.Header.Get(api.HeaderTab)})
}

func writeError(w http.ResponseWriter, status int, failure *api.Error) {
	body, _ := api.Marshal(api.ErrorBody{Error: failure})
	writeJSON(w, status, body)
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that has left needs no answer.
}
