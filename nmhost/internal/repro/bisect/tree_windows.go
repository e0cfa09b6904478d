package bisect

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// shellCommand spells the command line itself, since cmd does not read the quoting of other programs.
func shellCommand(line string) *exec.Cmd {
	command := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	detach(command)
	command.SysProcAttr.CmdLine = `cmd /d /s /c "` + line + `"`
	return command
}

// detach keeps Ctrl-C from a command, so that it comes to us alone.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// startTree starts a command in a job object, which all that it leads to joins, and gives the means to end them.
func startTree(command *exec.Cmd) (endAll func(), err error) {
	object, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	endAll = func() { _ = errors.Join(windows.TerminateJobObject(object, 1), windows.CloseHandle(object)) }
	if err = command.Start(); err == nil {
		var assignErr error
		err = command.Process.WithHandle(func(handle uintptr) { assignErr = windows.AssignProcessToJobObject(object, windows.Handle(handle)) })
		if err = errors.Join(err, assignErr); err != nil {
			_ = errors.Join(command.Process.Kill(), command.Wait())
		}
	}
	if err != nil {
		endAll()
		return nil, err
	}
	return endAll, nil
}
