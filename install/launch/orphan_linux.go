package launch

import (
	"os/exec"
	"syscall"
)

// endWithParent has the kernel end the browser if this process is killed. It comes after isolate.
func endWithParent(cmd *exec.Cmd) { cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM }
