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
	"strings"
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
	// Family and Program are the kind of browser and its executable. Find fills in what is missing.
	Family  install.Family
	Program string
	// UserDataDir is a profile folder to keep. Without it the profile is temporary.
	UserDataDir string
	Headless    bool
	// Size is that of the window, or of the page if it is headless.
	Size Size
	// Env is the environment of the browser and its host, by default this process's.
	Env []string
	// Hosts lists the process ids of the home's hosts that answer.
	Hosts func(context.Context) []int
}

// A driver starts and steers the browsers of one family.
type driver interface {
	// setUp prepares the profile, and registers the home's host until release.
	setUp(home string) (release func(), err error)
	start(cmd *exec.Cmd, headless bool) error
	loadExtension(ctx context.Context, dir string, exited <-chan struct{}) error
	// fitPage gives the page the size that the window was asked to have.
	fitPage(ctx context.Context) error
	navigateBlankTab(ctx context.Context, url string) error
	// click presses the mouse in the tab that navigateBlankTab used.
	click(ctx context.Context, x, y int) error
	// hangUp asks the browser to exit.
	hangUp()
}

// Browser is a running browser. Close it, also when it has exited by itself.
type Browser struct {
	Headless bool

	cmd       *exec.Cmd
	driver    driver
	output    lastOutput
	exited    chan struct{}
	exitError error
	temporary string
}

// Find settles on the browser that the user named, or else on one that is installed.
func (o *Options) Find() (err error) {
	const advice = "name one with --browser-path or " + PathVariable
	named := o.Program
	// The variable is a standing choice, which asking for another family overrides.
	if usual := os.Getenv(PathVariable); named == "" && (o.Family == "" || o.Family == familyOf(usual)) {
		named = usual
	}
	if named == "" {
		o.Program = install.FindBrowser(o.Family)
	} else if o.Program, err = exec.LookPath(named); err != nil {
		return fmt.Errorf("cannot run the browser %q (%w); %s", named, errors.Unwrap(err), advice)
	}
	if o.Program == "" {
		wanted := map[install.Family]string{install.Chromium: "Chromium or Chrome", install.Firefox: "Firefox"}[o.Family]
		return fmt.Errorf("found no browser; install %s (launch cannot use a snap or flatpak), or %s",
			cmp.Or(wanted, "Chromium, Chrome or Firefox"), advice)
	}
	o.Family = cmp.Or(o.Family, familyOf(o.Program))
	return nil
}

func familyOf(program string) install.Family {
	if strings.Contains(strings.ToLower(filepath.Base(program)), "firefox") {
		return install.Firefox
	}
	return install.Chromium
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
	if b.Headless {
		opts.Size = cmp.Or(opts.Size, Size{Width: 1280, Height: 800})
	}
	b.driver = &chromium{profile: profile, size: opts.Size}
	if opts.Family == install.Firefox {
		b.driver = &firefox{profile: profile, size: opts.Size}
	}
	release, err := b.driver.setUp(opts.Home)
	if err != nil {
		return nil, err
	}
	defer release()

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	others := opts.Hosts(ctx)
	if err := b.spawn(opts); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", opts.Program, err)
	}
	if err := b.driver.loadExtension(ctx, opts.Family.ExtensionDir(opts.Home), b.exited); err != nil {
		return nil, b.explain("did not load the extension", err)
	}
	if b.Headless {
		_ = b.driver.fitPage(ctx) // Without it the size is only less exact.
	}
	isOurs := func(pid int) bool { return !slices.Contains(others, pid) && isDescendant(pid, b.cmd.Process) }
	if err := poll(ctx, b.exited, func() bool { return slices.ContainsFunc(opts.Hosts(ctx), isOurs) }); err != nil {
		return nil, b.explain("did not start the host "+install.BinaryPath(opts.Home), err)
	}
	return b, nil
}

// poll waits until done, for as long as the browser runs.
func poll(ctx context.Context, exited <-chan struct{}, done func() bool) error {
	for !done() {
		select {
		case <-time.After(25 * time.Millisecond):
		case <-exited:
			return errClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// writeIfMissing sets up a new profile, and leaves a kept one as its user has it.
func writeIfMissing(path, text string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

func unusableProfile(profile string, err error) error {
	return fmt.Errorf("cannot use %s as a profile folder: %w", profile, err)
}

func (b *Browser) spawn(opts Options) error {
	cmd := exec.Command(opts.Program)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = opts.Env, &b.output, stragglerDelay
	if err := b.driver.start(cmd, b.Headless); err != nil {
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
	if err := b.driver.navigateBlankTab(ctx, url); err != nil {
		return fmt.Errorf("cannot open %s: %w", url, err)
	}
	return nil
}

// Click presses the mouse at a point of the page that Open shows. The input is the browser's own, as a person's is.
func (b *Browser) Click(ctx context.Context, x, y int) error { return b.driver.click(ctx, x, y) }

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
	if b.driver != nil {
		b.driver.hangUp()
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
