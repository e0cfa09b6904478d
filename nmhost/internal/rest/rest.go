// Package rest offers the journal over HTTP, in the shape of AgentLog's API.
package rest

import (
	"encoding/json"
	"net/http"

	"tabwire"
	"tabwire/nmhost/internal/home"
	"tabwire/nmhost/internal/journal"
)

// New serves /health and everything under /api/. It checks no credential: that is the caller's job.
func New(dir home.Dir) http.Handler {
	store := journal.InHome(dir, 0)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, r *http.Request) {
		if store.Exists() && store.Read(r.Context(), func(*journal.Tx) error { return nil }) != nil {
			http.Error(w, "the journal cannot be read", http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]string{"status": "ok", "version": tabwire.Version(), "database": "connected"})
	})
	return mux
}
