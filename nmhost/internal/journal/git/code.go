package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/journal/checkout"
	"tabwire/nmhost/internal/journal/store"
)

// Past these bounds, uncommitted changes are not read.
const (
	maxChangedFiles = 1000
	maxChangedBytes = 256 << 20
	// filesPerCommand keeps within Windows' limit on a command line.
	filesPerCommand = 100
)

var (
	testName  = plaintext.Pattern(`\.(spec|test)\.[cm]?[jt]sx?$`)
	reproName = plaintext.Pattern(`(?i)\.json|repro`)
)

// changes maps the path of each changed file to its new blob, or to "" if it is deleted.
type changes map[string]string

// digest is empty if no code changed. Repros and tests are none: they are written between a run and its commit.
func (c changes) digest(read func(paths []string) []checkout.Text) string {
	maps.DeleteFunc(c, func(path, _ string) bool { return testName().MatchString(path) })
	maybe := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(path string) bool { return !reproName().MatchString(path) })
	for i, text := range read(maybe) {
		if isRepro(text.Content) {
			delete(c, maybe[i])
		}
	}
	if len(c) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(c)) {
		sum.Write([]byte(path + "\x00" + c[path] + "\x00"))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

func isRepro(text string) bool {
	var repro api.Repro
	standard, err := hujson.Standardize(bytes.TrimPrefix([]byte(text+"\n"), []byte("\uFEFF")))
	return err == nil && codec.DecodeStrict(standard, &repro) == nil && repro.Version == api.ReproVersion && repro.URL != "" &&
		(repro.Steps != nil || repro.Symptoms != nil || repro.Expect != nil)
}

// Code says what the worktree holds, untracked files included. It writes nothing, not even git's index.
func (r Repository) Code(ctx context.Context) (code store.Code, err error) {
	out, err := r.Feed(ctx, "", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return code, err
	}
	// committed has HEAD's blob of each file that may differ from it.
	committed := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "#":
			if hash, ok := strings.CutPrefix(rest, "branch.oid "); ok && store.IsHash(hash) {
				code.Commit = hash
			}
		case "1":
			fields := strings.SplitN(rest, " ", 8)
			committed[fields[7]] = blobOf(fields[5])
		case "?":
			committed[rest] += "" // A file that `git rm --cached` took out is listed both ways.
		case "u":
			code.Changes = store.UnknownChanges
		}
	}
	now, known := r.blobs(ctx, slices.Collect(maps.Keys(committed)))
	if !known || code.Changes != "" || code.Commit == "" {
		return store.Code{Commit: code.Commit, Changes: store.UnknownChanges}, nil
	}
	maps.DeleteFunc(now, func(path, blob string) bool { return committed[path] == blob })
	code.Changes = now.digest(func(paths []string) (texts []checkout.Text) {
		for _, path := range paths {
			texts = append(texts, checkout.Read(filepath.Join(r.Root, path)))
		}
		return texts
	})
	return code, nil
}

func blobOf(hash string) string {
	if strings.Trim(hash, "0") == "" {
		return ""
	}
	return hash
}

// blobs names files as `git add` would, through the same filters. It cannot name a submodule's changes.
func (r Repository) blobs(ctx context.Context, paths []string) (found changes, known bool) {
	if len(paths) > maxChangedFiles {
		return nil, false
	}
	found = changes{}
	var plain []string
	var size int64
	for _, path := range paths {
		switch info, err := os.Lstat(filepath.Join(r.Root, path)); {
		case errors.Is(err, fs.ErrNotExist):
			found[path] = ""
		case err == nil && info.Mode().IsRegular() && size+info.Size() <= maxChangedBytes:
			plain, size = append(plain, path), size+info.Size()
		case err == nil && info.Mode().Type() == fs.ModeSymlink:
			target, _ := os.Readlink(filepath.Join(r.Root, path))
			blob, err := r.Feed(ctx, target, "hash-object", "--stdin")
			if found[path] = strings.TrimSpace(blob); err != nil {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	for some := range slices.Chunk(plain, filesPerCommand) {
		out, err := r.Run(ctx, append([]string{"hash-object", "--"}, some...)...)
		hashes := strings.Fields(out)
		if err != nil || len(hashes) != len(some) {
			return nil, false
		}
		for i, path := range some {
			found[path] = hashes[i]
		}
	}
	return found, true
}

// Changes gives the digest that Code would have given on one commit, for a worktree with the files of another.
func (r Repository) Changes(ctx context.Context, from, to string) (string, error) {
	out, err := r.Feed(ctx, "", "diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", from, to)
	if err != nil {
		return "", err
	}
	changed := changes{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 2; fields = fields[2:] {
		// The modes, the old blob, the new blob and the status.
		if about := strings.Fields(fields[0]); about[2] != about[3] {
			changed[fields[1]] = blobOf(about[3])
		}
	}
	if len(changed) > 2*maxChangedFiles {
		return "", errors.New("the two commits are too far apart to compare")
	}
	return changed.digest(func(paths []string) []checkout.Text {
		names := make([]string, len(paths))
		for i, path := range paths {
			names[i] = to + ":" + path
		}
		return checkout.Stored(ctx, r.Root, names...)
	}), nil
}
