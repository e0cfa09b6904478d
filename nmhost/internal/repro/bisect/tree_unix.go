//go:build unix

package bisect

import (
	"crypto/rand"
	"os/exec"
	"syscall"
	"time"
)

// grace is how long processes get to end by themselves.
const grace = 3 * time.Second

// process is one that still runs.
type process struct {
	pid, parent, group int
	// marked says that it has a job's mark in its environment.
	marked bool
}

func shellCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// detach takes a command off the terminal, so that Ctrl-C comes to us alone, and a prompt fails instead of hanging.
func detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// startTree starts a command, and gives the means to end all that it leads to. A process group is not enough:
// task runners give each child its own, and a daemon has no parent either.
func startTree(command *exec.Cmd) (endAll func(), err error) {
	mark := "TABWIRE_BISECT_JOB=" + rand.Text()
	command.Env = append(command.Env, mark)
	detach(command)
	if err := command.Start(); err != nil {
		return nil, err
	}
	return func() {
		leader := command.Process.Pid
		if command.Process.Signal(syscall.Signal(0)) != nil && syscall.Kill(leader, 0) == nil {
			leader = -1 // The shell has ended, and its id is another's by now.
		}
		tree := descendants(leader, mark, nil)
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			told := map[int]bool{}
			for end := time.Now().Add(grace); len(tree) > 0 && time.Now().Before(end); tree = descendants(leader, mark, tree) {
				for pid := range tree {
					if !told[pid] {
						_, told[pid] = syscall.Kill(pid, signal), true
					}
				}
				time.Sleep(poll / 2)
			}
		}
		_ = command.Process.Kill() // In case the processes could not be listed.
	}, nil
}

// descendants finds those that are marked, in the leader's group or known from a moment ago, and their children.
func descendants(leader int, mark string, known map[int]bool) map[int]bool {
	all, tree := processes(mark), map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range all {
			if !tree[p.pid] && (p.marked || p.group == leader || known[p.pid] || tree[p.parent]) {
				tree[p.pid], grew = true, true
			}
		}
	}
	return tree
}
