package buffer

import (
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"weak"

	"pgregory.net/rapid"

	"tabwire/internal/proptest"
)

type message struct {
	seq   int64
	text  string
	level int
}

// messagePacker leaves level 0 alone.
type messagePacker struct{}

func (messagePacker) Split(m *message) (string, any) {
	if m.level == 0 {
		return "", nil
	}
	return m.text, m.level
}

func (messagePacker) Join(m *message, seq int64, text string) { m.seq, m.text = seq, text }

// say appends count messages after seq, which take turns among the given ones.
func say(s *Stream[message], page, site string, seq int64, count int, turns ...message) {
	items := make([]*Item[message], count)
	for i := range items {
		m := turns[i%len(turns)]
		m.seq = seq + int64(i) + 1
		m.text = strings.Repeat(m.text, 1+i%3)
		items[i] = &Item[message]{Seq: m.seq, Site: site, Bytes: 200 + len(m.text), Important: m.level == 3, Value: m}
	}
	s.Append(Scope{"tab", page}, items, 0)
}

func TestAPackedStreamAnswersAsAPlainOneDoes(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		limit, extra := rapid.IntRange(1, 4*packEvery).Draw(t, "limit"), rapid.IntRange(0, 20).Draw(t, "extra")
		plain := NewStream[message](NewPool(math.MaxInt), limit, extra)
		packed := NewPackedStream(NewPool(math.MaxInt), limit, extra, messagePacker{})
		both, seq := []*Stream[message]{plain, packed}, int64(0)
		names, scopes := rapid.SampledFrom([]string{"a", "b"}), rapid.SampledFrom([]Scope{{"tab", ""}, {"tab", "a"}, {"tab", "b"}})
		messages := rapid.Custom(func(t *rapid.T) message {
			return message{text: string(rapid.SliceOfN(rapid.Byte(), 0, 60).Draw(t, "text")), level: rapid.IntRange(0, 3).Draw(t, "level")}
		})
		appendSome := func(t *rapid.T) {
			page, site, turns := names.Draw(t, "page"), names.Draw(t, "site"), rapid.SliceOfN(messages, 1, 5).Draw(t, "turns")
			count := rapid.SampledFrom([]int{1, 7, packEvery - 1, packEvery, 2*packEvery + 3}).Draw(t, "count")
			seq += rapid.Int64Range(0, 1<<40).Draw(t, "jump")
			for _, s := range both {
				say(s, page, site, seq, count, turns...)
			}
			seq += int64(count)
		}
		t.Repeat(map[string]func(*rapid.T){
			"append": appendSome, "append more": appendSome, "append yet more": appendSome,
			"clear": func(t *rapid.T) {
				if scope := scopes.Draw(t, "scope"); plain.Clear(scope) != packed.Clear(scope) {
					t.Fatal("they cleared different counts")
				}
			},
			"deny a site": func(*rapid.T) {
				for _, s := range both {
					s.Purge(func(site string) bool { return site != "b" })
				}
			},
			"": func(t *rapid.T) {
				query := Query[message]{Scope: scopes.Draw(t, "scope"), Limit: rapid.IntRange(1, 600).Draw(t, "most"), ReadsText: rapid.Bool().Draw(t, "reads")}
				if rapid.Bool().Draw(t, "pages") {
					query.After = new(seq - rapid.Int64Range(0, 600).Draw(t, "back"))
				}
				query.Match = func(m *message) bool { return (m.seq+int64(m.level))%3 > 0 && (!query.ReadsText || len(m.text)%2 == 0) }
				if got, want := packed.Select(query), plain.Select(query); !reflect.DeepEqual(got, want) || packed.Count(query.Scope) != plain.Count(query.Scope) {
					t.Fatalf("got %+v, want %+v", got, want)
				}
				var visited [2][]message
				for i, s := range both {
					s.Each(query.Scope, func(m *message) { visited[i] = append(visited[i], message{seq: m.seq, level: m.level}) })
				}
				if !reflect.DeepEqual(visited[0], visited[1]) {
					t.Fatalf("visited %v, want %v", visited[1], visited[0])
				}
			},
		})
		if packed.Clear(Scope{TabID: "tab"}); packed.pool.bytes != 0 {
			t.Fatalf("%d bytes are charged for nothing", packed.pool.bytes)
		}
	})
}

func TestPackingMakesRoom(t *testing.T) {
	const count = 10 * packEvery
	s := NewPackedStream(NewPool(50*count), count, 0, messagePacker{})
	say(s, "a", "a", 0, count, message{text: "rendered the list", level: 1}, message{text: "polling", level: 2})
	if got := s.Count(Scope{TabID: "tab"}); got != (Counts{Buffered: count}) {
		t.Errorf("%+v", got)
	}
}

func TestTheTextsOfADeniedSiteLeaveMemory(t *testing.T) {
	s := NewPackedStream(NewPool(math.MaxInt), packEvery, 0, messagePacker{})
	say(s, "a", "denied", 0, packEvery/2, message{text: "private", level: 1})
	say(s, "a", "allowed", packEvery/2, packEvery/2, message{text: "public", level: 1})
	texts := weak.Make(s.queues["tab"].recent[0].block)
	if texts.Value() == nil {
		t.Fatal("nothing was packed")
	}
	s.Purge(func(site string) bool { return site == "allowed" })
	runtime.GC()
	if texts.Value() != nil || s.Count(Scope{TabID: "tab"}).Buffered != packEvery/2 {
		t.Error("the block is still held, or the other site's texts are not")
	}
}
