package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tabwire/internal/stamp"
)

// maxTurnsOfFortune bounds how often a story changes between failing and passing, as a flaky repro's would.
const maxTurnsOfFortune = 5

// Proof is what one repro's verdicts show.
type Proof struct {
	File string `json:"file"`
	// Repro is a digest of its steps and checks. An edit of those makes another repro.
	Repro string `json:"repro"`
	// Story puts the runs in words, as in "failed at abc123, passes at def456".
	Story string `json:"story"`
	// Runs are the ones that tell something, oldest first. The latest verdict is the last.
	Runs []Run `json:"runs"`
	// Flaky says that the same code both failed and passed.
	Flaky bool `json:"flaky,omitempty"`
}

// Run is a verdict, and the code that it was given on.
type Run struct {
	Verdict string     `json:"verdict"`
	Time    stamp.Time `json:"time"`
	// Commit is empty for a server whose code is unknown. With Uncommitted, it is only what the changes were made on.
	Commit      string `json:"commit,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
	// Rewritten says that an amend, a rebase or a squash has since replaced the commit.
	Rewritten bool   `json:"rewritten,omitempty"`
	URL       string `json:"url,omitempty"`
	Detail    string `json:"detail,omitempty"`
}

func (v Verdict) run() Run {
	return Run{Verdict: v.Kind, Time: v.Time, Commit: v.Commit, Uncommitted: v.Changes != "", URL: v.URL, Detail: v.Detail}
}

func (r Run) isOfCommit() bool { return r.Commit != "" && !r.Uncommitted }

// ProofWords are a language's phrases for a story. A verb has %s for the place.
type ProofWords struct {
	Failed, Fails, Passed, Passes         string
	At, Rewritten, Uncommitted, Elsewhere string
	Comma, Flaky                          string
}

// English is the language of what is stored.
var English = ProofWords{
	Failed: "failed %s", Fails: "fails %s", Passed: "passed %s", Passes: "passes %s",
	At: "at %.12s", Rewritten: " (since rewritten)", Uncommitted: "with uncommitted changes", Elsewhere: "on a server whose code is unknown",
	Comma: ", ", Flaky: "; the same code both failed and passed",
}

func (r Run) tell(w ProofWords, latest bool) string {
	place := fmt.Sprintf(w.At, r.Commit)
	switch {
	case r.Uncommitted:
		place = w.Uncommitted
	case r.Commit == "":
		place = w.Elsewhere
	case r.Rewritten:
		place += w.Rewritten
	}
	past, present := w.Failed, w.Fails
	if r.Verdict == KindPass {
		past, present = w.Passed, w.Passes
	}
	if latest {
		return fmt.Sprintf(present, place)
	}
	return fmt.Sprintf(past, place)
}

// Tell gives the story in a language. It quotes nothing but hashes.
func (p Proof) Tell(w ProofWords) string {
	parts := make([]string, len(p.Runs))
	for i, run := range p.Runs {
		parts[i] = run.tell(w, run.Verdict == KindPass && !slices.ContainsFunc(p.Runs[i:], func(later Run) bool { return later.Verdict == KindFail }) ||
			i == len(p.Runs)-1)
	}
	story := strings.Join(parts, w.Comma)
	if p.Flaky {
		story += w.Flaky
	}
	return story
}

// Proofs tells of each repro that is bound to one of some commits, or that ran on it.
func (tx *Tx) Proofs(hashes ...string) (proofs []Proof, err error) {
	ids, err := queryColumn[string](tx, `SELECT id FROM sessions WHERE id IN (
			SELECT session_id FROM bindings WHERE commit_hash IN (SELECT value FROM json_each(?1)) AND `+isRepro+`
			UNION SELECT session_id FROM evidence e CROSS JOIN json_each(?1) WHERE `+isVerdict+` AND instr(fingerprint, ':' || value || ':')
				AND NOT EXISTS (SELECT 1 FROM links WHERE session_id = e.session_id AND commit_hash = value)
		) ORDER BY created_at, number`, jsonList(hashes))
	for _, id := range ids {
		proof, failure := tx.Proof(id, hashes)
		if err = errors.Join(err, failure); len(proof.Runs) > 0 && !slices.ContainsFunc(proofs, func(p Proof) bool { return p.Repro == proof.Repro }) {
			proofs = append(proofs, proof)
		}
	}
	return proofs, err
}

// Proof tells of a session's repro, with the verdicts that teammates shared. It leaves out none on the commits in focus.
func (tx *Tx) Proof(id string, focus []string) (Proof, error) {
	s, err := tx.sessionRow(id)
	own, ownErr := tx.verdicts(`session_id = ? AND fingerprint IS NOT NULL`, id)
	if err = errors.Join(err, ownErr); err != nil || len(own) == 0 {
		return Proof{}, err
	}
	proof := Proof{File: strings.TrimPrefix(s.Prompt, reproTitle), Repro: own[0].Repro}
	all, err := tx.verdicts(ofRepro+` AND coalesce(repository_id, 0) = ?2`, proof.Repro, s.repositoryID)
	var hashes []string
	seen := map[Code]string{}
	for _, v := range all {
		hashes = append(hashes, v.Commit)
		if v.Commit != "" && v.Changes != UnknownChanges {
			proof.Flaky, seen[v.Code] = proof.Flaky || cmp.Or(seen[v.Code], v.Kind) != v.Kind, v.Kind
		}
	}
	rewritten, rewrittenErr := queryColumn[string](tx, `SELECT hash FROM commits WHERE hash IN (SELECT value FROM json_each(?)) AND replaced_by IS NOT NULL`, jsonList(hashes))
	proof.Runs = telling(runsOf(all, focus, rewritten), focus)
	proof.Story = proof.Tell(English)
	return proof, errors.Join(err, rewrittenErr)
}

// runsOf gives each run once, under the best of the names that its code has had.
func runsOf(verdicts []Verdict, focus, rewritten []string) (runs []Run) {
	rank := func(r Run) int {
		return slices.Index([]bool{!r.isOfCommit(), r.Rewritten && !slices.Contains(focus, r.Commit), !slices.Contains(focus, r.Commit), true}, true)
	}
	for _, v := range verdicts {
		run := v.run()
		run.Rewritten = run.isOfCommit() && slices.Contains(rewritten, run.Commit)
		if last := len(runs) - 1; last < 0 || runs[last].Time != run.Time || runs[last].Verdict != run.Verdict {
			runs = append(runs, run)
		} else if rank(run) >= rank(runs[last]) {
			runs[last] = run
		}
	}
	return runs
}

// telling shortens each streak of one verdict to where the bug was last seen or first gone, and the commits in focus.
func telling(runs []Run, focus []string) (kept []Run) {
	var streaks [][]Run
	for i, run := range runs {
		if i == 0 || run.Verdict != runs[i-1].Verdict {
			streaks = append(streaks, nil)
		}
		streaks[len(streaks)-1] = append(streaks[len(streaks)-1], run)
	}
	for n, streak := range streaks {
		telltale := len(streak) - 1
		for i, run := range streak {
			if run.isOfCommit() && (run.Verdict == KindFail || !streak[telltale].isOfCommit() || i < telltale) {
				telltale = i
			}
		}
		recent := n >= len(streaks)-maxTurnsOfFortune
		for i, run := range streak {
			repeats := slices.ContainsFunc(kept, func(r Run) bool { return r.Verdict == run.Verdict && r.Commit == run.Commit && r.isOfCommit() })
			if last := len(kept) - 1; repeats && (!recent || kept[last].Verdict == run.Verdict) && run.isOfCommit() {
				continue
			}
			if recent && i == telltale || run.isOfCommit() && slices.Contains(focus, run.Commit) {
				kept = append(kept, run)
			}
		}
	}
	return kept
}
