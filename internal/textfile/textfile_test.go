package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func addB(text string) (string, error) { return text + "b", nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEditKeepsTheEncoding(t *testing.T) {
	for before, after := range map[string]string{
		"\xe9":          "\xe9b",
		"\ufeffa":       "\ufeffab",
		"\xff\xfea\x00": "\xff\xfea\x00b\x00",
		"\xfe\xff\x00a": "\xfe\xff\x00a\x00b",
	} {
		path := filepath.Join(t.TempDir(), "f")
		must(t, os.WriteFile(path, []byte(before), 0o600))
		_, err := Edit(path, addB)
		if got, _ := os.ReadFile(path); err != nil || string(got) != after {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestEditKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "dotfiles", "f")
	must(t, os.Symlink(filepath.Join("dotfiles", "f"), link))
	for _, mode := range []os.FileMode{0o600, 0o664} {
		_, err := Edit(link, addB)
		must(t, err)
		info, err := os.Stat(target)
		if err != nil || info.Mode() != mode {
			t.Fatal(info, err)
		}
		must(t, os.Chmod(target, 0o664))
	}
	must(t, os.Chmod(target, 0o444))
	if _, err := Edit(link, addB); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: %v", err)
	}
	if text, err := Read(target); text != "bb" {
		t.Errorf("%q, %v", text, err)
	}
}
