//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// prepare hands over the pipes as descriptors 3 and 4, and puts the browser in a process group of its own.
func prepare(cmd *exec.Cmd, input, output *os.File) error {
	cmd.ExtraFiles = []*os.File{input, output}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func isDescendant(pid int, browser *os.Process) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == browser.Pid
}

func killAll(browser *os.Process) { _ = syscall.Kill(-browser.Pid, syscall.SIGKILL) }
