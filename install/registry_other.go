//go:build !windows

package install

import "errors"

// Only registrations on Windows have a registry key.

func readKey(string) string { return "" }

func writeKey(string, string) error { return errors.ErrUnsupported }

func deleteKey(string) error { return errors.ErrUnsupported }
