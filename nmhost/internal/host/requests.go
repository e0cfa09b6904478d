package host

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unsafe"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/buffer"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addRequests(batch wire.RequestBatch) error {
	mask := h.Mask()
	for _, raw := range batch.Requests {
		request := maskedRequest(mask, raw)
		fill := func(item *buffer.Item[api.Request]) {
			item.Value, item.Bytes = request, requestBytes(request)
			item.Important = request.Failed || slices.Contains([]api.RequestType{"fetch", "xhr", "websocket", "eventsource"}, request.Type)
		}
		if raw.Revised {
			h.requests.Update(raw.TabID, raw.Seq, fill)
			continue
		}
		item := &buffer.Item[api.Request]{Seq: raw.Seq, Site: raw.Site}
		fill(item)
		h.requests.Append(buffer.Scope{TabID: raw.TabID, PageID: raw.PageID}, []*buffer.Item[api.Request]{item}, 0)
	}
	return nil
}

// requestsBetween returns the requests of a tab that started after seq from, and had finished by seq to.
func (h *Host) requestsBetween(tabID string, from, to int64) []api.RequestSummary {
	return summaries(h.requests.Select(buffer.Query[api.Request]{
		Scope: buffer.Scope{TabID: tabID}, After: &from, Limit: api.MaxLimit,
		Match: func(request *api.Request) bool { return request.ID > from && request.Seq <= to },
	}).Values)
}

// summaries lists requests in the order they started.
func summaries(requests []api.Request) []api.RequestSummary {
	list := make([]api.RequestSummary, len(requests))
	for i, request := range requests {
		list[i] = request.Summary()
	}
	slices.SortFunc(list, func(a, b api.RequestSummary) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

// maskedRequest masks before it cuts, so that no cut hides the shape of a secret.
func maskedRequest(mask *redact.Masker, raw wire.RawRequest) api.Request {
	request := api.Request{
		RequestSummary: raw.RequestSummary, Time: stamp.At(raw.Time), WaitMs: raw.WaitMs, Frame: raw.Frame, Protocol: raw.Protocol,
		RequestHeaders: maskedHeaders(mask, raw.RequestHeaders), ResponseHeaders: maskedHeaders(mask, raw.ResponseHeaders),
	}
	request.URL, request.Error = plaintext.Cut(mask.URL(raw.URL), api.MaxURLChars), mask.Text(raw.Error)
	for i, hop := range request.Redirects {
		request.Redirects[i].URL = plaintext.Cut(mask.URL(hop.URL), api.MaxURLChars)
	}
	sent := maskedBody(mask.RequestBody, request.RequestHeaders, raw.RequestBody)
	received := maskedBody(func(contentType, body string) string {
		return mask.ResponseBody(contentType, body, raw.Status, raw.RequestBody.Text)
	}, request.ResponseHeaders, raw.ResponseBody)
	request.RequestBody, request.RequestBodyNote = sent.Text, sent.Note
	request.ResponseBody, request.ResponseBodyNote = received.Text, received.Note
	if received.Text == "" && request.Status > 0 && (received.Note == "" || hasNoBody(request)) {
		request.ResponseBodyNote = "empty"
	}
	request.Truncated = sent.Cut || received.Cut
	return request
}

// hasNoBody reports whether a response's head shows that it is empty, read or not. A 304 stands for the cache's body.
func hasNoBody(request api.Request) bool {
	return request.Method == http.MethodHead || request.Status == http.StatusNoContent || request.Status == http.StatusResetContent ||
		request.Status != http.StatusNotModified && request.ResponseHeaders["content-length"] == "0"
}

func maskedHeaders(mask *redact.Masker, list []string) api.Headers {
	headers := make(api.Headers, len(list)/2)
	for i := 1; i < len(list); i += 2 {
		name := strings.ToLower(list[i-1])
		for line := range strings.SplitSeq(list[i], "\n") {
			value := mask.Header(name, line)
			if earlier, repeated := headers[name]; repeated {
				value = earlier + "\n" + value
			}
			headers[name] = value
		}
	}
	return headers
}

func maskedBody(mask func(contentType, body string) string, headers api.Headers, body wire.RawBody) wire.RawBody {
	if body.Text == "" {
		return body
	}
	contentType := headers["content-type"]
	if body.Form {
		contentType = "application/x-www-form-urlencoded"
	}
	body.Text = mask(contentType, body.Text)
	if len(body.Text) > api.MaxBodyBytes {
		body.Text = strings.ToValidUTF8(body.Text[:api.MaxBodyBytes-len("…")], "") + "…"
		body.Note, body.Cut = fmt.Sprintf("cut at %d KB", api.MaxBodyBytes>>10), true
	}
	return body
}

// requestBytes estimates the memory of a buffered request.
func requestBytes(request api.Request) int {
	const perHeader = 64
	bytes := int(unsafe.Sizeof(buffer.Item[api.Request]{})) + len(request.URL) + len(request.Error) +
		len(request.RequestBody) + len(request.ResponseBody)
	for _, hop := range request.Redirects {
		bytes += int(unsafe.Sizeof(hop)) + len(hop.URL)
	}
	for _, headers := range []api.Headers{request.RequestHeaders, request.ResponseHeaders} {
		for name, value := range headers {
			bytes += perHeader + len(name) + len(value)
		}
	}
	return bytes
}
