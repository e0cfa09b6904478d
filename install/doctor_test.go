package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheFixForAMissingBinaryNamesTheScriptTag(t *testing.T) {
	user, _ := newUser(t)
	home := filepath.Join(user, ".tabwire")
	if fix := CheckBinary(home).Fix; !strings.Contains(fix, "script tag") {
		t.Errorf("the fix for a missing binary is %q", fix)
	}
}

func TestTheFixForAProfileCanBePasted(t *testing.T) {
	user, opts := newUser(t)
	home := filepath.Join(user, ".tabwire")
	opts.UserDataDir = filepath.Join(user, "User Data $HOME")
	if err := os.Remove(mustInstall(t, home, opts).Manifests[0]); err != nil {
		t.Fatal(err)
	}
	checks := CheckRegistrations(home, true)
	if !slices.ContainsFunc(checks, func(c Check) bool { return strings.Contains(c.Fix, "--user-data-dir '"+opts.UserDataDir+"'") }) {
		t.Errorf("got %+v", checks)
	}
}
