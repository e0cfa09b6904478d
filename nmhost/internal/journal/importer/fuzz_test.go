package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzStream holds that no file fails the journal, that a second import adds nothing, and that what was
// imported can be exported and imported again.
func FuzzStream(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		store := newStore(t)
		first := run(t, store, text)
		exported := exportAll(t, store)
		if !utf8.ValidString(exported) || strings.Count(exported, "\n") != first.Sessions {
			t.Fatalf("%+v was exported as %q", first, exported)
		}
		if second := run(t, store, text); second.Sessions != 0 {
			t.Fatalf("the second import gave %+v", second)
		}
		if copied := run(t, newStore(t), exported); first.Sessions > 0 && (copied.Sessions != first.Sessions || copied.Failed > 0) {
			t.Fatalf("%+v was imported again as %+v", first, copied)
		}
	})
}
