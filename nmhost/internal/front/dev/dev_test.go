//go:build unix

package dev_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/config/home"
	"tabwire/nmhost/internal/front/cli"
	"tabwire/nmhost/internal/ipc/handler"
	"tabwire/nmhost/internal/ipc/socket"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "dev" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	// Under nohup or in a shell's background these are ignored. Children inherit that, but not a handler.
	for _, each := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(each) {
			signal.Notify(make(chan os.Signal, 1), each)
		}
	}
	os.Exit(m.Run())
}

// screen collects output.
type screen struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *screen) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *screen) await(t *testing.T, text string) {
	t.Helper()
	for giveUp := time.Now().Add(30 * time.Second); !strings.Contains(s.String(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("no %q in %.2000q", text, s.String())
		}
	}
}

// run is `nmhost dev` with a shell script for its server.
type run struct {
	*exec.Cmd
	t        *testing.T
	home     home.Dir
	out, err screen
}

func prepare(t *testing.T, script string, flags ...string) *run {
	r := &run{t: t, home: home.Dir(t.TempDir())}
	r.Cmd = exec.Command(os.Args[0], slices.Concat([]string{"dev"}, flags, []string{"--", "sh", "-c", script})...)
	r.Env = []string{"PATH=" + os.Getenv("PATH"), "TABWIRE_HOME=" + string(r.home), "GORACE=atexit_sleep_ms=0"}
	r.Stdout, r.Stderr, r.SysProcAttr = &r.out, &r.err, &syscall.SysProcAttr{Setsid: true}
	t.Cleanup(func() {
		if r.Process != nil {
			_ = syscall.Kill(-r.Process.Pid, syscall.SIGKILL)
		}
	})
	return r
}

func (r *run) start() (keys io.WriteCloser) {
	keys, _ = r.StdinPipe()
	if err := r.Start(); err != nil {
		r.t.Fatal(err)
	}
	return keys
}

func (r *run) startOnTerminal() *os.File {
	r.Stdout, r.Stderr = nil, nil
	terminal, err := pty.StartWithSize(r.Cmd, &pty.Winsize{Rows: 30, Cols: 100})
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = terminal.Close() })
	go func() { _, _ = io.Copy(&r.out, terminal) }()
	return terminal
}

func (r *run) ends(want string) {
	r.t.Helper()
	if got := fmt.Sprint(r.Wait()); got != want {
		r.t.Errorf("ended with %s, not %s: %.500q %q", got, want, r.out.String(), r.err.String())
	}
}

// host writes down what it is sent, a line for each message.
type host struct {
	screen
	stuck chan struct{}
}

func (h *host) Call(_ context.Context, _ string, input json.RawMessage) (json.RawMessage, error) {
	var in api.ServerOutputInput
	if err := json.Unmarshal(input, &in); err != nil {
		return nil, err
	}
	_, _ = fmt.Fprintln(h, "dropped", in.Dropped)
	for _, message := range in.Messages {
		_, _ = fmt.Fprintf(h, "%v %s %q\n", in.Ports, message.Level, message.Text)
	}
	if h.stuck != nil {
		<-h.stuck
	}
	return json.RawMessage("{}"), nil
}

func (r *run) listen(profile string, h *host) *host {
	listener, err := socket.Listen(r.home.Socket(profile))
	if err != nil {
		r.t.Fatal(err)
	}
	web := handler.New(h)
	go func() { _ = web.Serve(listener) }()
	r.t.Cleanup(func() { _ = web.Close() })
	return h
}

func TestPipesPassEveryByteAndTheStatus(t *testing.T) {
	r := prepare(t, `test -t 1 || cat; printf '\033[31mno\r\377' >&2; exit 7`)
	keys := r.start()
	_, _ = io.WriteString(keys, "a\r\n\x00b")
	_ = keys.Close()
	r.ends("exit status 7")
	if r.out.String() != "a\r\n\x00b" || r.err.String() != "\x1b[31mno\r\xff" {
		t.Errorf("got %q and %q", r.out.String(), r.err.String())
	}
}

func TestStreamsToOnePlaceKeepTheirOrder(t *testing.T) {
	r := prepare(t, `for i in $(seq 200); do printf a; printf b >&2; done`)
	r.Stderr = r.Stdout
	r.start()
	if r.ends("<nil>"); r.out.String() != strings.Repeat("ab", 200) {
		t.Errorf("got %q", r.out.String())
	}
}

func TestATerminalPassesKeysColoursAndItsSize(t *testing.T) {
	r := prepare(t, `test -t 0 && test -t 1 && test -t 2 && printf '\033[32mgreen\033[0m\n'
		stty -icanon -echo; stty size <&1; echo "key $(dd bs=1 count=1 2>/dev/null)"
		trap 'stty size <&1' WINCH; trap 'echo interrupted; exit 5' INT; echo ready; while :; do sleep 0.02; done`)
	h := r.listen("a", new(host))
	r.Env = append(r.Env, "PORT=3000")
	terminal := r.startOnTerminal()
	r.out.await(t, "\x1b[32mgreen\x1b[0m\r\n30 100\r\n")
	_, _ = terminal.WriteString("r")
	r.out.await(t, "key r\r\nready")
	_ = pty.Setsize(terminal, &pty.Winsize{Rows: 40, Cols: 120})
	r.out.await(t, "40 120")
	_, _ = terminal.WriteString("\x03")
	r.ends("exit status 5")
	r.out.await(t, "interrupted")
	h.await(t, `[3000] log "green"`)
}

func TestEachSignalArrivesOnce(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "QUIT": syscall.SIGQUIT, "USR1": syscall.SIGUSR1} {
		r := prepare(t, `n=0; trap 'n=$((n+1)); echo "got $n"' `+name+`; trap 'exit $n' USR2; echo ready; while :; do sleep 0.01 & wait; done`)
		r.start()
		r.out.await(t, "ready")
		_ = syscall.Kill(r.Process.Pid, signal)
		r.out.await(t, "got 1")
		_ = syscall.Kill(-r.Process.Pid, signal)
		r.out.await(t, "got 2")
		// Nothing shows when the group's signal has been dealt with, so the last one is repeated.
		go func() {
			for time.Sleep(100 * time.Millisecond); r.Process.Signal(syscall.SIGUSR2) == nil; {
				time.Sleep(100 * time.Millisecond)
			}
		}()
		r.ends("exit status 2")
	}
}

func TestEndingsAreTheServersOwn(t *testing.T) {
	for script, want := range map[string]string{
		"kill -TERM $$": "signal: terminated", "kill -KILL $$": "signal: killed", "kill -USR1 $$": fmt.Sprint("exit status ", 128+int(syscall.SIGUSR1)),
		"sleep 1000 & exit 4": "exit status 4",
	} {
		r := prepare(t, script)
		r.start()
		r.ends(want)
	}
	r := prepare(t, "")
	r.Args = append(r.Args[:2], "no-such-server", "--port", "x")
	r.start()
	r.ends("exit status 127")
	r.err.await(t, "no-such-server")
	r = prepare(t, "", "--port", "70000")
	r.start()
	r.ends("exit status 2")
}

func TestAClosedOutputReachesTheServer(t *testing.T) {
	r := prepare(t, `trap 'exit 9' PIPE; while :; do echo more; done`)
	r.Stdout = nil
	out, _ := r.StdoutPipe()
	r.start()
	_ = out.Close()
	r.ends("exit status 9")
}

func TestHostsMayComeBeforeOrAfter(t *testing.T) {
	r := prepare(t, `echo starting; echo "Local: http://localhost:5173/"; read x; printf last; exit 1`)
	early := r.listen("a", new(host))
	keys := r.start()
	early.await(t, `[5173] log "starting"`)
	late := r.listen("b", new(host))
	late.await(t, `[5173] log "starting"`)
	_ = keys.Close()
	r.ends("exit status 1")
	for _, h := range []*host{early, late} {
		h.await(t, `log "last"`)
		h.await(t, `error "The dev server exited with status 1"`)
		if strings.Count(h.String(), "starting") != 1 {
			t.Errorf("got %s", h)
		}
	}
}

func TestTheFlagOverrulesTheVariableAndTheOutput(t *testing.T) {
	r := prepare(t, `echo "Local: http://localhost:5173/"; read x`, "--port", "8000")
	r.Env = append(r.Env, "PORT=3000")
	h := r.listen("a", new(host))
	r.start()
	h.await(t, `[8000] log "Local`)
}

func TestAServerThatIgnoresTheVariableReachesItsTabs(t *testing.T) {
	r := prepare(t, `echo "listening on port 9"; echo "Local: http://localhost:5173/"; read x`)
	r.Env = append(r.Env, "PORT=3000")
	h := r.listen("a", new(host))
	r.start()
	h.await(t, `[3000 5173] log "Local`)
}

func TestAStuckHostHoldsUpNothingAndAFloodIsCounted(t *testing.T) {
	const lines = 30_000
	r := prepare(t, fmt.Sprintf(`read x; seq -f "%%0200g" %d; echo "Error: the last"; read x`, lines-1), "--port", "3000")
	stuck, well := r.listen("a", &host{stuck: make(chan struct{})}), r.listen("b", new(host))
	defer close(stuck.stuck)
	keys := r.start()
	stuck.await(t, "dropped")
	well.await(t, "dropped")
	_, _ = io.WriteString(keys, "\n")
	r.out.await(t, "the last")
	well.await(t, `error "Error: the last"`)
	accounted := 0
	for line := range strings.Lines(well.String()) {
		count := 1
		_, _ = fmt.Sscanf(line, "dropped %d", &count)
		accounted += count
	}
	// A drop may fall within a line, whose start then counts too.
	if printed := strings.Count(r.out.String(), "\n"); printed != lines || accounted < lines || accounted > lines+10 {
		t.Errorf("printed %d lines, and accounted for %d", printed, accounted)
	}
	_, _ = io.WriteString(keys, "\n")
	r.ends("<nil>")
}
