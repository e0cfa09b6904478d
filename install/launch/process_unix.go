//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate puts the browser in a process group of its own.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// handOver passes the pipes as descriptors 3 and 4.
func handOver(cmd *exec.Cmd, input, output *os.File) error {
	cmd.ExtraFiles = []*os.File{input, output}
	return nil
}

func isDescendant(pid int, browser *os.Process) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == browser.Pid
}

func killAll(browser *os.Process) { _ = syscall.Kill(-browser.Pid, syscall.SIGKILL) }
