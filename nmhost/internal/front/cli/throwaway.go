package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"tabwire/install/launch"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/home"
	"tabwire/nmhost/internal/ipc/client"
)

// withThrowaway runs use with a browser in a home of its own, where no other client's call can land.
// With keepSettings, it allows and masks what the user's browsers do.
func (a *app) withThrowaway(ctx context.Context, options launch.Options, keepSettings bool, use func(context.Context, api.Caller, *launch.Browser) error) (err error) {
	dir, err := os.MkdirTemp("", "tabwire-home-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	apart := *a
	apart.home, apart.client = home.Dir(dir), client.New(home.Dir(dir))
	options.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "TABWIRE_HOME=") || !keepSettings && strings.HasPrefix(variable, "TABWIRE_")
	})
	if keepSettings {
		settings, err := os.ReadFile(a.home.Config())
		if err == nil {
			err = os.WriteFile(apart.home.Config(), settings, 0o600)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return apart.withBrowser(ctx, options, func(ctx context.Context, browser *launch.Browser) error { return use(ctx, apart.client, browser) })
}
