package dev

import (
	"context"
	"slices"
	"sync"
	"time"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/front/dev/output"
	"tabwire/nmhost/internal/ipc/client"
)

const (
	// backlogAge is how far back the output goes that a host gets when it is first seen.
	backlogAge = 30 * time.Second
	// pace is the pause for each message sent, which keeps a flood from occupying the browser.
	pace = time.Millisecond
	// farewellTime bounds the wait for the hosts once the server has ended.
	farewellTime = 500 * time.Millisecond
)

// feed sends the output to every host. Each has a queue of its own, so none waits for another, and Add for none.
type feed struct {
	ctx      context.Context
	browsers *client.Client
	closed   chan struct{}
	sending  sync.WaitGroup

	mu         sync.Mutex
	ports      output.Ports
	backlog    queue
	unfinished int
	hosts      map[string]*outbox
}

type outbox struct {
	queue
	news chan struct{}
}

func startFeed(ctx context.Context, browsers *client.Client, serving func([]int), ports output.Ports) *feed {
	f := &feed{ctx: ctx, browsers: browsers, ports: ports, closed: make(chan struct{}), hosts: map[string]*outbox{}}
	f.sending.Go(func() {
		for open := true; open; {
			serving(f.knownPorts())
			f.findHosts()
			open = f.rest(nil, api.ServerBeat/4)
		}
		f.findHosts()
	})
	return f
}

// Add implements output.Sink.
func (f *feed) Add(message api.ServerMessage) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ports.Read(message)
	f.backlog.add(message)
	f.each(func(box *outbox) { box.add(message) })
}

// Drop implements output.Sink.
func (f *feed) Drop(lines int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.backlog.dropped += lines
	f.each(func(box *outbox) { box.dropped += lines })
}

// Hold implements output.Sink.
func (f *feed) Hold(change int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unfinished += change
	f.each(func(*outbox) {})
}

// each changes every outbox, and wakes its sender.
func (f *feed) each(change func(*outbox)) {
	for _, box := range f.hosts {
		change(box)
		select {
		case box.news <- struct{}{}:
		default:
		}
	}
}

func (f *feed) knownPorts() []int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ports.List()
}

func (f *feed) findHosts() {
	sockets := f.browsers.Sockets()
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, socket := range sockets {
		if f.hosts[socket] == nil {
			box := &outbox{queue: f.backlog.since(time.Now().Add(-backlogAge)), news: make(chan struct{}, 1)}
			f.hosts[socket] = box
			f.sending.Go(func() { f.serve(socket, box) })
		}
	}
}

// serve ends when the host's socket is gone, or after the last output.
func (f *feed) serve(socket string, box *outbox) {
	for open := true; slices.Contains(f.browsers.Sockets(), socket); {
		pause := f.send(f.browsers.Host(socket), box)
		if !open {
			return
		}
		open = f.rest(nil, pause) && f.rest(box.news, api.ServerBeat-pause)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.hosts, socket)
}

// send empties an outbox, and returns how long to leave its host alone.
func (f *feed) send(host api.Caller, box *outbox) time.Duration {
	f.mu.Lock()
	in := api.ServerOutputInput{Ports: f.ports.List(), Messages: box.messages, Dropped: box.dropped, Unfinished: f.unfinished > 0}
	if len(in.Ports) > 0 {
		box.queue = queue{}
	}
	f.mu.Unlock()
	if len(in.Ports) == 0 {
		return pace
	}
	_, err := api.ServerOutput.Call(f.ctx, host, &in)
	if err == nil {
		return time.Duration(len(in.Messages)) * pace
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// What may have arrived is never sent twice.
	if box.dropped += in.Dropped; !errs.HasCode(err, errs.NoBrowser) {
		box.dropped += len(in.Messages)
		return api.ServerBeat
	}
	later := box.messages
	box.queue = queue{dropped: box.dropped}
	for _, message := range slices.Concat(in.Messages, later) {
		box.add(message)
	}
	return api.ServerBeat
}

// rest waits for news or for the time to pass, and reports whether the feed is still open.
func (f *feed) rest(news <-chan struct{}, limit time.Duration) bool {
	select {
	case <-f.closed:
		return false
	case <-news:
	case <-time.After(limit):
	}
	return true
}

func (f *feed) close() {
	close(f.closed)
	sent := make(chan struct{})
	go func() { f.sending.Wait(); close(sent) }()
	select {
	case <-sent:
	case <-time.After(farewellTime):
	}
}
