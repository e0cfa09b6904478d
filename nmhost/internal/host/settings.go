package host

import (
	"context"
	"sync"

	"tabwire/internal/errs"
	"tabwire/internal/shell"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config"
	"tabwire/nmhost/internal/config/access"
	"tabwire/nmhost/internal/wire"
)

// settings is the host's view of config.toml.
type settings struct {
	file *config.Follower
	// syncing is held while the browser takes new settings, so that no call overtakes them.
	syncing chan struct{}
	synced  bool

	mu       sync.Mutex
	current  config.Settings
	problem  string
	everGood bool
}

func newSettings(path string) *settings {
	return &settings{file: config.NewFollower(path), syncing: make(chan struct{}, 1)}
}

// refresh rereads the file if it changed, and reports whether it had.
func (s *settings) refresh() bool {
	current, changed, err := s.file.Current()
	problem := ""
	if err != nil {
		problem = err.Error()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	changed = changed || problem != s.problem
	s.current, s.problem, s.everGood = current, problem, s.everGood || err == nil
	return changed
}

func (s *settings) get() (current config.Settings, problem string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current, s.problem
}

// Settings returns the last good settings.
func (h *Host) Settings() config.Settings {
	current, _ := h.settings.get()
	return current
}

// unusable is the error for every operation while the host has never seen a good file, since it cannot
// know which sites the user denied.
func (s *settings) unusable() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.everGood {
		return nil
	}
	return errs.Errorf(errs.InvalidInput, "%s", s.problem).WithHint("Ask the user to correct the settings file.")
}

// SyncSettings returns once the browser enforces the settings file as it is now.
func (h *Host) SyncSettings(ctx context.Context) error {
	s := h.settings
	select {
	case s.syncing <- struct{}{}:
		defer func() { <-s.syncing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !s.refresh() && s.synced {
		return nil
	}
	current, problem := s.get()
	h.LogLevel.Set(current.LogLevel)
	if problem != "" {
		h.Log.Error("settings", "problem", problem)
	}
	_, err := wire.Configure.Call(ctx, h.Browser, wire.Settings{
		Policy: current.Policy, Debugger: current.Debugger != "never", Trail: !current.TrailOff, Host: api.ThisRelease(), Problem: problem,
	})
	s.synced = err == nil
	h.pool.Purge(current.Policy.Allows)
	h.trails.Enforce(!current.TrailOff, current.Policy.Allows)
	return err
}

// decide stores a click in the popup. The browser learns of it like any other change of the file.
func (h *Host) decide(decision wire.Decision) error {
	store := config.Deny
	if decision.Allow {
		if err := h.requireNoWiderDenial(decision.Origin); err != nil {
			return err
		}
		store = config.Allow
	}
	if err := store(h.ConfigPath, decision.Origin); err != nil {
		return errs.Errorf(errs.InvalidInput, "%v", err)
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), api.DefaultTimeout)
		defer cancel()
		_ = h.SyncSettings(ctx) // The next call tries again.
	}()
	return nil
}

// requireNoWiderDenial names a rule that would keep an origin closed. Allowing lifts only the origin's own.
func (h *Host) requireNoWiderDenial(origin string) error {
	own, err := access.Parse(origin)
	if err != nil {
		return errs.Errorf(errs.InvalidInput, "%v", err)
	}
	for _, rule := range h.Settings().Policy.Deny {
		if rule != own && rule.Matches(origin) {
			return errs.Errorf(errs.NotAllowed, "This site stays closed, because %s is denied. To lift that, run:\nnmhost deny --remove %s",
				rule, shell.Quote(rule.String()))
		}
	}
	return nil
}
