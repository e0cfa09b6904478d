package bisect

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"tabwire/internal/plaintext"
)

const (
	tailBytes = 2000
	tailLines = 12
)

// job is a shell command with all that it starts.
type job struct {
	command *exec.Cmd
	// exited is closed when the shell has ended.
	exited chan struct{}
	// stop ends every process, and gives the end of their output.
	stop func() string
}

func startJob(line, folder string, variables []string) (*job, error) {
	// With a pipe of exec's own, Wait would also wait for whatever the shell left running.
	outlet, inlet, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer inlet.Close()
	command := shellCommand(line)
	runIn(folder, command)
	command.Env, command.Stdout, command.Stderr = append(command.Env, variables...), inlet, inlet
	endAll, err := startTree(command)
	if err != nil {
		_ = outlet.Close()
		return nil, err
	}
	j, output, drained := &job{command: command, exited: make(chan struct{})}, new(tail), make(chan struct{})
	go func() {
		defer close(j.exited)
		_ = command.Wait()
	}()
	go func() {
		defer close(drained)
		defer outlet.Close()
		_, _ = io.Copy(output, outlet)
	}()
	j.stop = sync.OnceValue(func() string {
		endAll()
		select {
		case <-drained:
		case <-time.After(time.Second): // Another user's process, as under sudo, may still hold the pipe.
		}
		return output.String()
	})
	return j, nil
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	data  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(len(t.data)-tailBytes, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var lines []string
	for line := range strings.Lines(string(t.data)) {
		if line = plaintext.Drawn(line); line != "" {
			lines = append(lines, line)
		}
	}
	return plaintext.Printable(strings.Join(lines[max(len(lines)-tailLines, 0):], "\n"))
}
