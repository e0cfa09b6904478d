package api

import (
	"strings"
	"testing"

	"tabwire/nmhost/internal/api/render"
)

func TestAListGivesTheServersReason(t *testing.T) {
	for _, c := range []struct {
		status                      int
		via, mimeType, body, reason string
	}{
		{422, "", "application/json", "{\n  \"error\": \"too late\"\n}", `{ "error": "too late" }`},
		{500, "", "", strings.Repeat("x", 5000), strings.Repeat("x", 199) + "…"},
		{200, "", "application/json", "{}", ""},
		{404, "", "text/html; charset=utf-8", "<!doctype html>", ""},
		{500, ViaMock, "application/json", "{}", ""},
	} {
		request := Request{ResponseHeaders: Headers{"content-type": c.mimeType}, ResponseBody: c.body}
		request.Status, request.Via = c.status, c.via
		if got := request.Summary().Reason; got != c.reason {
			t.Errorf("%d %s %s gave %q", c.status, c.via, c.mimeType, got)
		}
	}
}

func TestOnlyAnAgentsListLeavesOutThePagesOrigin(t *testing.T) {
	for url, short := range map[string]string{
		"http://localhost:80/api?a=1":    "/api?a=1",
		"http://localhost:8080/api":      "http://localhost:8080/api",
		"https://localhost:80/api":       "https://localhost:80/api",
		"http://localhost:80//a.example": "http://localhost:80//a.example",
	} {
		for style, want := range map[render.Style]string{{Agent: true}: short, {}: url, {Agent: true, ForTask: true}: url} {
			text := &render.Text{Style: style}
			text.Header("page-a-1-b", "http://localhost:80/shop")
			renderRequests(text, []RequestSummary{{Method: "GET", URL: url}}, "")
			if got := text.String(); !strings.Contains(got, " GET "+want+" (") {
				t.Errorf("%+v gave %s", style, got)
			}
		}
	}
}
