package host

import (
	"unsafe"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/buffer"
	"tabwire/nmhost/internal/stack"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addEntries(batch wire.Batch) error {
	items := make([]*buffer.Item[api.Entry], len(batch.Entries))
	for i, raw := range batch.Entries {
		entry := api.Entry{
			Seq: batch.FirstSeq + int64(i), Time: api.TimeAt(raw.Time), PageID: batch.PageID, Frame: batch.Frame,
			Level: raw.Level, Kind: raw.Kind, Text: api.Cut(raw.Text, api.MaxEntryChars), Stack: stack.Parse(raw.Stack),
		}
		caller := entry.Stack
		if raw.Caller != "" {
			caller = stack.Parse(raw.Caller)
		}
		if len(caller) > 0 {
			entry.Source = new(caller[0].Position)
		}
		items[i] = &buffer.Item[api.Entry]{
			Seq: entry.Seq, Site: batch.Site, Bytes: entryBytes(entry), Precious: entry.Level == api.LevelError, Value: entry,
		}
	}
	h.entries.Append(buffer.Scope{TabID: batch.TabID, PageID: batch.PageID}, items, batch.Dropped)
	return nil
}

// entryBytes estimates the memory of a buffered entry.
func entryBytes(entry api.Entry) int {
	bytes := int(unsafe.Sizeof(buffer.Item[api.Entry]{})) + len(entry.Time) + len(entry.Text)
	if entry.Source != nil {
		bytes += int(unsafe.Sizeof(*entry.Source)) + len(entry.Source.URL)
	}
	for _, frame := range entry.Stack {
		bytes += int(unsafe.Sizeof(frame)) + len(frame.Function) + len(frame.URL)
	}
	return bytes
}
