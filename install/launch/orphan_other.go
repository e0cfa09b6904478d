//go:build !linux

package launch

import "os/exec"

// endWithParent can do nothing here: only Linux offers it.
func endWithParent(*exec.Cmd) {}
