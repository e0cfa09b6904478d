package binding_test

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwire/nmhost/internal/config/home"
	"tabwire/nmhost/internal/journal"
	"tabwire/nmhost/internal/journal/store"
)

const aRepro = "\uFEFF{\"version\": 1, \"url\": \"http://localhost/\", // by hand\n\"symptoms\": [\"boom\"],}"

// replay records a verdict as a run on a page of the checkout does. during is what happens meanwhile.
func (p project) replay(repro, kind, during string) {
	p.replayAt((&url.URL{Scheme: "file", Path: filepath.Join(p.root, "index.html"), RawQuery: "token=hunter2"}).String(), true, repro, kind, func() { p.sh(during) })
}

func (p project) replayAt(page string, metThere bool, repro, kind string, during func()) (remark string) {
	service := journal.Open(home.Dir(filepath.Join(p.user, ".tabwire")), time.Minute).From(p.root)
	defer service.Close()
	trial := service.BeginTrial(p.Context(), filepath.Join(p.root, "repros", "cart.json"), page, metThere)
	during()
	verdict := store.Verdict{Repro: repro, Kind: kind}
	if kind == store.KindFail {
		verdict.Detail = "boom, said the page"
	}
	trial.End(p.Context(), verdict)
	return trial.Remark()
}

// withBug has a commit tagged "bug", at which a saved and uncommitted repro has failed.
func withBug(t *testing.T) project {
	p := newProject(t)
	p.sh(`save base other; save bug cart.js; git tag bug`)
	p.write("repros/cart.json", aRepro)
	p.replay("r1", store.KindFail, "")
	return p
}

// named puts the names of the commits "bug", "fix" and HEAD in the place of their hashes.
func (p project) named(text string) string {
	for _, name := range []string{"bug", "fix", "HEAD"} {
		if hash, err := p.try(`git rev-parse --short=12 ` + name); err == nil {
			text = strings.ReplaceAll(text, hash, name)
		}
	}
	return text
}

func (p project) proves(revision string, want ...string) {
	p.Helper()
	var stories []string
	for _, proof := range p.why(revision).Commits[0].Proofs {
		stories = append(stories, p.named(proof.Story))
	}
	if got := strings.Join(stories, " | "); got != strings.Join(want, " | ") {
		p.Errorf("why %s says %q, want %q", revision, got, want)
	}
}

func TestAPassBelongsToTheCommitThatHoldsItsCode(t *testing.T) {
	const credited, not = "failed at bug, passes at HEAD", "failed at bug, passes with uncommitted changes"
	for name, c := range map[string]struct{ before, during, after, want string }{
		"not committed yet":        {`echo fix >>cart.js`, ``, ``, not},
		"committed as it was":      {`echo fix >>cart.js`, ``, `git commit -qam fix`, credited},
		"with its repro and test":  {`echo fix >>cart.js`, ``, `echo test >cart.spec.ts; git add -A; git commit -qm fix`, credited},
		"staged, new and deleted":  {`git mv other 'an öther'; echo fix >'new one.js'; ln -s cart.js link`, ``, `git add -A; git commit -qm fix`, credited},
		"with CRLF in the file":    {`git config core.autocrlf input; printf 'bug\r\nfix\r\n' >cart.js`, ``, `git commit -qam fix`, credited},
		"in two commits":           {`echo fix | tee -a other >>cart.js`, ``, `git commit -qm half other; git commit -qam fix`, credited},
		"reworded":                 {`echo fix >>cart.js`, ``, `git commit -qam fix; git commit -q --amend -m better`, credited},
		"without the hooks":        {`echo fix >>cart.js`, ``, `git $nohooks commit -qam fix; nmhost journal sync`, credited},
		"run after the commit":     {`save fix cart.js`, ``, ``, credited},
		"amended into the bug":     {`echo fix >>cart.js`, ``, `git commit -qa --amend -m fix`, "failed at bug (since rewritten), passes at HEAD"},
		"edited again":             {`echo fix >>cart.js`, ``, `save more cart.js`, not},
		"edited during the run":    {`echo fix >>cart.js`, `echo more >>cart.js`, `git commit -qam fix`, not},
		"a new file left out":      {`echo fix | tee new.js >>cart.js`, ``, `git commit -qam fix`, not},
		"a file added afterwards":  {`echo fix >>cart.js`, ``, `echo more >new.js; git add -A; git commit -qm fix`, not},
		"a fix in data":            {`echo '{"version":1,"url":"/api","retries":2}' >app.json`, ``, ``, not},
		"a fix in a submodule":     {`git init -q lib; cd lib; save fix lib.js`, ``, ``, not},
		"only staged, then undone": {`echo fix >>cart.js; git add cart.js; echo bug >cart.js`, ``, ``, "failed at bug, passes at bug; the same code both failed and passed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := withBug(t)
			p.sh(c.before)
			p.replay("r1", store.KindPass, c.during)
			p.sh(c.after)
			p.proves("HEAD", c.want)
		})
	}
}

func TestAProofHidesNothing(t *testing.T) {
	p := withBug(t)
	p.sh(`echo try >>cart.js`)
	p.replay("r1", store.KindFail, "")
	p.sh(`echo fix >>cart.js`)
	p.replay("r1", store.KindPass, "")
	p.replay("edited", store.KindPass, "")
	p.sh(`git commit -qam fix; git tag fix`)
	p.proves("HEAD", "failed at bug, passes at fix", "passes at fix")
	p.says(`nmhost why cart.js:3`, "No session was bound", "repro repros/cart.json failed at", "boom, said the page", "never seen to fail")

	p.sh(`save unrelated other`)
	p.proves("HEAD")
	p.replay("r1", store.KindFail, "")
	p.proves("fix", "failed at bug, passed at fix, fails at HEAD", "passes at fix")

	p.sh(`git checkout -q -b side bug; save elsewhere third; git checkout -q -b rebased fix; git rebase -q side`)
	if story := p.named(p.why("HEAD").Commits[0].Proofs[0].Story); !strings.HasPrefix(story, "failed at bug, passed at fix (since rewritten), fails at") {
		t.Errorf("after a rebase: %s", story)
	}
}

func TestAProofTravels(t *testing.T) {
	p := withBug(t)
	p.sh(`echo fix >>cart.js`)
	p.replay("r1", store.KindPass, "")
	p.work("mine", "cart.js")
	p.sh(`git commit -qam fix; git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -q --tags origin main`)
	const story = "failed at bug, passes at HEAD"
	for _, filter := range []string{"", "--range bug..HEAD", "--keyword mine"} {
		text := p.named(p.sh(`nmhost journal export --format pr-description ` + filter))
		if !strings.HasSuffix(text, "## Repros\n\n- `repros/cart.json` "+story) || strings.Count(text, "cart.json") != 1 {
			t.Errorf("with %q:\n%s", filter, text)
		}
	}
	if everything := p.sh(`nmhost journal export | tee ../all.jsonl`); strings.Contains(everything, "hunter2") {
		t.Errorf("a secret is in %s", everything)
	}
	p.sh(`nmhost journal push --yes`)
	if note := p.sh(`git notes --ref tabwire show`); strings.Contains(note, "boom") || strings.Contains(note, "index.html") {
		t.Errorf("the page is quoted without --evidence: %s", note)
	}
	for _, take := range []string{`nmhost journal pull`, `nmhost journal import "` + filepath.Join(p.user, "all.jsonl") + `"`} {
		other := newUser(t, "other")
		other.sh(`git clone -q "` + filepath.Join(p.user, "remote.git") + `" .; ` + take + `; ` + take)
		other.proves("HEAD", story)
	}
}

func TestNoVerdictIsKeptWhereTheJournalIsOff(t *testing.T) {
	p := newUser(t, "dev")
	p.sh(`git init -q; save bug cart.js`)
	if p.replay("r1", store.KindFail, ""); p.store.Exists() {
		t.Error("a journal was made")
	}
}
