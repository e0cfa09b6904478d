//go:build !linux

package listener

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
)

// On asks the lsof and ps of macOS. Windows has neither, and so shows no process.
func On(ctx context.Context, port int) (found []Process) {
	output := func(program string, args ...string) string {
		command := exec.CommandContext(ctx, program, args...)
		command.Env = []string{"LC_ALL=en_US.UTF-8"} // Otherwise lsof escapes what is not ASCII.
		out, _ := command.Output()
		return string(out)
	}
	for pid := range strings.FieldsSeq(output("/usr/sbin/lsof", "-nPt", "-iTCP:"+strconv.Itoa(port), "-sTCP:LISTEN")) {
		_, folder, _ := strings.Cut(output("/usr/sbin/lsof", "-a", "-p", pid, "-d", "cwd", "-Fn"), "\nn")
		found = append(found, Process{strings.TrimSuffix(folder, "\n"), strings.Fields(output("/bin/ps", "-ww", "-o", "args=", "-p", pid))})
	}
	return found
}
