//go:build unix

package bisect

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/shell"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/repro"
)

// TestMain is also the app: it serves its folder, or leaves a daemon behind that ignores SIGTERM.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve":
		panic(http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.FileServer(http.Dir("."))))
	case "daemon":
		daemon := exec.Command("/bin/sh", "-c", `trap "" TERM; echo $$ >> "$PIDS"; exec sleep 600`)
		daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if err := daemon.Start(); err != nil {
			panic(err)
		}
	default:
		os.Exit(m.Run())
	}
}

func sh(t *testing.T, script string) string {
	t.Helper()
	out, err := exec.Command("/bin/sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// project is a repository whose working directory is its folder web. Each commit has one of the states in a file.
type project struct {
	Search
	root, temp string
	commits    []string
	progress   []string
}

func newProject(t *testing.T, states ...string) *project {
	program, _ := os.Executable()
	p := &project{root: t.TempDir(), temp: t.TempDir()}
	for name, value := range map[string]string{"HOME": t.TempDir(), "GIT_CONFIG_NOSYSTEM": "1", "TMPDIR": p.temp, "APP": program} {
		t.Setenv(name, value)
	}
	t.Chdir(p.root)
	sh(t, "git init -qb main; git config user.name Test; git config user.email test@example.com; mkdir web; echo built > .gitignore")
	t.Chdir("web")
	for i, state := range states {
		p.commits = append(p.commits, sh(t, fmt.Sprintf("printf %s > state; git add -A; git commit -q --allow-empty -m 'Change %d'; git rev-parse HEAD", shell.Quote(state), i)))
	}
	p.Search = Search{
		File: &repro.File{Path: "bug.json", Repro: api.Repro{URL: "http://localhost:3000/", Symptoms: []api.Symptom{{Text: "bug"}}}},
		Good: p.commits[0], Bad: "HEAD", Serve: `"$APP" serve`, Patience: time.Minute, Replay: readState,
		Progress: func(line string) { p.progress = append(p.progress, line) },
	}
	return p
}

// readState judges by what the server serves. The browser's part is in e2e/repro-bisect.test.mjs.
func readState(_ context.Context, base string) (*repro.Outcome, error) {
	response, err := http.Get(base + "/state")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	state, err := io.ReadAll(response.Body)
	kind, fails := map[string]repro.FindingKind{"bug": repro.Symptom, "other": repro.NewError}[string(state)]
	if !fails {
		return &repro.Outcome{Verdict: repro.Pass}, err
	}
	return &repro.Outcome{Verdict: repro.Fail, Trial: repro.Trial{Findings: []repro.Finding{{Kind: kind, Text: string(state)}}}}, err
}

// files reads the checkout and all that git keeps of it.
func (p *project) files(t *testing.T) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(p.root, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// run also checks that nothing has changed, and nothing is left.
func (p *project) run(ctx context.Context, t *testing.T) (*Result, error) {
	t.Helper()
	before := p.files(t)
	result, err := p.Run(ctx)
	after := p.files(t)
	for _, path := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		was, existed := before[path]
		if is, exists := after[path]; was != is || existed != exists {
			t.Errorf("%s has changed", path)
		}
	}
	if left, _ := os.ReadDir(p.temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return result, err
}

func (p *project) finds(t *testing.T, commit string) *Result {
	t.Helper()
	result, err := p.run(t.Context(), t)
	if err != nil || result.Commit != commit {
		t.Fatalf("got %+v, %v; want %s\n%s", result, err, commit, strings.Join(p.progress, "\n"))
	}
	return result
}

func TestEachCommitCanBeTheFirstBadOne(t *testing.T) {
	for first := 1; first < 6; first++ {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			p := newProject(t, append(slices.Repeat([]string{"fine"}, first), slices.Repeat([]string{"bug"}, 6-first)...)...)
			if result := p.finds(t, p.commits[first]); len(result.Tried) > 5 {
				t.Errorf("it tried %d commits", len(result.Tried))
			}
		})
	}
}

func TestTheUsersWorkAndHooksAreLeftAlone(t *testing.T) {
	p := newProject(t, "fine", "fine", "bug", "bug", "bug")
	p.Bad = p.commits[4]
	sh(t, `echo kept > state; git stash -q; git -C .. bisect start HEAD HEAD~4; echo staged > new; git add new; echo edited > state
		git worktree add -q --detach "$HOME/unmounted"; rm -r "$HOME/unmounted"
		for hook in post-checkout reference-transaction post-index-change; do
			printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" > ../.git/hooks/$hook; chmod +x ../.git/hooks/$hook
		done`)
	// As in a hook, or in an alias of git.
	t.Setenv("GIT_DIR", filepath.Join(p.root, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(p.root, ".git", "index"))
	p.Setup = `git -c core.hooksPath=/dev/null add -A`
	p.finds(t, p.commits[2])
}

func TestEachCommitIsSetUpAfresh(t *testing.T) {
	p := newProject(t, "fine", "fine", "bug", "bug")
	sh(t, "mkdir node_modules; touch node_modules/library")
	p.Setup = `test ! -e built && mkdir built && cp state built && chmod a-w built && echo >> state &&
		ln -s "$TABWIRE_CHECKOUT/web/node_modules" . && test -f node_modules/library`
	p.Serve = `cd built && "$APP" serve`
	p.finds(t, p.commits[2])
}

func TestACommitThatShowsNothingIsSkipped(t *testing.T) {
	p := newProject(t, "fine", "fine", "other", "unbuilt", "exits", "bug", "bug")
	p.Setup = `if grep -q unbuilt state; then seq 5000; printf '\033[31mno such package\033[0m'; exit 3; fi`
	p.Serve = `if grep -q exits state; then echo no such module >&2; exit 1; fi; "$APP" serve`
	result, err := p.run(t.Context(), t)
	if err != nil || result.Commit != "" || !slices.Equal(result.Candidates, p.commits[2:6]) {
		t.Fatalf("got %+v, %v", result, err)
	}
	for _, want := range []string{"in another way than --bad: other", "--setup failed (exit status 3)", "| 5000\n  | no such package", "| no such module"} {
		if progress := strings.Join(p.progress, "\n"); !strings.Contains(progress, want) || len(progress) > 2000 {
			t.Errorf("no %q in\n%s", want, progress)
		}
	}
}

func TestSkipsElsewhereHideNothing(t *testing.T) {
	p := newProject(t, "fine", "other", "other", "other", "other", "fine", "bug", "other", "bug")
	p.finds(t, p.commits[6])
}

func TestBranches(t *testing.T) {
	p := newProject(t, "fine", "fine")
	culprit := sh(t, `git switch -qc side HEAD~; printf bug > state; git commit -qam Break; git rev-parse HEAD`)
	sh(t, `git commit -q --allow-empty -m More`)
	p.Good = "main"
	p.finds(t, culprit)
	sh(t, `git switch -q main; git merge -q --no-edit side`)
	p.Good = p.commits[1]
	p.finds(t, culprit)
}

func TestWrongEndsAreNamed(t *testing.T) {
	for want, change := range map[string]func(*project){
		"passes":                func(p *project) { p.Bad = p.commits[1] },
		"fails too: bug":        func(p *project) { p.Good = p.commits[3] },
		"does not pass":         func(p *project) { p.Good = p.commits[2] },
		"is not older":          func(p *project) { p.Good, p.Bad = "HEAD", "HEAD~" },
		"does not name":         func(p *project) { p.Good = "--all" },
		"no commit can pass":    func(p *project) { p.File.Symptoms = nil },
		"unset: REPRO_SECRET_7": func(p *project) { p.File.URL += "?key=${REPRO_SECRET_7}" },
		"with --setup":          func(p *project) { p.Serve = "node_modules/.bin/vite" },
		"did not listen":        func(p *project) { p.Serve, p.Patience = "sleep 600", 100*time.Millisecond },
	} {
		t.Run(want, func(t *testing.T) {
			p := newProject(t, "fine", "fine", "other", "bug", "bug")
			change(p)
			if _, err := p.run(t.Context(), t); err == nil || !strings.Contains(errs.From(err).Message+errs.From(err).Hint, want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAnInterruptionEndsEveryProcess(t *testing.T) {
	p := newProject(t, "fine", "bug")
	t.Setenv("PIDS", filepath.Join(t.TempDir(), "pids"))
	p.Setup = `"$APP" daemon; until test -s "$PIDS"; do sleep 0.01; done`
	p.Serve = `env -i sleep 600 & echo $! $$ >> "$PIDS"; "$APP" serve`
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pids []string
	running := func() (count int) {
		for _, process := range processes("") {
			if slices.Contains(pids, fmt.Sprint(process.pid)) {
				count++
			}
		}
		return count
	}
	p.Replay = func(ctx context.Context, _ string) (*repro.Outcome, error) {
		if pids = strings.Fields(sh(t, `cat "$PIDS"`)); running() != 3 {
			t.Errorf("%d of %v run", running(), pids)
		}
		cancel()
		return nil, ctx.Err()
	}
	if _, err := p.run(ctx, t); err == nil || len(pids) == 0 || running() > 0 {
		t.Errorf("got %v, and %d of %v still run", err, running(), pids)
	}
}

func TestOnlyTheBadCommitsFailureIsEvidence(t *testing.T) {
	symptom := repro.Finding{Kind: repro.Symptom, Text: "Uncaught TypeError: cannot read price"}
	reworded := repro.Finding{Kind: repro.Symptom, Text: "Uncaught TypeError: cannot read cost"}
	request := repro.Finding{Kind: repro.Symptom, Text: "GET /cart failed: 500"}
	thrown, other := repro.Finding{Kind: repro.NewError, Text: "no item 7"}, repro.Finding{Kind: repro.NewError, Text: "x is not defined"}
	total := repro.Finding{Kind: repro.Expectation, Text: `wait text "Total 3": after 5001 ms, it has not appeared`}
	later := repro.Finding{Kind: repro.Expectation, Text: `wait text "Total 5": after 5003 ms, it has not appeared`}
	file := api.Repro{
		Symptoms: []api.Symptom{{Text: "cannot read"}, {Text: request.Text}},
		Expect:   []api.Step{{Action: "wait", Text: new("Total 3")}, {Action: "wait", Text: new("Total 5")}},
	}
	type findings = []repro.Finding
	for i, c := range []struct {
		bug, found findings
		same       bool
	}{
		{findings{symptom, total}, findings{reworded, other}, true},
		{findings{symptom}, findings{request}, false},
		{findings{symptom, total}, findings{total}, false},
		{findings{symptom, other}, findings{other}, false},
		{findings{total}, findings{other, total}, false},
		{findings{total}, findings{later}, false},
		{findings{other, total}, findings{total}, true},
		{findings{other, total}, findings{other}, false},
		{findings{thrown}, findings{other, {Kind: repro.NewError, Text: "no item 12"}}, true},
		{findings{thrown}, findings{other}, false},
	} {
		if _, same := sameBug(file, c.bug, c.found); same != c.same {
			t.Errorf("case %d: got %v", i, same)
		}
	}
}
