package binding_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/front/cli"
	"tabwire/nmhost/internal/journal/store"
	"tabwire/nmhost/internal/journal/why"
)

// TestMain makes the test binary stand in for nmhost, so that git's hooks start the real commands.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "listen" {
		listen()
	}
	if os.Getenv("TEST_AS_NMHOST") != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

// project is a user with a home, a git configuration and a repository of their own.
type project struct {
	*testing.T
	user, root string
	store      *store.Store
}

func newUser(t *testing.T, name string) project {
	user, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := project{T: t, user: user, root: filepath.Join(user, "it's $a 商店")}
	p.store = store.New(store.Options{Path: filepath.Join(user, ".tabwire", "journal.db"), Wait: time.Minute})
	t.Cleanup(func() { _ = p.store.Close() })
	p.write("../.gitconfig", "[user]\nname = "+name+"\nemail = "+name+"@example.test\n[init]\ndefaultBranch = main\n[core]\neditor = true\n[gc]\nauto = 0\n")
	binary, err := os.Executable()
	if err == nil {
		err = os.MkdirAll(p.root, 0o755)
	}
	if err == nil {
		err = os.Symlink(binary, filepath.Join(user, "nmhost"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func newProject(t *testing.T) project {
	t.Parallel()
	p := newUser(t, "dev")
	p.sh(`git init -q && nmhost journal init`)
	return p
}

// prelude gives scripts `save MESSAGE FILE...`, which changes the files and commits them.
const prelude = `nmhost() { "$HOME/nmhost" "$@"; }
save() { m=$1; shift; for f; do mkdir -p "$(dirname "$f")"; echo "$m" >>"$f"; git add "$f"; done; git $unhooked commit -qm "$m"; }
nohooks='-c core.hooksPath=/dev/null'
`

func (p project) command(script string) *exec.Cmd {
	command := exec.Command("sh", "-ec", prelude+script)
	command.Dir = p.root
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.user, "GIT_CONFIG_NOSYSTEM=1", "TEST_AS_NMHOST=1", "GORACE=atexit_sleep_ms=0"}
	return command
}

func (p project) try(script string) (string, error) {
	out, err := p.command(script).CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (p project) sh(script string) string {
	p.Helper()
	out, err := p.try(script)
	if err != nil || strings.Contains(out, "DATA RACE") {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

func (p project) says(script string, parts ...string) {
	p.Helper()
	out := p.sh(script)
	for _, part := range parts {
		if !strings.Contains(out, part) {
			p.Errorf("%s: want %q in:\n%s", script, part, out)
		}
	}
}

func (p project) write(path, text string) {
	p.Helper()
	path = filepath.Join(p.root, path)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o755)
	}
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) submit(entry store.Entry) {
	p.Helper()
	if entry.Workspace == "" {
		entry.Workspace = p.root
	}
	if _, err := p.store.Submit(p.Context(), &entry); err != nil {
		p.Fatal(err)
	}
}

func (p project) work(id string, files ...string) { p.Helper(); p.workAgo(0, id, files...) }

func (p project) workAgo(ago time.Duration, id string, files ...string) {
	p.Helper()
	p.submit(store.Entry{SessionID: id, Task: "task of " + id, Files: files, Time: stamp.Of(time.Now().Add(-ago))})
}

// bound checks a commit's sessions. An entry made from the commit is written as "-".
func (p project) bound(revision string, want ...string) {
	p.Helper()
	commit, err := p.store.Commit(p.Context(), p.sh(`git rev-parse "`+revision+`"`))
	got := commit.SessionIDs
	for i, id := range got {
		if strings.HasPrefix(id, "commit-") {
			got[i] = "-"
		}
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, want) {
		p.Errorf("%s (%s) is bound to %v, want %v (%v)", revision, commit.Message, got, want, err)
	}
}

func (p project) why(target string) (answer why.Answer) {
	p.Helper()
	if err := json.Unmarshal([]byte(p.sh(`nmhost why --json `+target)), &answer); err != nil {
		p.Fatal(err)
	}
	return answer
}
