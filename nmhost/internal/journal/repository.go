package journal

import (
	"os"
	"path/filepath"
	"strings"
)

// Worktree is a checkout of a git repository. Both paths are absolute and free of symbolic links.
type Worktree struct {
	Root string
	// GitDir is git's common directory, which is the same for all worktrees of a repository.
	GitDir string
}

// Locate finds the worktree that holds path, which need not exist. It reads git's files, since starting git
// would cost more than the write that it serves.
func Locate(path string) (Worktree, bool) {
	if !filepath.IsAbs(path) {
		return Worktree{}, false
	}
	for root := realPath(path); ; root = filepath.Dir(root) {
		gitDir := filepath.Join(root, ".git")
		if target, ok := readPointer(gitDir, "gitdir:"); ok {
			gitDir = target
		}
		if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); err == nil {
			if common, ok := readPointer(filepath.Join(gitDir, "commondir"), ""); ok {
				gitDir = common
			}
			return Worktree{Root: root, GitDir: realPath(gitDir)}, true
		}
		if root == filepath.Dir(root) {
			return Worktree{}, false
		}
	}
}

// readPointer reads a file that holds a path, perhaps relative to its own folder.
func readPointer(file, prefix string) (string, bool) {
	data, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(string(data), prefix)
	if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return target, ok && err == nil
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// Relative names an absolute path as git does, if it lies in the worktree.
func (w Worktree) Relative(path string) (string, bool) {
	// A file that is itself a link is tracked under its own name.
	relative, err := filepath.Rel(w.Root, filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path)))
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// RepositoryID gives the row of a worktree's repository, adding it, switched off, if it is new.
func (tx *Tx) RepositoryID(w Worktree) (int64, error) {
	if id, err := One[int64](tx, `SELECT id FROM repositories WHERE git_dir = ?`, w.GitDir); id != 0 || err != nil {
		return id, err
	}
	root := w.Root
	if filepath.Base(w.GitDir) == ".git" {
		root = filepath.Dir(w.GitDir)
	}
	return One[int64](tx, `INSERT INTO repositories (git_dir, root) VALUES (?, ?) RETURNING id`, w.GitDir, root)
}

// placeFiles names files as the session stores them, and gives a session that has no repository that of its
// workspace, or else of its first file: some clients start their servers in the user's home.
func (tx *Tx) placeFiles(s *Session, workspace string, files []string) (placed []string, err error) {
	if s.repositoryID == 0 {
		if s.repositoryID, err = tx.firstRepository(append([]string{workspace}, files...)); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	gitDir, err := One[string](tx, `SELECT git_dir FROM repositories WHERE id = ?`, s.repositoryID)
	for _, file := range files {
		if file = strings.TrimSpace(file); file != "" {
			placed = append(placed, placeFile(gitDir, workspace, file))
		}
	}
	return placed, err
}

func (tx *Tx) firstRepository(paths []string) (int64, error) {
	for _, path := range paths {
		if worktree, ok := Locate(path); ok {
			return tx.RepositoryID(worktree)
		}
	}
	return 0, nil
}

func placeFile(gitDir, workspace, file string) string {
	if !filepath.IsAbs(file) {
		file = resolveFile(workspace, file)
	}
	base := Worktree{Root: realPath(workspace)}
	if worktree, ok := Locate(filepath.Dir(file)); ok && worktree.GitDir == gitDir {
		base = worktree
	} else if own, ok := Locate(workspace); ok {
		base = own
	}
	if relative, ok := base.Relative(file); ok {
		return relative
	}
	return filepath.ToSlash(filepath.Clean(file))
}

// resolveFile reads a relative path from the workspace, unless the file exists only from the worktree's root.
func resolveFile(workspace, file string) string {
	inWorkspace := filepath.Join(workspace, file)
	if _, err := os.Lstat(inWorkspace); err != nil {
		if worktree, ok := Locate(workspace); ok {
			if _, err := os.Lstat(filepath.Join(worktree.Root, file)); err == nil {
				return filepath.Join(worktree.Root, file)
			}
		}
	}
	return inWorkspace
}
