package bisect

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
)

// processes reads /proc, since a container may have no ps.
func processes(mark string) (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		p, state := process{pid: pid}, ""
		if _, err := fmt.Sscan(string(afterName), &state, &p.parent, &p.group); err != nil || state == "Z" {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		p.marked = bytes.Contains(environment, []byte(mark))
		all = append(all, p)
	}
	return all
}
