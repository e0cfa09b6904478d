package hooks

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A mirror is a folder of links beside the hooks' own. In it a moved hook has its old name, depth and
// neighbours, on which hook managers rely. Where links can't be made, the hook runs under its new name.

const mirrorIgnore = "# Made by \"nmhost journal init\".\n*\n"

func mirrorOf(folder string) string {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return folder + mirrorSuffix
}

func makeMirror(folder string) {
	removeMirror(folder)
	mirror := mirrorOf(folder)
	if os.Mkdir(mirror, 0o755) != nil || os.WriteFile(filepath.Join(mirror, ".gitignore"), []byte(mirrorIgnore), 0o644) != nil {
		return
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); !exists(filepath.Join(folder, name+movedSuffix)) {
			target := filepath.Join("..", strings.TrimSuffix(filepath.Base(mirror), mirrorSuffix), name)
			_ = os.Symlink(target, filepath.Join(mirror, strings.TrimSuffix(name, movedSuffix)))
		}
	}
}

// removeMirror spares whatever a hook has written there.
func removeMirror(folder string) {
	mirror := mirrorOf(folder)
	ignore := filepath.Join(mirror, ".gitignore")
	if data, _ := os.ReadFile(ignore); string(data) != mirrorIgnore {
		return
	}
	entries, _ := os.ReadDir(mirror)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			_ = os.Remove(filepath.Join(mirror, entry.Name()))
		}
	}
	_ = os.Remove(ignore)
	_ = os.Remove(mirror)
}
