//go:build unix && !linux

package bisect

import (
	"fmt"
	"os/exec"
	"strings"
)

// processes asks the ps of macOS, whose -E adds the environment to the command.
func processes(mark string) (all []process) {
	command := exec.Command("/bin/ps", "-AEww", "-o", "pid=,ppid=,pgid=,state=,command=")
	detach(command)
	out, _ := command.Output()
	for line := range strings.Lines(string(out)) {
		p, state := process{marked: strings.Contains(line, mark)}, ""
		if _, err := fmt.Sscan(line, &p.pid, &p.parent, &p.group, &state); err == nil && state[0] != 'Z' {
			all = append(all, p)
		}
	}
	return all
}
