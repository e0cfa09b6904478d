package bisect

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"tabwire/nmhost/internal/repro"
)

const (
	poll = 50 * time.Millisecond
	// remindAfter is when a wait for the server is worth a line.
	remindAfter = 15 * time.Second
	portAdvice  = "it must listen on the port in PORT, as in `vite --port $PORT`"
)

// untestable is why a commit has no server to replay on.
type untestable string

func (u untestable) Error() string { return string(u) }

// replayOnServer sets up and serves the commit that is checked out, and ends all that this started.
// output is the end of what the last command printed.
func (s *search) replayOnServer(ctx context.Context) (outcome *repro.Outcome, output string, err error) {
	folder := filepath.Join(s.tree.root, s.tree.folder)
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, "", untestable("it has no folder " + s.tree.folder)
	}
	// Each commit gets an origin of its own, so that no cache or service worker serves another's code.
	port, err := freePort()
	if err != nil {
		return nil, "", err
	}
	// BROWSER keeps a dev server from opening a tab, and HUSKY an install from setting the hooks that worktrees share.
	variables := []string{"PORT=" + strconv.Itoa(port), "TABWIRE_CHECKOUT=" + s.tree.checkout, "BROWSER=none", "HUSKY=0"}
	if s.Setup != "" {
		setup, err := startJob(s.Setup, folder, variables)
		if err != nil {
			return nil, "", err
		}
		defer setup.stop() // Not before, since it may have started a database.
		select {
		case <-ctx.Done():
			return nil, "", ctx.Err()
		case <-setup.exited:
		}
		if !setup.command.ProcessState.Success() {
			return nil, setup.stop(), untestable(fmt.Sprintf("--setup failed (%v)", setup.command.ProcessState))
		}
	}
	server, err := startJob(s.Serve, folder, variables)
	if err != nil {
		return nil, "", err
	}
	defer func() { output = server.stop() }()
	base := s.File.OnPort(port)
	if err := s.awaitPort(ctx, server, base); err != nil {
		return nil, "", err
	}
	outcome, err = s.Replay(ctx, base)
	return outcome, "", err
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (s *search) awaitPort(ctx context.Context, server *job, base string) error {
	address, err := url.Parse(base)
	if err != nil {
		return err
	}
	host, port := address.Hostname(), address.Port()
	if net.ParseIP(host) == nil {
		host = "localhost" // Only browsers know that app.localhost is this machine.
	}
	reminder, deadline, dialer := time.After(remindAfter), time.After(s.Patience), net.Dialer{Timeout: time.Second}
	for {
		if connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, port)); err == nil {
			return connection.Close()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-server.exited:
			return untestable(fmt.Sprintf("--serve ended before it listened (%v)", server.command.ProcessState))
		case <-deadline:
			return untestable(fmt.Sprintf("--serve did not listen on port %s within %v: %s", port, s.Patience, portAdvice))
		case <-reminder:
			s.Progress(fmt.Sprintf("  waiting for the server on port %s: %s", port, portAdvice))
		case <-time.After(poll):
		}
	}
}
