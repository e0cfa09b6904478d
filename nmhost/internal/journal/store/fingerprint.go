package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/internal/stamp"
	"tabwire/nmhost/internal/journal/checkout"
	"tabwire/nmhost/internal/journal/lines"
)

const (
	// maxReadFiles bounds the files that one entry has compared with HEAD. Any others are bound by time.
	maxReadFiles = 100
	// recentEdits is how many edits count as the latest of a file or a repository.
	recentEdits = 50
	// freshness is how long after an edit the worktree is taken to show it.
	freshness = time.Minute
)

// Content is what an entry's edits come to, without their text.
type Content struct {
	Prints []Print `json:"prints,omitempty"`
	// Known are the files whose changes the journal can tell. Unchanged ones show none, and the session never had any.
	Known     []string `json:"known,omitempty"`
	Unchanged []string `json:"unchanged,omitempty"`
	// Contested are other sessions' edits that were read from the worktree, and turn out to hold this one's work too.
	Contested []int64 `json:"contested,omitempty"`
	// Baseline has what is uncommitted in each file, if the entry begins a request.
	Baseline map[string]lines.Patch `json:"baseline,omitzero"`
}

// Print is an edit's fingerprints.
type Print struct {
	Worktree Worktree `json:"worktree"`
	Path     string   `json:"path"`
	// Turn is the place of its turn in the entry, or noTurn.
	Turn  int         `json:"turn"`
	Time  stamp.Time  `json:"time"`
	Since stamp.Time  `json:"since"`
	Basis Basis       `json:"basis"`
	Patch lines.Patch `json:"patch"`
}

const noTurn = -1

// file is the absolute path.
func (p Print) file() string { return filepath.Join(p.Worktree.Root, p.Path) }

// fingerprinter works out an entry's Content. It runs before the write, since git must not keep other writers waiting.
type fingerprinter struct {
	ctx   context.Context
	tx    *Tx
	entry *Entry
	mask  func(string) string
	// live says that the agent tells of its work as it goes, so that the worktree shows that work.
	live      bool
	workspace string
	// askedAt is the time of the user's latest turn, and begunAt that of the latest turn or summary that parts two requests.
	askedAt, begunAt stamp.Time
	// named are the files of which only the name is known.
	named []Print
}

func (s *Store) fingerprint(ctx context.Context, e *Entry, mask func(string) string) error {
	at, _ := ParseTime(string(e.Time))
	f := fingerprinter{ctx: ctx, entry: e, mask: mask, live: e.Origin != FromImport && time.Since(at) < freshness}
	begins := f.live && len(e.Files) == 0 && len(e.Turns) > 0 && e.Turns[len(e.Turns)-1].Role == User
	if e.Content = (Content{}); len(e.Files) == 0 && !begins {
		return nil
	}
	if err := s.FollowMove(ctx, e.Workspace); err != nil && !errors.Is(err, ErrBusy) {
		return err
	}
	err := s.transact(ctx, true, func(tx *Tx, _ Guard) error {
		f.tx = tx
		if err := f.readSession(); err != nil {
			return err
		}
		if begins {
			return f.takeBaseline()
		}
		return f.readEdits()
	})
	if errors.Is(err, ErrBusy) {
		return nil // The entry can still wait in the spool, and be bound by time.
	}
	return err
}

func (f *fingerprinter) readSession() error {
	e := f.entry
	if err := e.resolve(f.tx); err != nil {
		return err
	}
	workspace, err := queryOne[string](f.tx, `SELECT workspace FROM sessions WHERE id = ?`, e.SessionID)
	askedAt, askedErr := queryOne[stamp.Time](f.tx, `SELECT time FROM turns WHERE session_id = ? AND role = 'user' ORDER BY seq DESC LIMIT 1`, e.SessionID)
	summedAt, summedErr := queryOne[stamp.Time](f.tx, `SELECT time FROM intents WHERE session_id = ? ORDER BY seq DESC LIMIT 1`, e.SessionID)
	f.workspace, f.askedAt, f.begunAt = cmp.Or(e.Workspace, workspace), askedAt, max(askedAt, summedAt)
	return errors.Join(err, askedErr, summedErr)
}

// locate starts the print of a file, unless it is in no repository.
func (f *fingerprinter) locate(file string, turn int, at stamp.Time) (Print, bool) {
	if file = strings.TrimSpace(file); !filepath.IsAbs(file) {
		file = resolveFile(f.workspace, file)
	}
	worktree, found := Locate(filepath.Dir(file))
	path, inside := worktree.Relative(file)
	p := Print{Worktree: worktree, Path: path, Turn: turn, Time: at, Since: at, Basis: ByPatch}
	if f.live && f.askedAt != "" {
		p.Since = min(at, f.askedAt) // An agent may commit first, and log then.
	}
	return p, found && inside
}

func (f *fingerprinter) readEdits() (err error) {
	e := f.entry
	for i, turn := range e.Turns {
		if turn.Role == User {
			f.askedAt, f.begunAt = turn.Time, turn.Time
		}
		for _, edit := range turn.Edits {
			err = errors.Join(err, f.readEdit(edit, i, turn.Time))
		}
	}
	for _, edit := range e.Edits {
		err = errors.Join(err, f.readEdit(edit, noTurn, e.Time))
	}
	if !f.live {
		return err
	}
	for _, file := range e.Files {
		if p, found := f.locate(file, noTurn, e.Time); found && len(f.named) < maxReadFiles && !slices.Contains(e.Content.Known, p.file()) {
			f.name(p)
		}
	}
	for _, p := range f.named {
		err = errors.Join(err, f.readWorktree(p))
	}
	return err
}

// name keeps a file's last turn, since the worktree shows only the outcome.
func (f *fingerprinter) name(p Print) {
	switch i := slices.IndexFunc(f.named, func(other Print) bool { return other.Path == p.Path && other.Worktree == p.Worktree }); {
	case i < 0:
		f.named = append(f.named, p)
	case p.Turn != noTurn:
		f.named[i] = p
	}
}

func (f *fingerprinter) keep(p Print, blocks []lines.Block) {
	if len(blocks) > 0 {
		p.Patch = lines.Fingerprint(blocks, f.mask)
		f.entry.Content.Prints = append(f.entry.Content.Prints, p)
		f.know(p)
	}
}

func (f *fingerprinter) know(p Print) {
	f.entry.Content.Known = append(f.entry.Content.Known, p.file())
}

func (f *fingerprinter) readEdit(edit Edit, turn int, at stamp.Time) error {
	p, found := f.locate(edit.Path, turn, at)
	switch {
	case !found:
	case edit.Old+edit.New == "":
		f.name(p)
	case edit.Whole && edit.Old == "":
		f.verify(p, edit, false)
		return f.readWhole(p, edit.New)
	case edit.Whole:
		f.keep(p, lines.Diff(edit.Old, edit.New))
	default:
		wide, placed := edit.widened(f.shownAt(p))
		if !placed && edit.mayBeFragment() {
			f.name(p)
			break
		}
		f.verify(p, edit, placed)
		for _, each := range wide {
			f.keep(p, lines.Diff(each.Old, each.New))
		}
	}
	return nil
}

// verify has the worktree read too if it lacks an edit's lines: a model that logs a tool's input may shorten it. Of
// several turns, a later one may have replaced them, and a placed edit that has none there is yet to be made.
func (f *fingerprinter) verify(p Print, edit Edit, placed bool) {
	if !f.live || len(f.entry.Turns) != 1 {
		return
	}
	shown := f.shownAt(p)
	if strings.Contains(shown, edit.New) {
		return
	}
	blocks := lines.Diff(edit.Old, edit.New)
	missing := lines.CountAdded(lines.Without(blocks, []lines.Patch{lines.Fingerprint(lines.Diff("", shown), nil)}))
	if missing > 0 && (!placed || missing < lines.CountAdded(blocks)) {
		f.name(p)
	}
}

// shownAt reads a file, unless it has changed since an edit.
func (f *fingerprinter) shownAt(p Print) string {
	at, _ := ParseTime(string(p.Time))
	if info, err := os.Lstat(p.file()); err != nil || info.ModTime().Sub(at) > freshness {
		return ""
	}
	return checkout.Read(p.file()).Content
}

// readWhole takes a file's new text, of which some may be older than the edit.
func (f *fingerprinter) readWhole(p Print, text string) error {
	var old checkout.Text
	if at, _ := ParseTime(string(p.Time)); f.live {
		old = checkout.Stored(f.ctx, p.Worktree.Root, "HEAD:"+p.Path)[0]
	} else {
		old = checkout.Before(f.ctx, p.Worktree.Root, p.Path, at)
	}
	if old.Opaque {
		return nil
	}
	if old.Content != "" {
		p.Basis = ByWorktree
	}
	blocks, _, err := f.unknown(p, lines.Diff(old.Content, text))
	if len(blocks) == 0 {
		f.name(p)
	}
	f.keep(p, blocks)
	return err
}

// readWorktree takes for the request's work whatever the file has that neither HEAD, an edit nor the baseline had.
func (f *fingerprinter) readWorktree(p Print) error {
	last, err := f.lastEdit(p)
	if err != nil {
		return err
	}
	// A summary repeats the names of files whose patches are known. What else they hold is somebody else's.
	if f.inRequest(last) && last.Basis == ByPatch && p.Turn == noTurn {
		f.know(p)
		return nil
	}
	blocks, readable := f.uncommitted(p)
	if !readable {
		return nil
	}
	p.Basis, p.Since = ByWorktree, p.Time
	fresh, unowned, err := f.unknown(p, blocks)
	switch {
	case len(fresh) > 0:
		f.keep(p, fresh)
	case f.inRequest(last), slices.Contains(f.entry.Content.Known, p.file()):
		f.know(p)
	default:
		return errors.Join(err, f.explainNoChange(p, last != nil, blocks, unowned))
	}
	return err
}

// explainNoChange is for a file that the request names, and that shows no work of the request's.
func (f *fingerprinter) explainNoChange(p Print, editedBefore bool, blocks, unowned []lines.Block) error {
	content := &f.entry.Content
	rivals, err := f.rivals(p)
	switch {
	case len(rivals) > 0 && len(blocks) > 0 && f.askedAt != "":
		content.Contested = append(content.Contested, rivals...)
	case editedBefore:
		if len(unowned) == 0 {
			f.know(p)
		}
	case len(unowned) > 0:
		f.keep(p, unowned) // The agent logged the request itself only after the work.
	default:
		content.Unchanged = append(content.Unchanged, p.file())
	}
	return err
}

// lastEdit gives the time and basis of the session's latest edit of a file, or nil.
func (f *fingerprinter) lastEdit(p Print) (*Print, error) {
	own, err := queryRows(f.tx, func(p *Print) []any { return []any{&p.Time, &p.Basis} },
		`SELECT time, basis FROM edits WHERE session_id = ? AND path = ? ORDER BY id DESC LIMIT 1`, f.entry.SessionID, p.Path)
	if len(own) == 0 {
		return nil, err
	}
	return &own[0], err
}

func (f *fingerprinter) inRequest(edit *Print) bool { return edit != nil && edit.Time >= f.begunAt }

// uncommitted compares a file with HEAD.
func (f *fingerprinter) uncommitted(p Print) (blocks []lines.Block, readable bool) {
	now := checkout.Read(p.file())
	if now.Opaque {
		return nil, false
	}
	old := checkout.Stored(f.ctx, p.Worktree.Root, "HEAD:"+p.Path)[0]
	if old.Opaque {
		return nil, false
	}
	return lines.Diff(old.Content, now.Content), true
}

// rivals are the uncommitted edits that other sessions have read from a file since the request began.
func (f *fingerprinter) rivals(p Print) ([]int64, error) {
	return queryColumn[int64](f.tx, `SELECT id FROM (SELECT * FROM edits WHERE `+ofRepository+` AND path = ?2 ORDER BY id DESC LIMIT ?3) e
		WHERE worktree = ?4 AND session_id <> ?5 AND time > ?6 AND basis = 'worktree' AND reporter = 'agent'
			AND NOT EXISTS (SELECT 1 FROM credits WHERE edit_id = e.id)`,
		p.Worktree.GitDir, p.Path, recentEdits, p.Worktree.Root, f.entry.SessionID, f.begunAt)
}

// unknown gives the part of a file's change that is new since the baseline, and the part that no edit has made.
func (f *fingerprinter) unknown(p Print, blocks []lines.Block) (fresh, unowned []lines.Block, err error) {
	type row struct {
		time  stamp.Time
		patch []byte
	}
	columns := func(r *row) []any { return []any{&r.time, &r.patch} }
	baselines, err := queryRows(f.tx, columns, `SELECT time, patch FROM baselines WHERE session_id = ? AND file = ? AND time <= ?`,
		f.entry.SessionID, p.file(), p.Time)
	earlier, editsErr := queryRows(f.tx, columns, `SELECT time, patch FROM edits
		WHERE `+ofRepository+` AND path = ?2 AND worktree = ?3 AND time <= ?4 ORDER BY id DESC LIMIT ?5`,
		p.Worktree.GitDir, p.Path, p.Worktree.Root, p.Time, recentEdits)
	var edits, sinceBaseline []lines.Patch
	for _, other := range slices.Backward(f.entry.Content.Prints) {
		if other.Path == p.Path && other.Worktree == p.Worktree && len(edits) < recentEdits {
			edits, sinceBaseline = append(edits, other.Patch), append(sinceBaseline, other.Patch)
		}
	}
	for _, r := range earlier {
		// An older edit is in the baseline, or else was thrown away, and its lines may be written anew.
		if edits = append(edits, lines.PatchOf(r.patch)); len(baselines) == 0 || r.time > baselines[0].time {
			sinceBaseline = append(sinceBaseline, lines.PatchOf(r.patch))
		}
	}
	for _, r := range baselines {
		sinceBaseline = append(sinceBaseline, lines.PatchOf(r.patch))
	}
	return lines.Without(blocks, sinceBaseline), lines.Without(blocks, edits), errors.Join(err, editsErr)
}

// takeBaseline looks at all changed files of a small repository, and at the lately edited ones of any.
func (f *fingerprinter) takeBaseline() error {
	worktree, found := Locate(f.workspace)
	if !found {
		return nil
	}
	recent, err := queryColumn[string](f.tx, `SELECT DISTINCT path FROM (SELECT path FROM edits WHERE `+ofRepository+` ORDER BY id DESC LIMIT ?2)`,
		worktree.GitDir, recentEdits)
	changed, known := checkout.Changed(f.ctx, worktree.Root, worktree.GitDir)
	baseline := map[string]lines.Patch{}
	if known = known && len(changed) <= maxReadFiles; known {
		for _, path := range recent {
			baseline[filepath.Join(worktree.Root, path)] = nil
		}
	} else {
		changed = recent
	}
	var names []string
	for _, path := range changed {
		names = append(names, "HEAD:"+path)
	}
	// Without git there is no baseline, and no comparison with HEAD that would need one.
	_ = checkout.Each(f.ctx, worktree.Root, names, func(i int, old checkout.Text) {
		file := filepath.Join(worktree.Root, changed[i])
		if now := checkout.Read(file); !old.Opaque && !now.Opaque && now != old {
			baseline[file] = lines.Fingerprint(lines.Diff(old.Content, now.Content), f.mask)
		} else {
			baseline[file] = nil
		}
	})
	f.entry.Content.Baseline = baseline
	return err
}
