// Package dev runs a dev server unchanged, and copies its output to the browsers.
//
// The server keeps this process's input, terminal and process group, so keys and job control need no help.
// Only its output takes a detour.
package dev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/dev/output"
	"tabwire/nmhost/internal/ipc/client"
)

const (
	// lingerTime bounds the wait for the last output, since what the server left running may hold its streams open.
	lingerTime = 500 * time.Millisecond
	// portPatience is how long a server may take to print its address before the user is told that it has not.
	portPatience = 30 * time.Second
)

// Ending is how a server ended, other than with status 0.
type Ending struct {
	code   int
	signal syscall.Signal
}

func (e Ending) Error() string {
	if e.signal != 0 {
		return "The dev server was ended by a signal: " + e.signal.String()
	}
	return fmt.Sprintf("The dev server exited with status %d", e.code)
}

// Repeat ends this process by the server's signal where it can, and otherwise returns the exit code.
func (e Ending) Repeat() int {
	if e.signal == 0 {
		return e.code
	}
	raise(e.signal)
	return 128 + int(e.signal)
}

// Run returns once the command has ended. With port 0, PORT and the output name the port. serving is told the ports again and again.
func Run(ctx context.Context, browsers *client.Client, serving func(ports []int), port int, command []string) error {
	variable, err := strconv.ParseUint(os.Getenv("PORT"), 10, 16)
	if err != nil {
		variable = 0
	}
	feed := startFeed(context.WithoutCancel(ctx), browsers, serving, output.NewPorts(port, int(variable)))
	defer feed.close()
	streams, err := openStreams()
	if err != nil {
		return fmt.Errorf("cannot read the server's output: %w", err)
	}
	server := exec.Command(command[0], command[1:]...)
	server.Stdin, server.Stdout, server.Stderr = os.Stdin, streams[0].inlet, streams[len(streams)-1].inlet
	signals := catchSignals()
	if err := server.Start(); err != nil {
		return notStarted(err)
	}
	var copying, reading sync.WaitGroup
	for _, stream := range streams {
		_ = stream.inlet.Close()
		copying.Go(stream.copy)
		reading.Go(func() { stream.tap.Read(feed) })
	}
	defer time.AfterFunc(portPatience, func() {
		if len(feed.knownPorts()) == 0 {
			fmt.Fprintln(os.Stderr, "nmhost: the server has printed no local URL, so no tab gets its output yet. --port names the port.")
		}
	}).Stop()

	stop := passSignals(signals, server.Process, streams)
	err = server.Wait()
	stop()
	drain(&copying, streams, signals)
	for _, stream := range streams {
		stream.tap.Close()
	}
	reading.Wait()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		return err
	}
	ending, level := Ending{code: server.ProcessState.ExitCode()}, api.LevelError
	if status, ok := server.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		ending.signal = status.Signal()
	}
	if ctx.Err() != nil || ending.signal == syscall.SIGINT { // The user asked for it.
		level = api.LevelLog
	}
	feed.Add(api.ServerMessage{Time: time.Now().UnixMilli(), Level: level, Text: ending.Error()})
	return ending
}

// notStarted answers as a shell does.
func notStarted(err error) Ending {
	fmt.Fprintln(os.Stderr, "nmhost: cannot start the server:", plaintext.Printable(err.Error()))
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return Ending{code: 127}
	}
	return Ending{code: 126}
}

// drain waits for the output's end. Time spent on a slow reader does not count, until a signal comes.
func drain(copying *sync.WaitGroup, streams []*stream, signals <-chan os.Signal) {
	const step = lingerTime / 50
	copied := make(chan struct{})
	go func() { copying.Wait(); close(copied) }()
	for left, hurry := lingerTime, false; left > 0; {
		select {
		case <-copied:
			return
		case <-signals:
			hurry = true
		case <-time.After(step):
			if hurry || !streams[0].writing.Load() && !streams[len(streams)-1].writing.Load() {
				left -= step
			}
		}
	}
}
