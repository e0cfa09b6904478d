package binding

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tabwire/nmhost/internal/journal/checkout"
	"tabwire/nmhost/internal/journal/git"
	"tabwire/nmhost/internal/journal/lines"
	"tabwire/nmhost/internal/journal/store"
)

// The ranks of an edit, for a line that several have written.
const (
	rankElsewhere = iota
	// rankLate is for an edit that is younger than the commit's first form, as when a conflict was resolved.
	rankLate
	rankUsual
	// rankInherited is for an edit that an earlier form of the commit carried.
	rankInherited
)

// comparison finds the edits whose lines one commit carries.
//
// Nothing follows a line through git's operations. An edit can be claimed by any commit that adds its lines, until
// one of that commit's ancestors has claimed them: whoever adds them again after that has written them anew.
type comparison struct {
	Binder
	store.Candidates
	record *store.Record
	commit git.Commit
	// changes has the diff of each file that an edit may have led to.
	changes map[string][]lines.Block
	// isAncestor holds for the carriers that were looked up so far.
	isAncestor map[string]bool
	// byPath lists the edits of each file, and strays those of files that the commit doesn't have under that name.
	byPath map[string][]store.Candidate
	strays []store.Candidate
}

func (b Binder) newComparison(ctx context.Context, record *store.Record, commit git.Commit) (*comparison, error) {
	candidates, err := b.Store.Candidates(ctx, record, len(commit.Added()) > 0)
	return &comparison{Binder: b, Candidates: candidates, record: record, commit: commit, isAncestor: map[string]bool{}}, err
}

// isDue reports whether the journal has gained an edit since the commit was last compared.
func (c *comparison) isDue() bool { return c.Latest > c.Compared }

// run gives the record its credits.
func (c *comparison) run(ctx context.Context) error {
	if err := c.fillCopiedPatches(ctx); err != nil {
		return err
	}
	c.groupEdits()
	if err := c.readChanges(ctx); err != nil {
		return err
	}
	// Most commits carry only edits that no other does, and need no look at the history.
	if claimed := c.claim(ctx); slices.ContainsFunc(claimed, c.hasUnknownCarrier) {
		if err := c.lookUpCarriers(ctx); err != nil {
			return err
		}
		c.claim(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.record.Foreign && len(c.Sources) == 0 && !c.isSquash() {
		c.record.Credits, c.record.Explained = nil, nil
	}
	c.record.Compared = c.Latest
	return nil
}

func (c *comparison) hasUnknownCarrier(edit store.Candidate) bool {
	return slices.ContainsFunc(edit.Carriers, func(carrier store.Carrier) bool {
		_, known := c.isAncestor[carrier.Hash]
		return !known && carrier.Hash != c.commit.Hash
	})
}

func (c *comparison) lookUpCarriers(ctx context.Context) error {
	var hashes []string
	for _, edit := range c.Edits {
		for _, carrier := range edit.Carriers {
			if _, known := c.isAncestor[carrier.Hash]; !known && carrier.Hash != c.commit.Hash {
				hashes, c.isAncestor[carrier.Hash] = append(hashes, carrier.Hash), false
			}
		}
	}
	ancestors, err := c.Repository.Ancestors(ctx, c.commit, hashes)
	for _, hash := range ancestors {
		c.isAncestor[hash] = true
	}
	return err
}

// fillCopiedPatches makes the fingerprints that another journal's credits come without, from their commits.
func (c *comparison) fillCopiedPatches(ctx context.Context) error {
	// Work that is committed here for the first time is nobody else's.
	if len(c.Sources) == 0 && !c.record.Foreign && !c.record.ByContent || !slices.ContainsFunc(c.Edits, func(e store.Candidate) bool { return len(e.Patch) == 0 }) {
		return nil
	}
	if err := c.lookUpCarriers(ctx); err != nil {
		return err
	}
	var names []string
	var fill []func(string)
	for i, edit := range c.Edits {
		for _, carrier := range edit.Carriers {
			if carrier.Marks == nil && len(carrier.Lines) > 0 && carrier.Hash != c.commit.Hash && !c.isAncestor[carrier.Hash] {
				names = append(names, carrier.Hash+":"+carrier.Path)
				fill = append(fill, func(text string) { c.Edits[i].Patch = lines.Fingerprint(lines.Written(text, carrier.Lines), nil) })
			}
		}
	}
	return checkout.Each(ctx, c.Repository.Root, names, func(i int, text checkout.Text) { fill[i](text.Content) })
}

func carriedBy(edit store.Candidate, hashes ...string) bool {
	return slices.ContainsFunc(edit.Carriers, func(carrier store.Carrier) bool { return slices.Contains(hashes, carrier.Hash) })
}

func (c *comparison) groupEdits() {
	files, removed := setOf(c.commit.Files), setOf(c.commit.Removed())
	c.byPath = map[string][]store.Candidate{}
	// Two agents may write the same line, each in its own worktree.
	away := func(edit store.Candidate) bool { return edit.Worktree != c.Repository.Root }
	ours := slices.DeleteFunc(slices.Clone(c.Edits), away)
	theirs := slices.DeleteFunc(slices.Clone(c.Edits), func(e store.Candidate) bool { return !away(e) })
	for _, edit := range slices.Concat(ours, theirs) {
		own := carriedBy(edit, append(c.Sources, c.commit.Hash)...)
		switch {
		case len(edit.Patch) == 0:
		// A rewrite brings in no later work that belongs to another commit.
		case len(c.Sources) > 0 && edit.Time > c.record.At && len(edit.Carriers) > 0 && !own:
		case files[edit.Path]:
			if c.byPath[edit.Path] = append(c.byPath[edit.Path], edit); removed[edit.Path] {
				c.strays = append(c.strays, edit)
			}
		case own, len(edit.Carriers) == 0 && !away(edit) && isGone(filepath.Join(edit.Worktree, edit.Path)):
			c.strays = append(c.strays, edit)
		}
	}
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// takesStrays holds for the files that may be others renamed: new ones, and any of a commit that was rewritten.
func (c *comparison) takesStrays() map[string]bool {
	switch {
	case len(c.strays) == 0:
		return nil
	case len(c.Sources) > 0:
		return setOf(c.commit.Files)
	}
	return setOf(c.commit.Added())
}

// maxStrayFiles bounds the files that are read only because they may have been renamed.
const maxStrayFiles = 200

func (c *comparison) readChanges(ctx context.Context) error {
	takesStrays, parents := c.takesStrays(), c.commit.Parents
	var paths, names []string
	for _, path := range c.commit.Files {
		if c.byPath[path] != nil || takesStrays[path] && len(paths) < maxStrayFiles {
			paths, names = append(paths, path), append(names, c.commit.Hash+":"+path)
			for _, parent := range parents {
				names = append(names, parent+":"+path)
			}
		}
	}
	c.changes = map[string][]lines.Block{}
	var versions []checkout.Text
	return checkout.Each(ctx, c.Repository.Root, names, func(i int, text checkout.Text) {
		if versions = append(versions, text); len(versions) <= len(parents) {
			return
		}
		if path := paths[i/len(versions)]; slices.ContainsFunc(versions, func(t checkout.Text) bool { return t.Opaque }) {
			c.record.Opaque = append(c.record.Opaque, path)
		} else {
			c.changes[path] = changeOf(versions[0], versions[1:])
		}
		versions = nil
	})
}

func changeOf(text checkout.Text, parents []checkout.Text) []lines.Block {
	if len(parents) == 0 {
		return lines.Diff("", text.Content)
	}
	blocks := lines.Diff(parents[0].Content, text.Content)
	for _, parent := range parents[1:] {
		blocks = lines.Keep(blocks, lines.Diff(parent.Content, text.Content))
	}
	return blocks
}

// claim sets the record's credits by what is known of the history, and gives their edits.
func (c *comparison) claim(ctx context.Context) (claimed []store.Candidate) {
	c.record.Credits, c.record.Explained = nil, nil
	takesStrays := c.takesStrays()
	for _, path := range c.commit.Files {
		if len(c.changes[path]) == 0 || ctx.Err() != nil {
			continue
		}
		edits := c.byPath[path]
		if takesStrays[path] {
			edits = slices.Concat(edits, slices.DeleteFunc(slices.Clone(c.strays), func(e store.Candidate) bool { return e.Path == path }))
		}
		claims, complete := lines.Claims(c.changes[path], c.sourcesOf(edits, path))
		for _, claim := range claims {
			edit := edits[claim.Source]
			claimed = append(claimed, edit)
			c.record.Credits = append(c.record.Credits, store.Credit{Edit: edit.ID, Path: path, Lines: claim.Lines, Marks: claim.Marks})
		}
		if complete {
			c.record.Explained = append(c.record.Explained, path)
		}
	}
	return claimed
}

// sourcesOf takes each worktree's edits newest first.
func (c *comparison) sourcesOf(edits []store.Candidate, path string) (sources []lines.Source) {
	removedSince := map[[2]string]lines.Removals{}
	for _, edit := range edits {
		source := lines.Source{Patch: edit.Patch, Rank: c.rankOf(edit, path), Elsewhere: edit.Path != path, Spent: map[int]bool{}}
		file := [2]string{edit.Worktree, edit.Path}
		if removedSince[file] == nil {
			removedSince[file] = lines.Removals{}
		}
		// A line that a later edit removed may have been staged before that, but not for longer than one commit.
		if source.Doubtful = removedSince[file].Undone(edit.Patch); len(edit.Carriers) == 0 && edit.Time < c.Previous {
			source.Spent, source.Doubtful = source.Doubtful, nil
		}
		if edit.Time <= c.record.At {
			removedSince[file].Add(edit.Patch)
		}
		for _, carrier := range edit.Carriers {
			for i := 0; c.isAncestor[carrier.Hash] && i < len(carrier.Marks); i++ {
				source.Spent[carrier.Marks[i]] = true
			}
		}
		sources = append(sources, source)
	}
	return sources
}

func (c *comparison) rankOf(edit store.Candidate, path string) int {
	switch {
	case carriedBy(edit, c.Sources...):
		return rankInherited
	case edit.Path != path:
		return rankElsewhere
	case edit.Time > c.record.At:
		return rankLate
	}
	return rankUsual
}

// isSquash reports whether the commit has most of what another one carried. Someone else's commit can have come by
// an edit in no other way, and any other line that it shares is a coincidence.
func (c *comparison) isSquash() bool {
	found := map[[2]int64]bool{}
	for _, credit := range c.record.Credits {
		for _, mark := range credit.Marks {
			found[[2]int64{credit.Edit, int64(mark)}] = true
		}
	}
	// lead counts, for each carrier, the marks that were found less those that were not.
	lead := map[string]int{}
	for _, edit := range c.Edits {
		for _, carrier := range edit.Carriers {
			marks := carrier.Marks
			if marks == nil {
				marks = edit.Patch.Added()
			}
			for _, mark := range marks {
				if lead[carrier.Hash]--; found[[2]int64{edit.ID, int64(mark)}] {
					lead[carrier.Hash] += 2
				}
			}
		}
	}
	for _, ahead := range lead {
		if ahead >= 0 {
			return true
		}
	}
	return false
}
