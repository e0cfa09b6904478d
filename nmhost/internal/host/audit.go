package host

import (
	"context"
	"log/slog"
	"net/url"
	"time"

	"tabwire/nmhost/internal/api"
)

// logCall records who did what on which origin, and how it ended. It leaves out inputs, results, paths
// and error messages, all of which can hold page content.
func (h *Host) logCall(ctx context.Context, operation string, started time.Time, out any, err error) {
	level, outcome, address := slog.LevelInfo, "ok", ""
	if err != nil {
		failure := api.AsError(err)
		level, outcome, address = slog.LevelWarn, string(failure.Code), failure.Details.URL
	} else if page, ok := out.(api.AboutPage); ok {
		address = page.Page().URL
	} else if operation == api.Status.Name || operation == api.Pages.Name {
		// An editor asks every second, which would rotate the calls on pages out of the log.
		level = slog.LevelDebug
	}
	h.Log.LogAttrs(ctx, level, "call",
		slog.String("operation", operation),
		slog.String("origin", originOf(address)),
		slog.String("outcome", outcome),
		slog.String("client", api.SessionOf(ctx).Client),
		slog.Float64("ms", float64(time.Since(started).Microseconds())/1000))
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
