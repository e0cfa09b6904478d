package config

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"sync"
	"time"

	"tabwire/internal/textfile"
)

// Follower keeps up with the settings file. It is safe for concurrent use.
type Follower struct {
	path string

	mu       sync.Mutex
	settings Settings
	err      error
	started  bool
	seen     fs.FileInfo // nil for a missing file
	settled  bool        // any later write is sure to differ from seen
}

// NewFollower follows the file at path, which need not exist.
func NewFollower(path string) *Follower {
	return &Follower{path: path, settings: closed()}
}

// Current returns the settings in effect, whose slices are shared and must not be changed. changed is true
// for the first call, and for the one call that finds new values. While the file is broken, every call
// returns the error with the last good settings, or, if there were none, with settings that open no site.
func (f *Follower) Current() (settings Settings, changed bool, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()

	now := time.Now()
	info, statErr := os.Stat(f.path)
	known := statErr == nil || errors.Is(statErr, fs.ErrNotExist)
	if known && f.settled && sameVersion(f.seen, info) {
		return f.settings, false, f.err
	}

	changed, f.started = !f.started, true
	text, err := textfile.Read(f.path)
	f.seen, f.settled = info, known && err == nil && isSettled(info, now)
	if err == nil {
		var report Report
		if report, err = resolve(f.path, text, overrides{variables: true}); err == nil {
			changed = changed || !reflect.DeepEqual(f.settings, report.Settings)
			f.settings = report.Settings
		}
	}
	f.err = err
	return f.settings, changed, err
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// isSettled reports whether the file system's clock has moved on from the file's time. Until it has, a
// second write of the same size would look the same to a stat, so the file has to be read each time.
func isSettled(info fs.FileInfo, now time.Time) bool {
	if info == nil {
		return true
	}
	tick := 50 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 { // FAT and HFS+ keep whole seconds.
		tick = 2*time.Second + tick
	}
	return now.Sub(info.ModTime()).Abs() > tick
}
