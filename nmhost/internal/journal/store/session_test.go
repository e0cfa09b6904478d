package store

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tabwire/internal/errs"
	"tabwire/internal/proptest"
	"tabwire/internal/stamp"
)

func TestASessionFollowsItsTurns(t *testing.T) {
	s := newStore(t)
	id := submit(t, s, Entry{Time: "2026-03-01T10:00:00Z", Model: "claude-sonnet-4", Turns: said("fix the cart")})
	submit(t, s, Entry{SessionID: id, Time: "2026-03-01T12:00:30+02:00", Turns: []Turn{
		{Role: Assistant, Content: "looking", Reasoning: "null total"}, {Role: User, Content: "go on"}, {Role: Assistant, Content: "done", Reasoning: "guard it"},
	}})
	got := whole(t, s, id)
	if got.Prompt != "fix the cart" || got.Response != "done" || got.Reasoning != "null total\n\nguard it" ||
		got.Provider != "anthropic" || got.DurationMs != 30000 || got.TurnCount != 4 || !got.Usage.Estimated || got.Usage.Input != 5 {
		t.Errorf("%+v", got)
	}
	submit(t, s, Entry{SessionID: id, Task: "Guarded the total", Usage: &Usage{Input: 70, Output: 9}, DurationMs: 5})
	got = whole(t, s, id)
	if got.Prompt != "fix the cart" || got.Response != "Guarded the total" || got.Usage != (Usage{Input: 70, Output: 9}) || got.DurationMs != 5 {
		t.Errorf("%+v", got)
	}
}

func TestEveryFilter(t *testing.T) {
	s := newStore(t)
	day := func(date, clock string) stamp.Time { return stamp.Time(date + "T" + clock) } // Local, as the filter's days are.
	submit(t, s, Entry{SessionID: "a", Time: day("2026-03-01", "23:59:59"), Model: "deepseek-r1", Source: "cline", Workspace: "/shop",
		Turns: said("修复购物车的bug in updateCartTotal"), Files: []string{"src/Cart.ts"}, Tags: []string{"bug", "前端"}})
	submit(t, s, Entry{SessionID: "b", Time: day("2026-03-02", "00:00:00"), Model: "gpt-5", Source: "codex", Workspace: "/blog",
		Turns: said(`Café "NEAR" 100% 🎉`), Files: []string{"/blog/a_b.md"}, Tags: []string{"bug"}})
	submit(t, s, Entry{SessionID: "b", Time: day("2026-03-02", "00:00:01"), Turns: said("购物 later")})
	hash := strings.Repeat("abc1", 10)
	ok(t, s.Write(t.Context(), func(tx *Tx) error {
		ok(t, tx.putCommit(Commit{Hash: hash}, 0))
		ok(t, tx.link("b", Link{CommitHash: hash, Source: Unbound, LinkedAt: stamp.Now()}))
		ok(t, tx.link("b", Link{CommitHash: hash, Source: Automatic, LinkedAt: stamp.Now()}))
		return tx.link("a", Link{CommitHash: hash, Source: Automatic, LinkedAt: stamp.Now()})
	}))
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{IDs: []string{"b"}}, "b"},
		{Filter{Workspace: "/shop/"}, "a"},
		{Filter{Provider: "OpenAI"}, "b"},
		{Filter{Source: "Cline"}, "a"},
		{Filter{End: "2026-03-01"}, "a"},
		{Filter{Start: "2026-03-02"}, "b"},
		{Filter{Start: "2026-03-01", End: "9999-12-31"}, "a b"},
		{Filter{Tags: []string{"bug", "前端"}}, "a"},
		{Filter{File: "cart.TS"}, "a"},
		{Filter{File: "_"}, "b"},
		{Filter{File: "/shop/src/Cart.ts"}, "a"},
		{Filter{Commits: []string{"ABC1ab"}}, "a"},
		{Filter{Commits: []string{"abc2"}}, ""},
		{Filter{Bound: new(true)}, "a"},
		{Filter{Bound: new(false)}, "b"},
		{Filter{Keyword: "购物"}, "a b"},
		{Filter{Keyword: "物车"}, "a"},
		{Filter{Keyword: "车"}, "a"},
		{Filter{Keyword: "车的bug"}, "a"},
		{Filter{Keyword: "购车"}, ""},
		{Filter{Keyword: "total"}, "a"},
		{Filter{Keyword: "cartTotal"}, "a"},
		{Filter{Keyword: "UPDATECART"}, "a"},
		{Filter{Keyword: "前端"}, "a"},
		{Filter{Keyword: `cafe "NEAR later`}, "b"},
		{Filter{Keyword: "cafe OR total"}, ""},
		{Filter{Keyword: "🎉"}, "b"},
		{Filter{Keyword: "购物 🎉"}, "b"},
		{Filter{Keyword: "购物 - total"}, "a"},
		{Filter{Keyword: "购物", File: "%"}, ""},
		{Filter{Keyword: "购物", Source: "codex"}, "b"},
	} {
		if got := found(t, s, c.filter); got != c.want {
			t.Errorf("%+v found %q, want %q", c.filter, got, c.want)
		}
	}
	for _, filter := range []Filter{{Start: "yesterday"}, {Start: "2026-03-02", End: "2026-03-01"}, {Commits: []string{"abc%"}}} {
		if !errs.HasCode(filter.Check(), errs.InvalidInput) {
			t.Errorf("%+v passed", filter)
		}
	}
	for number, want := range map[int]int{1: 1, 2: 1, 3: 0} {
		if page, err := s.Sessions(t.Context(), Filter{}, Paging{number, 1}, Summary); err != nil || page.Total != 2 || len(page.Data) != want {
			t.Errorf("page %d: %+v, %v", number, page, err)
		}
	}
	stats, err := s.Stats(t.Context(), Filter{})
	if err != nil || stats.Total != 2 || stats.Bound != 1 || stats.Commits != 1 || stats.Turns != 3 || stats.BySource["codex"] != 1 ||
		len(stats.ByDay) != 2 || stats.ByDay[0].Date != "2026-03-01" {
		t.Errorf("%+v, %v", stats, err)
	}
	if page, err := s.Commits(t.Context(), CommitFilter{}, Paging{}); err != nil || page.Total != 1 || !slices.Equal(page.Data[0].SessionIDs, []string{"a"}) {
		t.Errorf("%+v, %v", page, err)
	}
	pruned, err := s.Prune(t.Context(), Retention{Before: time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC), KeepBound: true})
	if err != nil || !slices.Equal(pruned, []string{"b"}) {
		t.Errorf("pruned %v, %v", pruned, err)
	}
}

func TestAnyStretchOfChineseIsFoundAndNoKeywordIsSyntax(t *testing.T) {
	s := newStore(t)
	proptest.Check(t, func(r *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]rune("购物车错误修复カー한")), 1, 8).Draw(r, "text")
		from := rapid.IntRange(0, len(text)-1).Draw(r, "from")
		part := string(text[from:rapid.IntRange(from+1, len(text)).Draw(r, "to")])
		id := submit(t, s, Entry{Turns: said("x" + string(text) + "y")})
		if found(t, s, Filter{IDs: []string{id}, Keyword: part}) != id {
			r.Fatalf("%q was not found in %q", part, string(text))
		}
		noise := rapid.StringOfN(rapid.OneOf(rapid.RuneFrom([]rune("\"*():^-+ a车\x00\u0301")), rapid.Rune()), 0, 12, -1).Draw(r, "noise")
		if _, err := s.Sessions(t.Context(), Filter{IDs: []string{}, Keyword: noise}, Paging{}, Summary); err != nil {
			r.Fatal(err)
		}
	})
}

func TestKeywordsListWhatAnExportHolds(t *testing.T) {
	s := newStore(t)
	var changes []Change
	for i := range 60 {
		at := stamp.Of(time.Unix(int64(i*37%50), 0))
		changes = append(changes, &Entry{Time: at, Files: []string{fmt.Sprint("f", i%3)}, Tags: []string{fmt.Sprint("t", i%4)}, Turns: said(fmt.Sprint("all half", i%2, " tenth", i%10, " at", strings.Repeat("x", i*37%50/10), "y"))})
	}
	_, err := s.Submit(t.Context(), changes...)
	ok(t, err)
	for _, keyword := range []string{"all", "half1", "tenth3 half1", "tenth3 half0", "aty", "atxxxxy"} {
		for _, filter := range []Filter{{}, {File: "f1"}, {File: "/f1"}, {Tags: []string{"t3"}, Start: "1970-01-01T00:00:20Z"}, {Provider: "openai"}} {
			filter.Keyword = keyword
			all := []Session{}
			ok(t, s.Read(t.Context(), func(tx *Tx) error {
				return tx.Each(filter, Summary, func(s Session) error { all = slices.Insert(all, 0, s); return nil })
			}))
			for _, paging := range []Paging{{1, 2}, {2, 4}, {2, 20}, {9, 20}} {
				got, err := s.Sessions(t.Context(), filter, paging, Summary)
				want := all[min((paging.Page-1)*paging.Size, len(all)):min(paging.Page*paging.Size, len(all))]
				if err != nil || got.Total != len(all) || !reflect.DeepEqual(got.Data, want) {
					t.Errorf("%+v, %v: %d of %d, want %d of %d: %v", filter, paging, len(got.Data), got.Total, len(want), len(all), err)
				}
			}
		}
	}
}

func TestAnAbsolutePathPicksItsOwnRepository(t *testing.T) {
	s, base := newStore(t), realPath(t.TempDir())
	for _, name := range []string{"shop", "blog"} {
		ok(t, os.MkdirAll(filepath.Join(base, name, ".git"), 0o700))
		ok(t, os.WriteFile(filepath.Join(base, name, ".git", "HEAD"), nil, 0o600))
		submit(t, s, Entry{SessionID: name, Workspace: filepath.Join(base, name), Files: []string{"src/index.ts"}})
	}
	for path, want := range map[string]string{"shop/src/index.ts": "shop", "blog/src": "blog", "shop": "shop", "shop/lib": ""} {
		if got := found(t, s, Filter{File: filepath.Join(base, path)}); got != want {
			t.Errorf("%s found %q", path, got)
		}
	}
}

func TestEverySummaryIsKeptAndFound(t *testing.T) {
	s := newStore(t)
	id := submit(t, s, Entry{Time: "2026-03-01T10:00:00Z", Prompt: "start", Task: "wombat"})
	submit(t, s, Entry{SessionID: id, Task: strings.Repeat("later ", runningTextBytes)})
	submit(t, s, Entry{SessionID: id, Task: "last"})
	before := found(t, s, Filter{Keyword: "wombat"})
	ok(t, s.Repair(t.Context()))
	got := whole(t, s, id).Intents
	if len(got) != 3 || got[0] != (Intent{"wombat", "2026-03-01T10:00:00.000Z"}) || before != id || found(t, s, Filter{Keyword: "wombat"}) != id {
		t.Errorf("%d summaries, found in %q", len(got), before)
	}
	_, err := s.Delete(t.Context(), id)
	if left := filesHolding(t, s, "wombat"); err != nil || left != nil {
		t.Errorf("left in %v: %v", left, err)
	}
}

func TestFilesAreRelativeToTheRootOfAnyWorktree(t *testing.T) {
	base := realPath(t.TempDir())
	root, second, link := filepath.Join(base, "shop"), filepath.Join(base, "shop", ".trees", "fix"), filepath.Join(base, "link")
	ok(t, os.MkdirAll(filepath.Join(root, "web"), 0o700))
	for _, args := range [][]string{{"init"}, {"commit", "--allow-empty", "-m", "start"}, {"worktree", "add", second}} {
		git := exec.Command("git", append([]string{"-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.test"}, args...)...)
		git.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	ok(t, os.Symlink(root, link))
	ok(t, os.WriteFile(filepath.Join(root, "top.md"), nil, 0o600))
	s := newStore(t)
	outside := filepath.Join(base, "notes.txt")
	got := whole(t, s, submit(t, s, Entry{Workspace: filepath.Join(link, "web"), Files: []string{
		"./cart.ts", "../api/new.go", "top.md", filepath.Join(second, "fix.ts"), filepath.Join(link, "linked.ts"), outside,
	}}))
	want := []string{filepath.ToSlash(outside), "api/new.go", "fix.ts", "linked.ts", "top.md", "web/cart.ts"}
	if !slices.Equal(got.Files, want) || got.Repository != root {
		t.Errorf("files %q in %q", got.Files, got.Repository)
	}
	adopted := whole(t, s, submit(t, s, Entry{Workspace: base, Files: []string{filepath.Join(second, "fix.ts")}}))
	if adopted.Repository != root || adopted.Files[0] != "fix.ts" || len(strings.Fields(found(t, s, Filter{Workspace: second}))) != 2 {
		t.Errorf("%+v", adopted)
	}
}

func TestEvidenceIsBoundedAndErrorsOutlastTheRest(t *testing.T) {
	s := newStore(t)
	evidence := []Evidence{{Kind: "error", Text: "TypeError", Fingerprint: "f1"}}
	for i := range MaxEvidence {
		evidence = append(evidence, Evidence{Kind: "eval", Text: fmt.Sprintf("step%dx", i)})
	}
	got := whole(t, s, submit(t, s, Entry{Evidence: evidence})).Evidence
	if len(got) != MaxEvidence || got[0].Text != "TypeError" || got[1].Text != "step1x" || found(t, s, Filter{Keyword: "step0x"}) != "" {
		t.Errorf("%d items, starting %v", len(got), got[:2])
	}
}

func TestInferences(t *testing.T) {
	for model, want := range map[string]string{
		"deepseek-r1-distill-qwen-7b": "deepseek", "Qwen3-Coder": "qwen", "us.anthropic.claude-opus-4": "anthropic",
		"o3-mini": "openai", "GLM-4.5": "zhipu", "yolo1": Unknown, "": Unknown,
	} {
		if got := ProviderOf(model); got != want {
			t.Errorf("the provider of %q is %q", model, got)
		}
	}
	for client, want := range map[string]string{"cursor-vscode": "cursor", "Claude Code": "claude-code", "My Agent": "my-agent", "": Unknown} {
		if got := SourceOf(client); got != want {
			t.Errorf("the source of %q is %q", client, got)
		}
	}
	for _, c := range [][3]string{
		{"Edit", `{"file_path":"a.ts"}`, "a.ts"},
		{"Read", `{"file_path":"a.ts"}`, ""},
		{"str_replace_editor", `{"command":"view","path":"a.ts"}`, ""},
		{"apply_patch", "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n", "a.ts b.ts"},
		{"shell", `{"command":["apply_patch","*** Begin Patch\n*** Add File: c d.ts\n+x"]}`, "c d.ts"},
		{"patch", `--- "a/\350\275\246.ts"` + "\n" + `+++ "b/\350\275\246.ts"` + "\n@@ -1 +1 @@\n-a\n+b", "车.ts"},
	} {
		var files []string
		for _, edit := range EditsOf(c[0], c[1]) {
			files = append(files, edit.Path)
		}
		if got := strings.Join(files, " "); got != c[2] {
			t.Errorf("%s %s edits %q", c[0], c[1], got)
		}
	}
}
