package host

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/buffer"
)

// messagesSince returns the first messages that an act caused, and counts the tab's other messages meanwhile.
func (h *Host) messagesSince(tabID string, startedAt float64) (caused []api.CausedMessage, more int) {
	all, start := &h.connections, stamp.At(startedAt)
	all.mu.Lock()
	defer all.mu.Unlock()
	for id, c := range all.of(tabID) {
		first := slices.IndexFunc(c.messages, func(m api.Message) bool { return m.Time >= start })
		if c.hotReload || first < 0 {
			continue
		}
		routine := c.routine(first, max(c.actedUntil, stamp.At(startedAt-routineMs)))
		for _, message := range c.messages[first:] {
			more++
			if message.Direction == api.Sent || routine[shapeOf(message)] < routineCount {
				message.Truncated = message.Truncated || len(message.Data) > api.MaxEntryChars
				message.Data = plaintext.CutBytes(message.Data, api.MaxEntryChars)
				caused = append(caused, api.CausedMessage{RequestID: id, Message: message})
			}
		}
		all.Update(tabID, c.key, func(item *buffer.Item[connection]) { item.Value.actedUntil = c.messages[len(c.messages)-1].Time })
	}
	slices.SortStableFunc(caused, func(a, b api.CausedMessage) int { return cmp.Compare(a.Time, b.Time) })
	caused = caused[:min(len(caused), api.MaxCausedMessages)]
	return caused, more - len(caused)
}

// So many alike messages within so long show a feed, whose next one is due whatever a step does.
const routineCount, routineMs = 3, 15_000

// routine counts, by shape, what arrived between a time and a message without the page asking for it.
func (c connection) routine(before int, after stamp.Time) map[string]int {
	shapes := map[string]int{}
	for _, message := range slices.Backward(c.messages[:before]) {
		if message.Direction == api.Sent || message.Time <= after {
			break
		}
		shapes[shapeOf(message)]++
	}
	return shapes
}

// shapeOf leaves out the numbers, which differ from one tick to the next.
func shapeOf(message api.Message) string {
	const telling = 60
	return message.Event + " " + plaintext.Cut(strings.Join(strings.FieldsFunc(plaintext.Cut(message.Data, 4*telling), unicode.IsDigit), ""), telling)
}
