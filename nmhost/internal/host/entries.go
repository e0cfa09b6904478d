package host

import (
	"context"
	"unsafe"

	"tabwire/internal/plaintext"
	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/host/buffer"
	"tabwire/nmhost/internal/host/source"
	"tabwire/nmhost/internal/host/source/stack"
	"tabwire/nmhost/internal/wire"
)

func (h *Host) addEntries(batch wire.Batch) error {
	mask, beingRead := h.Mask(), h.mapping.isBeingRead()
	items := make([]*buffer.Item[api.Entry], len(batch.Entries))
	shared := map[[2]string]*entryTraces{}
	urgent := map[*entryTraces]bool{}
	for i, raw := range batch.Entries {
		entry := api.Entry{
			Seq: batch.FirstSeq + int64(i), Time: stamp.At(raw.Time), PageID: batch.PageID, Frame: batch.Frame,
			Level: raw.Level, Kind: raw.Kind, Text: plaintext.Cut(mask.Text(raw.Text), api.MaxEntryChars),
		}
		if len(raw.Locals) > 0 {
			entry.Locals = maskValues(mask, raw.Locals)
		}
		key := [2]string{raw.Stack, raw.Caller}
		traces := shared[key]
		if traces == nil {
			traces = h.tracesOf(source.Frame{PageID: batch.PageID, ID: batch.Frame}, raw)
			shared[key] = traces
		}
		shown, shownIsFinal := traces.stack.Known()
		caller, callerIsFinal := traces.caller.Known()
		place(&entry, shown, caller)
		if !shownIsFinal || !callerIsFinal {
			entry.Unmapped = traces
			shortLived := traces.stack.IsShortLived() || traces.caller.IsShortLived()
			if beingRead || shortLived || entry.Level == api.LevelError || entry.Level == api.LevelWarn {
				urgent[traces] = true
			}
		}
		if entry.IsSymptom() {
			h.trails.AddSymptom(batch.TabID, batch.Site, entry, raw.Time)
		}
		items[i] = &buffer.Item[api.Entry]{
			Seq: entry.Seq, Site: batch.Site, Bytes: entryBytes(entry, caller.Frames),
			Important: entry.Level == api.LevelError, Value: entry,
		}
	}
	h.entries.Append(buffer.Scope{TabID: batch.TabID, PageID: batch.PageID}, items, batch.Dropped)
	if len(urgent) > 0 {
		go finishTraces(urgent)
	}
	return nil
}

func (h *Host) tracesOf(frame source.Frame, raw wire.RawEntry) *entryTraces {
	shown := h.mapping.TraceAt(frame, stack.Parse(raw.Stack), raw.Time)
	if raw.Caller == "" {
		return &entryTraces{stack: shown, caller: shown}
	}
	return &entryTraces{stack: shown, caller: h.mapping.TraceAt(frame, stack.Parse(raw.Caller), raw.Time)}
}

func finishTraces(all map[*entryTraces]bool) {
	for traces := range all {
		traces.stack.Start()
		traces.caller.Start()
	}
	for traces := range all {
		traces.stack.Finish()
		traces.caller.Finish()
	}
}

// entryBytes estimates the memory of a buffered entry.
func entryBytes(entry api.Entry, caller []api.StackFrame) int {
	frames := framesBytes(entry.Stack) + framesBytes(caller)
	if entry.Unmapped != nil {
		frames *= 2 // They are held both as they came and as they are mapped.
	}
	for name, text := range entry.Locals {
		frames += len(name) + len(text)
	}
	return int(unsafe.Sizeof(buffer.Item[api.Entry]{})) + len(entry.Time) + len(entry.Text) + frames
}

func framesBytes(frames []api.StackFrame) (bytes int) {
	for _, frame := range frames {
		bytes += int(unsafe.Sizeof(frame)) + len(frame.Function) + len(frame.URL)
	}
	return bytes
}

// countBetween counts the entries of which entriesBetween returns the first.
func (h *Host) countBetween(page api.PageRef, from, to int64) (count int) {
	if to > from {
		h.entries.Each(buffer.Scope{TabID: page.TabID, PageID: page.PageID}, func(entry *api.Entry) {
			if entry.Seq > from && entry.Seq <= to && !isRoutine(entry) {
				count++
			}
		})
	}
	return count
}

// entriesBetween returns what a document logged after seq from, up to seq to, at original positions.
func (h *Host) entriesBetween(ctx context.Context, page api.PageRef, from, to int64) []api.Entry {
	return h.mapEntries(ctx, h.entries.Select(buffer.Query[api.Entry]{
		Scope: buffer.Scope{TabID: page.TabID, PageID: page.PageID}, After: &from, Limit: api.MaxLimit,
		Match: func(entry *api.Entry) bool { return entry.Seq <= to && !isRoutine(entry) },
	}).Values)
}
