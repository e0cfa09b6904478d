package launch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"tabwire/install"
)

// chromium is driven over a pair of pipes, so it opens no port, and exits when they close.
type chromium struct {
	*devtools
	profile string
}

func (c *chromium) setUp(home string) (release func(), err error) {
	// Outside developer mode, an unpacked extension that reloads itself after an upgrade does not come back.
	const developerMode = `{"extensions":{"ui":{"developer_mode":true}}}`
	if err := writeIfMissing(filepath.Join(c.profile, "Default", "Preferences"), developerMode); err != nil {
		return nil, unusableProfile(c.profile, err)
	}
	return install.RegisterProfile(home, c.profile)
}

func (c *chromium) start(cmd *exec.Cmd, headless bool) error {
	cmd.Args = append(cmd.Args, arguments(c.profile, headless, os.Geteuid() == 0)...)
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
	c.devtools = newDevtools(commands, replies)
	isolate(cmd)
	if err := handOver(cmd, theirInput, theirOutput); err != nil {
		return err
	}
	return cmd.Start()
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

// loadExtension goes through DevTools, since branded Chrome ignores --load-extension.
func (c *chromium) loadExtension(ctx context.Context, dir string, _ <-chan struct{}) error {
	return c.call(ctx, "", "Extensions.loadUnpacked", fields{"path": dir}, nil)
}

func (c *chromium) hangUp() {
	if c.devtools != nil {
		c.devtools.hangUp()
	}
}
