package install

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"tabwire"
)

const manifestName = tabwire.HostName + ".json"

// A browser is one product, and where each system keeps it.
type browser struct {
	name     string
	firefox  bool
	commands []string // on the PATH
	linux    string   // user data, under the config folder
	mac      []string // user data, then other folders whose manifests it may read, under Application Support
	macApp   string
	windows  string // holds "User Data" and Application\<exe>, under LocalAppData or Program Files
	exe      string
	key      string // under HKCU\Software
}

// browsers is in the order in which launch prefers them.
func browsers() []browser {
	const chrome, chromeKey = "Google/Chrome", `Google\Chrome`
	return []browser{
		{
			name: "Chromium", commands: []string{"chromium", "chromium-browser"}, linux: "chromium",
			mac: []string{"Chromium"}, macApp: "Chromium", windows: "Chromium", exe: "chrome.exe", key: "Chromium",
		},
		{
			name: "Chrome", commands: []string{"google-chrome", "google-chrome-stable"}, linux: "google-chrome",
			mac: []string{chrome}, macApp: "Google Chrome", windows: chrome, exe: "chrome.exe", key: chromeKey,
		},
		{
			name: "Chrome Beta", commands: []string{"google-chrome-beta"}, linux: "google-chrome-beta",
			mac: []string{"Google/Chrome Beta"}, macApp: "Google Chrome Beta",
			windows: "Google/Chrome Beta", exe: "chrome.exe", key: chromeKey,
		},
		{
			name: "Chrome Canary", mac: []string{"Google/Chrome Canary"}, macApp: "Google Chrome Canary",
			windows: "Google/Chrome SxS", exe: "chrome.exe", key: chromeKey,
		},
		{
			name: "Chrome for Testing", linux: "google-chrome-for-testing",
			mac: []string{"Google/Chrome for Testing", "Google/ChromeForTesting"}, macApp: "Google Chrome for Testing",
		},
		{
			name: "Edge", commands: []string{"microsoft-edge", "microsoft-edge-stable"}, linux: "microsoft-edge",
			mac: []string{"Microsoft Edge"}, macApp: "Microsoft Edge",
			windows: "Microsoft/Edge", exe: "msedge.exe", key: `Microsoft\Edge`,
		},
		{
			name: "Brave", commands: []string{"brave-browser", "brave"}, linux: "BraveSoftware/Brave-Browser",
			mac: []string{"BraveSoftware/Brave-Browser", chrome}, macApp: "Brave Browser",
			windows: "BraveSoftware/Brave-Browser", exe: "brave.exe", key: chromeKey,
		},
		{
			name: "Vivaldi", commands: []string{"vivaldi", "vivaldi-stable"}, linux: "vivaldi",
			mac: []string{"Vivaldi"}, macApp: "Vivaldi", windows: "Vivaldi", exe: "vivaldi.exe", key: chromeKey,
		},
		{name: "Arc", mac: []string{"Arc/User Data"}},
		firefoxBrowser(),
	}
}

// firefoxBrowser stands for every edition, as they all read the same manifest.
func firefoxBrowser() browser {
	return browser{
		name: "Firefox", firefox: true, commands: []string{"firefox", "firefox-esr", "firefox-developer-edition"},
		mac: []string{"Firefox"}, macApp: "Firefox", windows: "Mozilla Firefox", exe: "firefox.exe", key: "Mozilla",
	}
}

func (b browser) family() Family {
	if b.firefox {
		return Firefox
	}
	return Chromium
}

// A system is what the places of browsers depend on. Tests describe other systems than the one they run on.
type system struct {
	os       string
	userHome string
	getenv   func(string) string
	lookPath func(string) (string, error)
}

func thisSystem() (system, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		err = fmt.Errorf("cannot look for browsers (%w); name a profile with --user-data-dir", err)
	}
	return system{os: runtime.GOOS, userHome: user, getenv: os.Getenv, lookPath: exec.LookPath}, err
}

// dataDirs lists the browser's user data folder first, and nothing if it doesn't exist for this system.
func (s system) dataDirs(b browser) (dirs []string) {
	switch {
	case s.os == "darwin":
		for _, dir := range b.mac {
			dirs = append(dirs, filepath.Join(s.userHome, "Library", "Application Support", dir))
		}
	case b.firefox && s.os == "windows":
		dirs = append(dirs, filepath.Join(s.getenv("APPDATA"), "Mozilla", "Firefox"))
	case b.firefox:
		dirs = append(dirs, filepath.Join(s.userHome, ".mozilla"))
	case s.os == "windows":
		if b.windows != "" {
			dirs = append(dirs, filepath.Join(s.getenv("LOCALAPPDATA"), b.windows, "User Data"))
		}
	case b.linux != "":
		config := cmp.Or(s.getenv("XDG_CONFIG_HOME"), filepath.Join(s.userHome, ".config"))
		dirs = append(dirs, filepath.Join(config, b.linux))
	}
	return dirs
}

// program returns the browser's executable, or "" if there is none that can start a host.
func (s system) program(b browser) string {
	candidates := slices.Clone(b.commands)
	switch {
	case s.os == "darwin" && b.macApp != "":
		executable := b.macApp
		if b.firefox {
			executable = "firefox"
		}
		for _, root := range []string{"/", s.userHome} {
			candidates = append(candidates, filepath.Join(root, "Applications", b.macApp+".app/Contents/MacOS", executable))
		}
	case s.os == "windows" && b.exe != "":
		folder := "Application"
		if b.firefox {
			folder = ""
		}
		for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
			if root := s.getenv(variable); root != "" {
				candidates = append(candidates, filepath.Join(root, b.windows, folder, b.exe))
			}
		}
	}
	for _, candidate := range candidates {
		if path, err := s.lookPath(candidate); err == nil && !isConfined(path) {
			return path
		}
	}
	return ""
}

// FindBrowser returns the executable of an installed browser that can start a host, or "". An empty family
// stands for any.
func FindBrowser(family Family) string {
	sys, _ := thisSystem() // most browsers are found without the user's home
	for _, b := range browsers() {
		if path := sys.program(b); path != "" && (family == "" || family == b.family()) {
			return path
		}
	}
	return ""
}

// found lists the registrations of the browsers that are installed, or have been run.
func (s system) found(home string) (list []Registration) {
	for _, b := range browsers() {
		if dirs := s.dataDirs(b); len(dirs) > 0 && (exists(dirs[0]) || s.program(b) != "") {
			list = append(list, s.ofBrowser(home, b)...)
		}
	}
	return list
}

func (s system) ofBrowser(home string, b browser) (list []Registration) {
	for _, dir := range s.dataDirs(b) {
		r := Registration{Browser: b.name, Family: b.family(), Manifest: manifestIn(dir)}
		switch {
		case b.firefox && s.os == "darwin":
			r.Manifest = manifestIn(filepath.Join(filepath.Dir(dir), "Mozilla"))
		case b.firefox && s.os != "windows":
			r.Manifest = filepath.Join(dir, "native-messaging-hosts", manifestName)
		case s.os == "windows":
			r.Manifest = windowsManifest(home, r.Family)
			r.Key = `Software\` + b.key + `\NativeMessagingHosts\` + tabwire.HostName
		}
		list = append(list, r)
	}
	return list
}

// windowsManifest is the file that the registry names.
func windowsManifest(home string, family Family) string {
	if family == Firefox {
		return filepath.Join(home, "bin", "firefox."+manifestName)
	}
	return filepath.Join(home, "bin", manifestName)
}

// ofProfile lists what a browser started with --user-data-dir reads. On Windows that is the registry,
// whatever the profile.
func (s system) ofProfile(home, dir string) []Registration {
	if s.os == "windows" {
		return slices.DeleteFunc(s.found(home), func(r Registration) bool { return r.Family == Firefox })
	}
	return []Registration{{Browser: "the profile in " + dir, Family: Chromium, Manifest: manifestIn(dir), Profile: dir}}
}

func manifestIn(dataDir string) string {
	return filepath.Join(dataDir, "NativeMessagingHosts", manifestName)
}
