package dashboard

import (
	"net/http"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/files"
	"tabwire/nmhost/internal/ipc/handler"
	"tabwire/nmhost/internal/repro"
)

// shownTrail is a trail with what the page would otherwise have to work out by rules of its own.
type shownTrail struct {
	*repro.Trail
	// Words has a line for each step.
	Words   []string `json:"words"`
	CanPass bool     `json:"canPass"`
	HasGaps bool     `json:"hasGaps"`
	Secrets []string `json:"secrets"`
	// File is what `nmhost repro save` would write.
	File string `json:"file"`
}

// Trail answers with the trail of the tab that the query's pageId names, and takes `repro save`'s expect.
func Trail(browser api.Caller) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		const name = "repro.json"
		saved, query := files.Memory{}, r.URL.Query()
		ctx := api.WithSession(r.Context(), api.Session{Client: "dashboard", Watching: true})
		trail, err := repro.Service{Browser: browser, Named: saved}.Save(ctx, api.Target{PageID: query.Get("pageId")}, name, query.Get("expect"))
		if err != nil {
			handler.WriteError(w, api.AsError(err).Code.Status(), err)
			return
		}
		shown := shownTrail{trail, []string{}, repro.CanPass(trail.Repro), len(trail.Repro.Gaps) > 0, append([]string{}, repro.Secrets(trail.Repro)...), string(saved[name])}
		for _, step := range trail.Steps {
			shown.Words = append(shown.Words, step.Words())
		}
		handler.WriteResult(w, shown)
	}
}
