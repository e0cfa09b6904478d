package host

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/buffer"
	"tabwire/nmhost/internal/redact"
	"tabwire/nmhost/internal/wire"
)

// connection is an open or former WebSocket or event stream. Each has its own bounds, so that a flood on one
// costs no other its messages.
type connection struct {
	key             int64
	request         api.Request
	messages        []api.Message
	bytes, total    int
	hotReload, late bool
	// actedUntil is when the last act ended that had messages here.
	actedUntil stamp.Time
}

// connections keeps them for every tab.
type connections struct {
	*buffer.Stream[connection]
	// mu makes one step of finding a connection and changing it.
	mu      sync.Mutex
	lastKey int64
}

func (h *Host) addMessages(batch wire.MessageBatch) error {
	mask, raw := h.Mask(), batch.Request
	request := maskedRequest(mask, raw)
	messages := make([]api.Message, len(batch.Messages))
	for i, message := range batch.Messages {
		messages[i] = maskedMessage(mask, message)
	}
	fill := func(item *buffer.Item[connection]) {
		c := &item.Value
		c.key, c.request, c.hotReload, c.late = item.Seq, request, batch.HotReload, batch.Late
		c.add(messages, batch.Total)
		item.Bytes = requestBytes(request) + c.bytes
	}
	all := &h.connections
	all.mu.Lock()
	defer all.mu.Unlock()
	if known, ok := all.of(raw.TabID)[raw.ID]; !ok || !all.Update(raw.TabID, known.key, fill) {
		all.lastKey++
		item := &buffer.Item[connection]{Seq: all.lastKey, Site: raw.Site}
		fill(item)
		all.Append(buffer.Scope{TabID: raw.TabID, PageID: raw.PageID}, []*buffer.Item[connection]{item}, 0)
	}
	return nil
}

// of gives a tab's connections by the id of their request.
func (all *connections) of(tabID string) map[int64]connection {
	found := map[int64]connection{}
	all.Each(buffer.Scope{TabID: tabID}, func(c *connection) { found[c.request.ID] = *c })
	return found
}

// add changes no message that is there, since readers may hold the slice.
func (c *connection) add(messages []api.Message, total int) {
	size := func(m api.Message) int { return int(unsafe.Sizeof(m)) + len(m.Time) + len(m.Data) + len(m.Event) }
	c.messages, c.total = append(c.messages, messages...), max(total, c.total+len(messages))
	for _, message := range messages {
		c.bytes += size(message)
	}
	for len(c.messages) > api.MessagesPerConnection || c.bytes > api.MaxConnectionBytes {
		c.messages, c.bytes = c.messages[1:], c.bytes-size(c.messages[0])
	}
}

// maskedMessage masks before it cuts, so that no cut hides the shape of a secret.
func maskedMessage(mask *redact.Masker, raw wire.RawMessage) api.Message {
	message := api.Message{Direction: raw.Direction, Time: stamp.At(raw.Time), Event: mask.Text(raw.Event), Bytes: raw.Bytes}
	var whole string
	switch {
	case raw.Bytes != nil:
		whole = fmt.Sprintf("(binary, %d bytes)", *raw.Bytes)
	case raw.Direction == api.Sent:
		whole = mask.RequestBody("", raw.Text)
	case raw.Event != "":
		whole = maskedEvent(mask, raw.Event, raw.Text)
	default:
		whole = mask.Text(raw.Text)
	}
	message.Data = plaintext.CutBytes(whole, api.MaxMessageBytes)
	message.Truncated = raw.Cut || message.Data != whole
	return message
}

// maskedEvent goes by the event's name only for data that a machine made: a model's words also come as "token".
func maskedEvent(mask *redact.Masker, name, data string) string {
	if redact.IsMadeUp(data) && !strings.ContainsAny(data, `{["`) {
		return mask.Named(name, data)
	}
	return mask.Text(data)
}

// unlisted gives the requests of connections that have outlived their place in the buffer of requests.
func (h *Host) unlisted(held map[int64]connection, scope buffer.Scope, pending []api.Request) []api.Request {
	if len(held) == 0 {
		return nil
	}
	listed := map[int64]bool{}
	h.requests.Each(scope, func(request *api.Request) { listed[request.ID] = true })
	for _, request := range pending {
		listed[request.ID] = true
	}
	var requests []api.Request
	for id, c := range held {
		if !listed[id] && (scope.PageID == "" || scope.PageID == c.request.PageID) {
			requests = append(requests, c.request)
		}
	}
	return requests
}

// addConversation gives a request the messages of its connection.
func addConversation(request *api.Request, held map[int64]connection) {
	c, captured := held[request.ID]
	if !captured {
		if (request.Type == "websocket" || request.Type == "eventsource") && request.Status > 0 && !request.Failed {
			request.MessagesNote = "none are held: a worker opened it, it never opened in the page, or they were dropped"
		}
		return
	}
	request.MessageCount, request.DroppedMessages = c.total, c.total-len(c.messages)
	if request.Messages = slices.Clip(c.messages); request.Messages == nil {
		request.Messages = []api.Message{}
	}
	request.ResponseBodyNote = ""
	if c.late {
		request.MessagesNote = "it was open before capture began, and a reload shows all"
	} else if request.Type == "eventsource" {
		request.MessagesNote = "a named event shows only if the page listens for it"
	}
}
