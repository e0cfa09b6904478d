package dev

import (
	"errors"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"tabwire/nmhost/internal/front/dev/output"
)

// stream carries what the server writes into inlet from outlet to the user, and to the tap.
type stream struct {
	inlet, outlet, user *os.File
	tap                 *output.Tap
	writing             atomic.Bool
}

// openStreams returns standard output's stream and standard error's. Where both go to one place they are one
// stream, which keeps their order.
func openStreams() ([]*stream, error) {
	files := []*os.File{os.Stdout, os.Stderr}
	out, _ := os.Stdout.Stat()
	if complaints, _ := os.Stderr.Stat(); os.SameFile(out, complaints) {
		files = files[:1]
	}
	var streams []*stream
	for _, user := range files {
		outlet, inlet, err := openLike(user)
		if err != nil {
			return nil, err
		}
		streams = append(streams, &stream{inlet: inlet, outlet: outlet, user: user, tap: output.NewTap()})
	}
	return streams, nil
}

// copy closes the outlet when the user's end closes, so the server finds out as it would have.
func (s *stream) copy() {
	defer func() { _ = s.outlet.Close() }()
	chunk := make([]byte, 64<<10)
	for {
		size, err := s.outlet.Read(chunk)
		s.tap.Write(chunk[:size])
		if s.write(chunk[:size]) != nil || err != nil {
			return
		}
	}
}

func (s *stream) write(data []byte) error {
	s.writing.Store(true)
	defer s.writing.Store(false)
	for {
		size, err := s.user.Write(data)
		if !errors.Is(err, syscall.EAGAIN) {
			return err
		}
		// A server that makes its input non-blocking does the same to the terminal's output.
		data = data[size:]
		time.Sleep(time.Millisecond)
	}
}
