package listener

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// On reads /proc, since a container may have no lsof.
func On(_ context.Context, port int) (found []Process) {
	const listening = "0A"
	// isHeld has the port's sockets, and says whether a process was seen to hold each.
	isHeld := map[string]bool{}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		rows, _ := os.ReadFile(table)
		for row := range strings.Lines(string(rows)) {
			if fields := strings.Fields(row); len(fields) > 9 && fields[3] == listening && strings.HasSuffix(fields[1], fmt.Sprintf(":%04X", port)) {
				isHeld["socket:["+fields[9]+"]"] = false
			}
		}
	}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		if _, listens := isHeld[target]; listens {
			process := filepath.Dir(filepath.Dir(descriptor))
			folder, _ := os.Readlink(process + "/cwd")
			command, _ := os.ReadFile(process + "/cmdline")
			found, isHeld[target] = append(found, Process{folder, strings.Split(strings.TrimRight(string(command), "\x00"), "\x00")}), true
		}
	}
	for _, held := range isHeld {
		if !held {
			found = append(found, Process{})
		}
	}
	return found
}
