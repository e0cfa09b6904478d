package bisect

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
)

// worktree is a temporary one.
type worktree struct {
	// checkout is the root of the user's own.
	checkout string
	root     string
	// folder is where the user's working directory is, from either root.
	folder string
}

// placeVariables would lead git to the user's checkout and index. It sets them for hooks, aliases and rebases.
var placeVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// runIn has a command run in a folder, where git finds the repository by itself.
func runIn(folder string, command *exec.Cmd) {
	command.Dir = folder
	command.Env = slices.DeleteFunc(command.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(placeVariables, name)
	})
}

// runGit runs none of the user's hooks, and starts nothing that outlives it.
func runGit(ctx context.Context, folder string, args ...string) (string, error) {
	quiet := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "submodule.recurse=false", "-c", "maintenance.auto=false"}
	command := exec.CommandContext(ctx, "git", append(quiet, args...)...)
	runIn(folder, command)
	detach(command)
	var complaint strings.Builder
	command.Stderr, command.WaitDelay = &complaint, time.Second
	out, err := command.Output()
	if err != nil {
		return "", errs.Errorf(errs.InvalidInput, "git %s: %s", args[0], cmp.Or(plaintext.OneLine(complaint.String(), 500), err.Error())).
			WithHint("Correct what git names, and try again.")
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func addWorktree(ctx context.Context, checkout, commit string) (*worktree, error) {
	folder, err := runGit(ctx, ".", "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "tabwire-bisect-")
	if err != nil {
		return nil, err
	}
	// git finds a worktree whose folder has gone only by its real path.
	if real, err := filepath.EvalSymlinks(root); err == nil {
		root = real
	}
	// If this were cut short, it could leave half a record.
	if _, err := runGit(context.WithoutCancel(ctx), checkout, "worktree", "add", "--detach", "--no-checkout", root, commit); err != nil {
		return nil, errors.Join(err, os.RemoveAll(root))
	}
	return &worktree{checkout: checkout, root: root, folder: folder}, nil
}

// git refuses to run if a setup deleted .git, since it would then take a repository around the worktree for its own.
func (w *worktree) git(ctx context.Context, args ...string) (string, error) {
	if _, err := os.Stat(filepath.Join(w.root, ".git")); err != nil {
		return "", errs.Errorf(errs.InvalidInput, "the worktree has lost its .git").WithHint("Keep --setup and --serve from removing it.")
	}
	return runGit(ctx, w.root, args...)
}

// checkOut also removes the ignored files, since another commit's build would be served as this one's.
func (w *worktree) checkOut(ctx context.Context, commit string) error {
	if _, err := w.git(ctx, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
		return err
	}
	_, err := w.git(ctx, "clean", "-ffdxq")
	if err != nil && ctx.Err() == nil {
		w.unprotect()
		_, err = w.git(ctx, "clean", "-ffdxq")
	}
	return err
}

// unprotect lets the folders be emptied that a tool made read-only. It follows no link.
func (w *worktree) unprotect() {
	_ = filepath.WalkDir(w.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
}

// remove does its work also after an interruption. `git worktree prune` would take the user's stale records too.
func (w *worktree) remove(ctx context.Context) error {
	err := os.RemoveAll(w.root)
	if err != nil {
		w.unprotect()
		err = os.RemoveAll(w.root)
	}
	_, recordErr := runGit(context.WithoutCancel(ctx), w.checkout, "worktree", "remove", "--force", "--force", w.root)
	return errors.Join(err, recordErr)
}
