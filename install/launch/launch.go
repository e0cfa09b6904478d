// Package launch starts a browser of Tabwire's own, with the extension loaded.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"tabwire/install"
)

// PathVariable names the browser when Options.Program doesn't.
const PathVariable = "TABWIRE_BROWSER_PATH"

const (
	startTimeout = 30 * time.Second
	closeTimeout = 5 * time.Second
	// stragglerDelay is how long the browser's children, the host among them, get to follow it out.
	stragglerDelay = 2 * time.Second
)

// Options describe the browser to start.
type Options struct {
	// Home is a Tabwire home whose files are written.
	Home string
	// Program is the browser's executable, as Find returns it.
	Program string
	// UserDataDir is a profile folder to keep. Without it the profile is temporary.
	UserDataDir string
	Headless    bool
	// Env is the environment of the browser and its host, by default this process's.
	Env []string
	// Hosts lists the process ids of the home's hosts that answer.
	Hosts func(context.Context) []int
}

// Browser is a running browser. Close it, also when it has exited by itself.
type Browser struct {
	Headless bool

	cmd       *exec.Cmd
	devtools  *devtools
	output    lastOutput
	exited    chan struct{}
	exitError error
	temporary string
}

// Find returns the executable of the browser that the user named, or else of one that is installed.
func Find(named string) (string, error) {
	const advice = "name a Chromium-family browser with --browser-path or " + PathVariable
	if named = cmp.Or(named, os.Getenv(PathVariable)); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("cannot run the browser %q (%w); %s", named, errors.Unwrap(err), advice)
		}
		return path, nil
	}
	if path := install.FindBrowser(); path != "" {
		return path, nil
	}
	return "", errors.New("found no browser; install Chromium or Chrome (not as a snap or flatpak), or " + advice)
}

// Start returns once the browser shows a blank tab and its host answers. Only from then on does the
// extension capture what a page does while it boots.
func Start(ctx context.Context, opts Options) (_ *Browser, err error) {
	b := &Browser{Headless: opts.Headless || !hasDisplay(), exited: make(chan struct{})}
	defer func() {
		if err != nil {
			_ = b.Close()
		}
	}()
	if opts.UserDataDir == "" {
		if b.temporary, err = os.MkdirTemp("", "tabwire-profile-"); err != nil {
			return nil, err
		}
	}
	profile, err := filepath.Abs(cmp.Or(opts.UserDataDir, b.temporary))
	if err != nil {
		return nil, err
	}
	if err := startInDeveloperMode(profile); err != nil {
		return nil, fmt.Errorf("cannot use %s as a profile folder: %w", profile, err)
	}
	release, err := install.RegisterProfile(opts.Home, profile)
	if err != nil {
		return nil, err
	}
	defer release()

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	others := opts.Hosts(ctx)
	if err := b.spawn(opts, profile); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", opts.Program, err)
	}
	// Branded Chrome ignores --load-extension.
	if err := b.devtools.call(ctx, "", "Extensions.loadUnpacked", fields{"path": install.ExtensionDir(opts.Home)}, nil); err != nil {
		return nil, b.explain("did not load the extension", err)
	}
	isOurs := func(pid int) bool { return !slices.Contains(others, pid) && isDescendant(pid, b.cmd.Process) }
	for !slices.ContainsFunc(opts.Hosts(ctx), isOurs) {
		select {
		case <-time.After(25 * time.Millisecond):
		case <-b.exited:
			return nil, b.explain("did not start the host", errClosed)
		case <-ctx.Done():
			return nil, b.explain("did not start the host "+install.BinaryPath(opts.Home), ctx.Err())
		}
	}
	return b, nil
}

// startInDeveloperMode sets up a new profile. Outside developer mode, an unpacked extension that reloads
// itself after an upgrade does not come back.
func startInDeveloperMode(profile string) error {
	preferences := filepath.Join(profile, "Default", "Preferences")
	if _, err := os.Stat(preferences); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(preferences), 0o700); err != nil {
		return err
	}
	return os.WriteFile(preferences, []byte(`{"extensions":{"ui":{"developer_mode":true}}}`), 0o600)
}

func (b *Browser) spawn(opts Options, profile string) error {
	cmd := exec.Command(opts.Program, arguments(profile, b.Headless, os.Geteuid() == 0)...)
	cmd.Env = opts.Env
	// Crash reports would otherwise go to the everyday profile.
	cmd.Env = append(cmd.Environ(), "BREAKPAD_DUMP_LOCATION="+filepath.Join(profile, "Crash Reports"))
	cmd.Stderr = &b.output
	cmd.WaitDelay = stragglerDelay

	theirInput, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = theirInput.Close() }()
	replies, theirOutput, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer func() { _ = theirOutput.Close() }()
	b.devtools = newDevtools(commands, replies)
	if err := prepare(cmd, theirInput, theirOutput); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd = cmd
	go func() {
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			b.exitError = err
		}
		close(b.exited)
	}()
	return nil
}

func arguments(profile string, headless, root bool) []string {
	args := []string{
		"--user-data-dir=" + profile,
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		"--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	}
	if headless {
		// Nobody could answer a keyring's prompt.
		args = append(args, "--headless", "--disable-gpu", "--password-store=basic", "--use-mock-keychain")
	}
	if root {
		args = append(args, "--no-sandbox") // Chromium won't start as root otherwise.
	}
	return append(args, "about:blank")
}

func hasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

func (b *Browser) explain(what string, err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted while the browser was starting")
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("gave up after %s", startTimeout)
	case errors.Is(err, errClosed):
		select { // Its last words may still be on their way.
		case <-b.exited:
		case <-time.After(closeTimeout):
		}
	}
	return fmt.Errorf("%s %s: %w. Check that the profile is not in use, or name another browser with --browser-path%s",
		b.cmd.Path, what, err, b.output.quote())
}

// Open shows url in the first tab, and returns when its document has begun to load.
func (b *Browser) Open(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := b.devtools.navigateBlankTab(ctx, url); err != nil {
		return fmt.Errorf("cannot open %s: %w", url, err)
	}
	return nil
}

// Wait returns when the browser exits or ctx ends, with an error only if the browser crashed.
func (b *Browser) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-b.exited:
		if b.exitError != nil {
			return fmt.Errorf("the browser ended with %w%s", b.exitError, b.output.quote())
		}
	}
	return nil
}

// Close ends the browser and everything it started, and removes a temporary profile.
func (b *Browser) Close() error {
	if b.devtools != nil {
		b.devtools.hangUp()
	}
	if b.cmd != nil {
		select {
		case <-b.exited:
		case <-time.After(closeTimeout):
		}
		killAll(b.cmd.Process)
		<-b.exited
	}
	return os.RemoveAll(b.temporary)
}
