package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
)

// scriptedBrowsers answers each call with what the function returns.
type scriptedBrowsers func(ctx context.Context) any

func (scriptedBrowsers) InBackground(context.Context, string) bool { return false }

func (b scriptedBrowsers) Call(ctx context.Context, _ string, _ json.RawMessage) (json.RawMessage, error) {
	return codec.Marshal(b(ctx))
}

var withModel = Options{HasModel: func() bool { return true }}

func inMemory(t *testing.T, browsers Browsers) mcp.Transport {
	server, err := New(browsers, noFiles{}, withModel)
	near, far := mcp.NewInMemoryTransports()
	if err == nil {
		_, err = server.sdk.Connect(t.Context(), far, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.evidence.Close() })
	return near
}

func overHTTP(t *testing.T, browsers Browsers) mcp.Transport {
	handler := NewHTTP(browsers, withModel)
	web := httptest.NewServer(handler)
	t.Cleanup(func() { handler.Close(); web.Close() })
	return &mcp.StreamableClientTransport{Endpoint: web.URL + "?browser=work"}
}

// connectLatest speaks the revision without sessions.
func connectLatest(t *testing.T, transport mcp.Transport, options *mcp.ClientOptions) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != sessionlessRevision {
		t.Fatalf("the client fell back to %s", got)
	}
	return session
}

func callText(t *testing.T, session *mcp.ClientSession, call *mcp.CallToolParams) string {
	t.Helper()
	reply, err := session.CallTool(t.Context(), call)
	if err != nil {
		t.Fatal(err)
	}
	return reply.Content[0].(*mcp.TextContent).Text
}

func TestAReplyFitsInBytesAndLinesWithItsValueAndItsWayOn(t *testing.T) {
	for _, unit := range []string{"中文", "😀", "é", "1\n", "a</page-text>"} {
		long := strings.Repeat(unit, 30_000)
		value, _ := codec.Marshal(long)
		lines := strings.Repeat(strings.Repeat(unit, 3)+"\n", 30_000)
		for _, c := range []struct {
			tool, arguments string
			result          any
			ending          string
		}{
			{"debug_web", `{"action":"eval","code":"1"}`, api.EvalResult{Type: "string", Value: value}, "saveTo=FILE"},
			{"snapshot", `{}`, api.SnapshotResult{Text: lines, Start: "7-0", Notes: slices.Repeat([]string{long}, 8)}, "cursor=7-"},
			{"debug_web", `{"action":"logs"}`, api.LogsResult{Entries: []api.Entry{{Seq: 1, Text: long}, {Seq: 2, Text: long + "."}}}, "since="},
			{"network", `{"id":1}`, api.NetworkResult{Request: &api.Request{ResponseBody: long}}, "saveTo=FILE.har"},
		} {
			session := connectLatest(t, inMemory(t, scriptedBrowsers(func(context.Context) any { return c.result })), nil)
			text := callText(t, session, &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
			fenced, notes, _ := strings.Cut(text[strings.LastIndex(text, "<page-text>"):], "\n</page-text>\n")
			if len(text) >= api.MaxReplyBytes || strings.Count(text, "\n") >= maxReplyLines || len(fenced) < 2000 || !strings.Contains(notes, c.ending) {
				t.Errorf("%s of %q: %d bytes, %d of them the page's, then %.300q", c.tool, unit, len(text), len(fenced), notes)
			}
		}
	}
}

func TestALongCallSendsProgressThatAlwaysRises(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := scriptedBrowsers(func(ctx context.Context) any {
			time.Sleep(7 * time.Second)
			if report := api.SessionOf(ctx).Watcher.Step; report != nil {
				report(api.TaskStep{Step: 1})
			}
			time.Sleep(3 * time.Second)
			return api.TaskResult{}
		})
		values := make(chan float64, 100)
		session := connectLatest(t, inMemory(t, slow), &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) { values <- note.Params.Progress },
		})
		for _, c := range []struct{ tool, arguments, want string }{
			{"snapshot", `{}`, " 0.50 0.67 0.75"}, {"run_task", `{"task":"x"}`, " 0.50 0.67 1.00 1.50"},
		} {
			callText(t, session, &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": c.tool}, Name: c.tool, Arguments: json.RawMessage(c.arguments)})
			time.Sleep(time.Minute)
			got := ""
			for len(values) > 0 {
				got += fmt.Sprintf(" %.2f", <-values)
			}
			if got != c.want {
				t.Errorf("%s:%s", c.tool, got)
			}
		}
	})
}

var runTask = json.RawMessage(`{"task":"Order a shirt","pageId":"active"}`)

func TestATaskGetsItsAnswersWithoutStartingAgain(t *testing.T) {
	for name, transport := range map[string]func(*testing.T, Browsers) mcp.Transport{"stdio": inMemory, "HTTP": overHTTP} {
		t.Run(name, func(t *testing.T) {
			starts := 0
			asking := scriptedBrowsers(func(ctx context.Context) any {
				starts++
				watcher, heard := api.SessionOf(ctx).Watcher, ""
				for i, question := range []string{"Size?", "Card?", "Colour?"} {
					answer, answered := watcher.Ask(ctx, question)
					heard += fmt.Sprintf("%s %t; ", answer, answered)
					watcher.Step(api.TaskStep{Step: i + 1})
				}
				return api.TaskResult{Text: heard}
			})
			session := connectLatest(t, transport(t, asking), &mcp.ClientOptions{
				ElicitationHandler: func(_ context.Context, form *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					if question := strings.TrimPrefix(form.Params.Message, "The browser task asks: "); question != "Card?" {
						return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"answer": "my " + question}}, nil
					}
					return &mcp.ElicitResult{Action: "decline"}, nil
				},
			})
			text := callText(t, session, &mcp.CallToolParams{Name: "run_task", Arguments: runTask})
			if !strings.Contains(text, "my Size? true;  false; my Colour? true;") || starts != 1 {
				t.Errorf("after %d starts: %s", starts, text)
			}
		})
	}
}

func TestATaskWhoseClientNeverComesBackIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := make(chan error, 2)
		asking := scriptedBrowsers(func(ctx context.Context) any {
			api.SessionOf(ctx).Watcher.Ask(ctx, "Size?")
			ended <- ctx.Err()
			return api.TaskResult{}
		})
		session := connectLatest(t, inMemory(t, asking), &mcp.ClientOptions{
			MultiRoundTrip:     &mcp.MultiRoundTripOptions{Disabled: true},
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { panic("not asked") },
		})
		question, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "run_task", Arguments: runTask})
		if err != nil || !question.NeedsInput() || <-ended == nil {
			t.Fatalf("%+v, %v", question, err)
		}
		late := callText(t, session, &mcp.CallToolParams{Name: "run_task", Arguments: runTask, RequestState: question.RequestState})
		if !strings.Contains(late, "no longer waits") || len(ended) > 0 {
			t.Errorf("a late answer got: %s", late)
		}
	})
}

func TestRequestsWithoutASessionShareNoTab(t *testing.T) {
	session := connectLatest(t, overHTTP(t, scriptedBrowsers(func(ctx context.Context) any {
		return api.SnapshotResult{PageRef: api.PageRef{TabID: "tab-a-1"}, Text: fmt.Sprintf("%s, tab %q", api.BrowserOf(ctx), api.SessionOf(ctx).Tab)}
	})), nil)
	for range 2 {
		if text := callText(t, session, &mcp.CallToolParams{Name: "snapshot"}); !strings.Contains(text, `work, tab ""`) || !strings.Contains(text, "pass pageId=tab-a-1") {
			t.Error(text)
		}
	}
}

func TestThePromptIsTheSkillAndItsCallsAreValid(t *testing.T) {
	session := connectLatest(t, inMemory(t, echoBrowsers{}), nil)
	prompt, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "debug", Arguments: map[string]string{"symptom": "It is blank"}})
	if err != nil {
		t.Fatal(err)
	}
	body, hasSymptom := strings.CutSuffix(prompt.Messages[0].Content.(*mcp.TextContent).Text, "\nThe symptom: It is blank\n")
	if !hasSymptom || !strings.HasPrefix(body, "# ") || !strings.HasSuffix(tabwire.Skill, body) || len(tabwire.Skill) > 3000 {
		t.Errorf("a skill of %d bytes gave: %s", len(tabwire.Skill), body)
	}
	calls := regexp.MustCompile("`(\\w+) (\\{[^`]*\\})`").FindAllStringSubmatch(body, -1)
	for _, call := range calls {
		arguments := regexp.MustCompile(`([{ ])(\w+):`).ReplaceAllString(call[2], `$1"$2":`)
		if text := callText(t, session, &mcp.CallToolParams{Name: call[1], Arguments: json.RawMessage(arguments)}); !strings.HasPrefix(text, "no_browser") {
			t.Errorf("%s: %s", call[0], text)
		}
	}
	if len(calls) < 5 {
		t.Errorf("found only %q", calls)
	}
}
