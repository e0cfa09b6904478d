package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"tabwire/install"
)

// chromium is driven over a pair of pipes, so it opens no port, and exits when they close.
type chromium struct {
	*protocol
	profile string
	isNew   bool
	size    Size
	opened  string
}

func (c *chromium) setUp(home string) (release func(), err error) {
	if err := os.MkdirAll(c.profile, 0o700); err != nil {
		return nil, unusableProfile(c.profile, err)
	}
	_, err = os.Stat(filepath.Join(c.profile, "Default", "Preferences"))
	c.isNew = err != nil
	return install.RegisterProfile(home, c.profile)
}

func (c *chromium) start(cmd *exec.Cmd, headless bool) error {
	cmd.Args = append(cmd.Args, arguments(c.profile, c.size, headless, os.Geteuid() == 0)...)
	// Crash reports would otherwise go to the everyday profile.
	cmd.Env = append(cmd.Environ(), "BREAKPAD_DUMP_LOCATION="+filepath.Join(c.profile, "Crash Reports"))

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
	c.protocol = overPipes(commands, replies)
	isolate(cmd)
	if err := handOver(cmd, theirInput, theirOutput); err != nil {
		return err
	}
	return cmd.Start()
}

func arguments(profile string, size Size, headless, root bool) []string {
	args := []string{
		"--user-data-dir=" + profile,
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		"--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		// On Windows, Chrome in an administrator's terminal and Edge under a compatibility layer would start themselves
		// anew, without the pipes.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
	}
	if size != (Size{}) {
		args = append(args, fmt.Sprintf("--window-size=%d,%d", size.Width, size.Height))
	}
	if headless {
		// Nobody could answer a keyring's prompt.
		args = append(args, "--headless", "--disable-gpu", "--password-store=basic", "--use-mock-keychain",
			fmt.Sprintf("--screen-info={%dx%d}", max(size.Width, 1920), max(size.Height, 1080)))
	}
	if root {
		args = append(args, "--no-sandbox") // Chromium won't start as root otherwise.
	}
	return append(args, "about:blank")
}

// loadExtension goes through DevTools, since branded Chrome ignores --load-extension.
func (c *chromium) loadExtension(ctx context.Context, dir string, _ <-chan struct{}) error {
	if c.isNew {
		_ = c.enterDeveloperMode(ctx) // A policy may forbid it, and only an upgrade needs it.
	}
	return c.call(ctx, "", "Extensions.loadUnpacked", fields{"path": dir}, nil)
}

// enterDeveloperMode lets an unpacked extension come back when it reloads itself after an upgrade. It uses the
// browser's own switch, since Windows and macOS reset this preference if anything else has written it.
func (c *chromium) enterDeveloperMode(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout/3)
	defer cancel()
	var tab struct{ TargetID string }
	if err := c.call(ctx, "", "Target.createTarget", fields{"url": "about:blank", "background": true}, &tab); err != nil {
		return err
	}
	defer func() { _ = c.call(ctx, "", "Target.closeTarget", fields{"targetId": tab.TargetID}, nil) }()
	session, err := c.attach(ctx, tab.TargetID)
	if err == nil {
		err = c.navigate(ctx, session, "chrome://extensions/")
	}
	if err != nil {
		return err
	}
	const flip = "chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})"
	return c.call(ctx, session, "Runtime.evaluate", fields{"expression": flip, "awaitPromise": true}, nil)
}

// fitPage grows the window by its toolbars. An older browser lacks the call, and leaves the page that much smaller.
func (c *chromium) fitPage(ctx context.Context) error {
	tab, err := c.blankTab(ctx)
	if err != nil {
		return err
	}
	var window struct{ WindowID int }
	if err := c.call(ctx, "", "Browser.getWindowForTarget", fields{"targetId": tab}, &window); err != nil {
		return err
	}
	return c.call(ctx, "", "Browser.setContentsSize", fields{"windowId": window.WindowID, "width": c.size.Width, "height": c.size.Height}, nil)
}

func (c *chromium) hangUp() { c.quit("Browser.close") }
