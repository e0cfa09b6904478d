package host

import (
	"fmt"
	"reflect"
	"testing"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/wire"
)

func TestEntriesReadTheSameOncePacked(t *testing.T) {
	b := newFakeBrowser(t)
	batch := wire.Batch{TabID: tabID, PageID: pageID, Site: site, FirstSeq: 1}
	for i := range 100 {
		raw := wire.RawEntry{
			Time: 1.7e12 + float64(i), Level: api.Level(api.Level("").Enum()[i%5]), Kind: api.Kind(api.Kind("").Enum()[i%2]),
			Text: fmt.Sprintf(" row %d é", i), Caller: fmt.Sprintf("at f (%s/a.js:%d:1)", site, 1+i%3),
		}
		if i%7 == 0 {
			raw.Stack, raw.Locals = fmt.Sprintf("at g (%s/b.js:%d:1)", site, 1+i%4), map[string]string{"i": fmt.Sprint(i)}
		} else if i%4 == 0 {
			raw.Stack = fmt.Sprintf("at g (%s/b.js:%d:1)", site, 1+i%8)
		}
		batch.Entries = append(batch.Entries, raw)
	}
	b.page.Seq = 100
	b.send(wire.Entries.Name, batch)
	before := call(b, api.Logs, `{"since":0,"limit":100}`).Entries
	b.log(api.LevelLog, make([]string, 1000)...)
	if after := call(b, api.Logs, `{"since":0,"limit":100}`).Entries; len(before) != 100 || !reflect.DeepEqual(after, before) {
		t.Errorf("got %+v, want %+v", after, before)
	}
	if found := call(b, api.Logs, `{"match":"ROW 41 "}`).Entries; !reflect.DeepEqual(found, before[41:42]) {
		t.Errorf("found %+v", found)
	}
}

func TestPackingKnowsEveryFieldOfAnEntry(t *testing.T) {
	const besideTheKey = 5 // Seq, Time, Text, PageID and Locals.
	if reflect.TypeFor[api.Entry]().NumField() != reflect.TypeFor[entryKey]().NumField()+besideTheKey {
		t.Error("a field that entryKey lacks would be taken from another entry")
	}
}
