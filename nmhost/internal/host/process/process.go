// Package process is the process that a browser starts: it joins the native port, a host and a socket,
// and ends when the browser closes the port.
package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/home"
	"tabwire/nmhost/internal/host"
	"tabwire/nmhost/internal/host/native"
	"tabwire/nmhost/internal/ipc/handler"
	"tabwire/nmhost/internal/ipc/onethread"
	"tabwire/nmhost/internal/ipc/socket"
	"tabwire/nmhost/internal/wire"
)

const (
	// predecessorWait is how long a browser lets a host live after closing its port, and a little more.
	predecessorWait = 2500 * time.Millisecond
	// watchEvery paces the look at the settings file and the socket between calls.
	watchEvery = 500 * time.Millisecond
)

type process struct {
	home     home.Dir
	link     *native.Link
	host     *host.Host
	addTasks host.AddTasks
	serving  sync.WaitGroup
}

// Main runs the host on standard input and output, and returns the exit code.
func Main(addTasks host.AddTasks) int {
	dir, err := home.FindForHost()
	if err == nil {
		err = run(dir, addTasks)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "nmhost:", err)
		return 1
	}
	return 0
}

func run(dir home.Dir, addTasks host.AddTasks) error {
	// Without this, a write to the closed port would end the process before it removes its socket.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	p := &process{home: dir, link: native.NewLink(), addTasks: addTasks}
	ended := make(chan error, 1)
	go func() {
		ended <- p.link.Serve(onethread.Stdin(), os.Stdout, func(method string, params json.RawMessage) (any, error) {
			return p.receive(ctx, method, params)
		})
	}()
	defer p.serving.Wait()
	defer stop()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (p *process) receive(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch {
	case method == wire.Version.Name:
		return api.ThisRelease(), nil
	case p.host != nil:
		result, err := p.host.Receive(method, params)
		if err != nil { // An event has nobody to answer to. The message may hold page content.
			p.host.Log.Warn("refused", "method", method, "outcome", api.AsError(err).Code)
		}
		return result, err
	}
	var identity wire.Identity
	if method != wire.Hello.Name || json.Unmarshal(params, &identity) != nil || !api.ValidProfile(identity.Profile) {
		return nil, errs.Errorf(errs.InvalidInput, "the first message must be a hello").WithHint(errs.HintReinstall)
	}
	level := new(slog.LevelVar)
	p.host = host.New(host.Options{
		Browser: p.link, Identity: identity, ConfigPath: p.home.Config(), Socket: p.home.Socket(identity.Profile),
		Log: host.OpenLog(p.home, identity.Profile, level), LogLevel: level, AddTasks: p.addTasks,
	})
	p.serving.Go(func() { p.serve(ctx) })
	return wire.Nothing{}, nil
}

// serve keeps the socket open until the context ends. The socket appears only once the browser has the
// settings, so whoever sees a host can count on pages being captured.
func (p *process) serve(ctx context.Context) {
	log := p.host.Log
	log.Info("started", "pid", os.Getpid(), "browser", p.host.Identity.Browser,
		"host", api.ThisRelease().String(), "extension", p.host.Identity.Extension.String())
	defer log.Info("stopped")
	web := handler.New(p.host)
	defer func() {
		ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
		defer cancel()
		_ = web.Shutdown(ctx) // Calls in flight get to say that their outcome is unknown.
	}()

	var listener net.Listener
	var memory sweeper
	lastProblem := ""
	for ticks := time.Tick(watchEvery); ; {
		err := p.host.SyncSettings(ctx)
		if _, gone := os.Lstat(p.host.Socket); err == nil && (listener == nil || gone != nil) {
			if listener != nil {
				_ = listener.Close()
			}
			if listener, err = p.listen(ctx); err == nil {
				go func(l net.Listener) { _ = web.Serve(l) }(listener)
			}
		}
		if err != nil && ctx.Err() == nil && err.Error() != lastProblem {
			lastProblem = err.Error()
			log.Error("cannot serve", "problem", lastProblem)
		}
		select {
		case <-ticks:
			memory.tick()
		case <-ctx.Done():
			return
		}
	}
}

func (p *process) listen(ctx context.Context) (net.Listener, error) {
	for giveUp := time.Now().Add(predecessorWait); ; time.Sleep(10 * time.Millisecond) {
		listener, err := socket.Listen(p.host.Socket)
		if !errors.Is(err, socket.ErrInUse) || ctx.Err() != nil {
			return listener, err
		}
		if time.Now().After(giveUp) {
			// A copied profile folder carries the id of its original.
			_, _ = wire.NewID.Call(ctx, p.link, wire.Nothing{})
			return nil, err
		}
	}
}
