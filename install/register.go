package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tabwire"
)

// A Registration is one place where a browser looks for the host.
type Registration struct {
	Browser  string
	Manifest string
	// Key is the registry key under HKEY_CURRENT_USER that names Manifest. Only Windows has one.
	Key string
	// Profile is the folder given as --user-data-dir, if any.
	Profile string
}

type hostManifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// ErrNotRegistered means that a browser has no manifest for the host at all.
var ErrNotRegistered = errors.New("the host is not registered")

// Registrations lists the places of every browser found and every profile given to Install that still exists.
func Registrations(home string) (list []Registration) {
	sys, err := thisSystem()
	if err == nil {
		list = sys.found(home)
	}
	for _, dir := range rememberedProfiles(home) {
		if exists(dir) && sys.os != "windows" {
			list = append(list, sys.ofProfile(home, dir)...)
		}
	}
	return list
}

// RegisterProfile registers the host for a browser that is about to start on the profile folder dir.
// Windows has one registration for all profiles: there, release gives it back to its former owner, and
// should be called as soon as the host runs.
func RegisterProfile(home, dir string) (release func(), err error) {
	sys, _ := thisSystem() // a profile's place doesn't depend on the user's home
	former := map[string]string{}
	release = func() {
		for key, manifest := range former {
			if manifest == "" {
				_ = deleteKey(key)
			} else {
				_ = writeKey(key, manifest)
			}
		}
	}
	for _, r := range sys.ofProfile(home, dir) {
		if _, seen := former[r.Key]; r.Key != "" && !seen {
			former[r.Key] = readKey(r.Key)
		}
		if _, err := r.write(home); err != nil {
			release()
			return nil, fmt.Errorf("cannot register with %s: %w", r.Browser, err)
		}
	}
	return release, nil
}

// Verify reads the registration as its browser would, and says why it doesn't lead to this home's binary.
func (r Registration) Verify(home string) error {
	manifest, err := r.read()
	switch {
	case err != nil:
		return err
	case !samePath(manifest.Path, BinaryPath(home)):
		return fmt.Errorf("%s starts %q, not %s", r.Manifest, manifest.Path, BinaryPath(home))
	case manifest.Name != tabwire.HostName || manifest.Type != "stdio" || manifest.Description == "":
		return fmt.Errorf("%s has a wrong name, type or description", r.Manifest)
	case !slices.Contains(manifest.AllowedOrigins, ExtensionOrigin()):
		return fmt.Errorf("%s does not allow the extension %s", r.Manifest, ExtensionID())
	}
	return nil
}

func (r Registration) read() (manifest hostManifest, err error) {
	path := r.Manifest
	if r.Key != "" {
		if path = readKey(r.Key); path == "" {
			return manifest, fmt.Errorf(`%w: HKCU\%s is missing`, ErrNotRegistered, r.Key)
		}
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest, fmt.Errorf("%w: %s is missing", ErrNotRegistered, path)
	} else if err != nil {
		return manifest, err
	}
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &manifest); err != nil {
		return manifest, fmt.Errorf("%s is not valid JSON in UTF-8: %w", path, err)
	}
	return manifest, nil
}

func (r Registration) write(home string) (changed bool, err error) {
	data, err := json.MarshalIndent(hostManifest{
		Name:           tabwire.HostName,
		Description:    "Tabwire's link between the browser and coding agents",
		Path:           BinaryPath(home),
		Type:           "stdio",
		AllowedOrigins: []string{ExtensionOrigin()},
	}, "", "  ")
	if err != nil {
		return false, err
	}
	changed, err = writeIfChanged(r.Manifest, append(data, '\n'), 0o644)
	if err == nil && r.Key != "" && readKey(r.Key) != r.Manifest {
		return true, writeKey(r.Key, r.Manifest)
	}
	return changed, err
}

// profilesFile lists the folders given as --user-data-dir, which nothing else would lead back to.
func profilesFile(home string) string { return filepath.Join(home, "bin", "profiles.json") }

func rememberedProfiles(home string) (dirs []string) {
	data, _ := os.ReadFile(profilesFile(home))
	_ = json.Unmarshal(data, &dirs) // a missing or damaged list is an empty one
	return dirs
}

// rememberProfile returns dir as an absolute path.
func rememberProfile(home, dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot use %s as a profile folder: %w", dir, err)
	}
	data, err := json.Marshal(appendNew(rememberedProfiles(home), dir))
	if err == nil {
		_, err = writeIfChanged(profilesFile(home), data, 0o600)
	}
	return dir, err
}
