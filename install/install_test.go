package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newUser gives the test a user who has run Chromium, and a small program to install.
func newUser(t *testing.T) (user string, opts Options) {
	user = t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("PATH", "")
	sys, _ := thisSystem()
	put(t, filepath.Join(sys.dataDirs(browsers()[0])[0], "Local State"), "{}")
	opts.Binary = filepath.Join(user, "download", "nmhost")
	put(t, opts.Binary, "one")
	return user, opts
}

func mustInstall(t *testing.T, home string, opts Options) Result {
	t.Helper()
	result, err := Install(home, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestInstallReportsEveryChangeAndOnlyChanges(t *testing.T) {
	user, opts := newUser(t)
	home := filepath.Join(user, ".tabwire")
	first := mustInstall(t, home, opts)
	for _, c := range []struct {
		name              string
		damage            func()
		changed, upgraded bool
	}{
		{"nothing", func() {}, false, false},
		{"a newer binary", func() { put(t, opts.Binary, "two") }, true, true},
		{"an edited script", func() { put(t, filepath.Join(first.ExtensionDir, "page.js"), "") }, true, true},
		{"an older version's file", func() { put(t, filepath.Join(first.ExtensionDir, "old.js"), "") }, true, true},
		{"an edited manifest", func() { put(t, first.Manifests[0], "{}") }, true, false},
	} {
		c.damage()
		if got := mustInstall(t, home, opts); got.Changed != c.changed || got.Upgraded != c.upgraded {
			t.Errorf("after %s: changed %v, upgraded %v", c.name, got.Changed, got.Upgraded)
		}
		for _, check := range append(CheckRegistrations(home, true), CheckHome(home), CheckBinary(home), CheckExtension(home)) {
			if check.Status != OK {
				t.Errorf("after %s: %+v", c.name, check)
			}
		}
	}
	if binary, _ := os.ReadFile(first.Binary); string(binary) != "two" || exists(filepath.Join(first.ExtensionDir, "old.js")) {
		t.Error("the older version is still there")
	}
}

func TestUninstallRemovesOnlyItsOwn(t *testing.T) {
	user, opts := newUser(t)
	home, otherHome := filepath.Join(user, "one"), filepath.Join(user, "other")
	mustInstall(t, home, opts)
	takenOver := mustInstall(t, otherHome, opts).Manifests[0]
	opts.UserDataDir = filepath.Join(user, "profile")
	inProfile := mustInstall(t, home, opts).Manifests[0]
	put(t, filepath.Join(home, "config.toml"), "")
	put(t, filepath.Join(home, "bin", "my-script"), "")
	put(t, filepath.Join(home, "logs", "host.log"), "")

	removal, err := Uninstall(home)
	if err != nil {
		t.Fatal(err)
	}
	if exists(inProfile) || exists(BinaryPath(home)) || !exists(takenOver) {
		t.Errorf("removed %q", removal.Removed)
	}
	if want := []string{filepath.Join(home, "bin"), filepath.Join(home, "config.toml")}; !slices.Equal(removal.Kept, want) {
		t.Errorf("kept %q, want %q", removal.Kept, want)
	}
	if _, err := Uninstall(otherHome); err != nil || exists(takenOver) || exists(otherHome) {
		t.Errorf("the other home or its manifest is left, %v", err)
	}
}

func TestAFolderOfSomethingElseIsLeftAlone(t *testing.T) {
	user, opts := newUser(t)
	project := filepath.Join(user, "project")
	theirs := []string{filepath.Join(project, "extension", "manifest.json"), filepath.Join(project, "logs", "app.log")}
	for _, path := range theirs {
		put(t, path, "{}")
	}
	for _, home := range []string{project, user} {
		if _, err := Install(home, opts); err == nil || !strings.Contains(err.Error(), "TABWIRE_HOME") {
			t.Errorf("installing in %s gave %v", home, err)
		}
		if removal, err := Uninstall(home); err != nil || len(removal.Removed) > 0 {
			t.Errorf("uninstalling from %s removed %q, %v", home, removal.Removed, err)
		}
	}
	for _, path := range theirs {
		if data, _ := os.ReadFile(path); string(data) != "{}" {
			t.Errorf("%s was touched", path)
		}
	}
}

func TestReplacingARunningProgramLeavesOneOldCopy(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "nmhost.exe")
	put(t, program, "0")
	for _, version := range []string{"1", "2"} {
		next := filepath.Join(dir, ".nmhost.exe-"+version)
		put(t, next, version)
		if err := replaceRunning(next, program); err != nil {
			t.Fatal(err)
		}
		entries, _ := os.ReadDir(dir)
		if data, _ := os.ReadFile(program); string(data) != version || len(entries) != 2 {
			t.Errorf("version %s: the program is %q among %v", version, data, entries)
		}
	}
}

func TestAnAdmittedIDOutlastsLaterInstalls(t *testing.T) {
	const storeID, addonID = "abcdefghijklmnopabcdefghijklmnop", "copy@store.example"
	user, opts := newUser(t)
	put(t, filepath.Join(user, ".mozilla", "firefox", "profiles.ini"), "")
	home := filepath.Join(user, ".tabwire")
	inProfile := mustInstall(t, home, Options{Binary: opts.Binary, UserDataDir: filepath.Join(user, "profile")}).Manifests[0]
	for _, id := range []string{"", "ABCDEFGHIJKLMNOPABCDEFGHIJKLMNOP", storeID[1:], storeID + "\n", "*", "a b@c"} {
		if _, err := Install(home, Options{Binary: opts.Binary, ExtensionIDs: []string{id}}); err == nil {
			t.Errorf("admitted %q", id)
		}
	}
	mustInstall(t, home, Options{Binary: opts.Binary, ExtensionIDs: []string{storeID, addonID, storeID, ExtensionID()}})
	later := mustInstall(t, home, opts)
	if later.Changed {
		t.Error("a plain install changed something")
	}

	origins := []string{ExtensionOrigin(), "chrome-extension://" + storeID + "/"}
	for path, want := range map[string]hostManifest{
		inProfile:          {AllowedOrigins: origins},
		later.Manifests[0]: {AllowedOrigins: origins},
		later.Manifests[1]: {AllowedExtensions: []string{AddonID, addonID}},
	} {
		got, err := Registration{Manifest: path}.read()
		if err != nil || !slices.Equal(got.AllowedOrigins, want.AllowedOrigins) || !slices.Equal(got.AllowedExtensions, want.AllowedExtensions) {
			t.Errorf("%s: %+v, %v", path, got, err)
		}
	}
	if _, err := Uninstall(home); err != nil || exists(home) || exists(later.Manifests[1]) {
		t.Errorf("something is left, %v", err)
	}
}

func TestABorrowedRegistrationIsGivenBack(t *testing.T) {
	user, _ := newUser(t)
	sys, _ := thisSystem()
	r := sys.ofBrowser(user, firefoxBrowser())[0]
	for _, former := range []string{"", "another home's"} {
		if former != "" {
			put(t, r.Manifest, former)
		}
		release, err := RegisterFirefox(user, "")
		if err != nil || r.Verify(user) != nil {
			t.Fatal(err, r.Verify(user))
		}
		release()
		if now, _ := os.ReadFile(r.Manifest); string(now) != former {
			t.Errorf("%q became %q", former, now)
		}
	}
}

func TestStartedByBrowser(t *testing.T) {
	for args, want := range map[string]bool{
		ExtensionOrigin(): true, ExtensionOrigin() + " --parent-window=1": true,
		"/h/.mozilla/native-messaging-hosts/" + manifestName + " " + AddonID: true,
		windowsManifest("home", Firefox) + " " + AddonID:                     true,
		"": false, "eval " + manifestName: false, "allow " + AddonID: false,
	} {
		if StartedByBrowser(strings.Fields(args)) != want {
			t.Errorf("%q: want %v", args, want)
		}
	}
}
