// Package home says where Tabwire keeps its files.
package home

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Dir is the absolute path of a Tabwire home.
type Dir string

// Find returns the home of a front end: TABWIRE_HOME, else the home that this binary is installed in,
// else ~/.tabwire. XDG and temp variables play no part, because browsers and MCP clients each start
// their children with a different environment.
func Find() (Dir, error) {
	if dir := os.Getenv("TABWIRE_HOME"); dir != "" {
		abs, err := filepath.Abs(dir)
		return Dir(abs), err
	}
	if dir, ok := ofExecutable(); ok {
		return dir, nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find your home folder (%w); set TABWIRE_HOME", err)
	}
	return Dir(filepath.Join(user, ".tabwire")), nil
}

// FindForHost prefers the binary's own place, since a browser's environment may name another home
// than the one whose extension it loaded.
func FindForHost() (Dir, error) {
	if dir, ok := ofExecutable(); ok {
		return dir, nil
	}
	return Find()
}

func ofExecutable() (Dir, bool) {
	exe, err := os.Executable()
	if err != nil {
		return "", false
	}
	if resolved, err := filepath.EvalSymlinks(exe); err == nil {
		exe = resolved
	}
	bin := filepath.Dir(exe)
	dir := Dir(filepath.Dir(bin))
	_, err = os.Stat(dir.join("extension", "background.js"))
	return dir, err == nil && filepath.Base(bin) == "bin"
}

// Run is the folder of the hosts' sockets.
func (d Dir) Run() string { return d.join("run") }

// Socket is where the host of a browser profile listens.
func (d Dir) Socket(profile string) string { return d.join("run", profile+".sock") }

// Servers is the folder of the locks by which `nmhost dev` claims its ports.
func (d Dir) Servers() string { return d.join("servers") }

// Logs is the folder of the hosts' own logs.
func (d Dir) Logs() string { return d.join("logs") }

// Config is the settings file.
func (d Dir) Config() string { return d.join("config.toml") }

// Journal is the journal's database.
func (d Dir) Journal() string { return d.join("journal.db") }

// Token is the file that holds the token of `nmhost serve`.
func (d Dir) Token() string { return d.join("token") }

// Certificate is the file that holds the key and certificate which `nmhost serve --tls` made.
func (d Dir) Certificate() string { return d.join("serve.pem") }

// TagSecret is the file from which the script tag's key and its pages' ids derive.
func (d Dir) TagSecret() string { return d.join("tag-secret") }

func (d Dir) join(parts ...string) string {
	return filepath.Join(append([]string{string(d)}, parts...)...)
}

// Binary is the installed nmhost.
func (d Dir) Binary() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(string(d), "bin", "nmhost.exe")
	}
	return filepath.Join(string(d), "bin", "nmhost")
}
