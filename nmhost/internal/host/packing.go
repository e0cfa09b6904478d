package host

import (
	"strings"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/api"
)

// entryPacker tells the buffer how to pack entries. What it calls an entry's text includes the time.
type entryPacker struct{}

// entryKey is all of an entry but its seq, time and text, and its page, which the buffer compares.
// The entries of a batch that came the same way share their frames, so addresses tell those apart.
type entryKey struct {
	level    api.Level
	kind     api.Kind
	frame    int
	code     string
	source   *api.Position
	stack    *api.StackFrame
	unmapped any
}

func (entryPacker) Split(entry *api.Entry) (text string, key any) {
	if entry.Locals != nil {
		return "", nil
	}
	same := entryKey{level: entry.Level, kind: entry.Kind, frame: entry.Frame, code: entry.Code, source: entry.Source, unmapped: entry.Unmapped}
	if len(entry.Stack) > 0 {
		same.stack = &entry.Stack[0]
	}
	return string(entry.Time) + " " + entry.Text, same
}

func (entryPacker) Join(entry *api.Entry, seq int64, text string) {
	if entry.Seq = seq; text == "" && entry.Time == "" { // As for each row of a scan, which has to be quick.
		return
	}
	time, text, _ := strings.Cut(text, " ")
	entry.Time, entry.Text = stamp.Time(time), text
}
