package launch

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// isolate has nothing to do: the browser ends its own children.
func isolate(*exec.Cmd) {}

// handOver names the pipes' handles on the command line, since Windows has no descriptors 3 and 4.
func handOver(cmd *exec.Cmd, input, output *os.File) error {
	handles := []syscall.Handle{syscall.Handle(input.Fd()), syscall.Handle(output.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return nil
}

// isDescendant has no process group to go by, so any host that is new counts.
func isDescendant(int, *os.Process) bool { return true }

// killAll ends the main process, which the others follow.
func killAll(browser *os.Process) { _ = browser.Kill() }
